import { Bytes, lcg } from './support';

const PASSES = 160;

function encode(units: StaticArray<u16>, count: i32, bytes: Bytes): i32 {
  let p = 0;
  for (let i = 0; i < count; i++) {
    let c = i32(units[i]);
    if (c < 0x80) {
      bytes[p++] = u8(c);
    } else if (c < 0x800) {
      bytes[p++] = u8(0xc0 | (c >> 6));
      bytes[p++] = u8(0x80 | (c & 0x3f));
    } else if (c >= 0xd800 && c < 0xdc00 && i + 1 < count) {
      c = 0x10000 + ((c & 0x3ff) << 10) + (i32(units[++i]) & 0x3ff);
      bytes[p++] = u8(0xf0 | (c >> 18));
      bytes[p++] = u8(0x80 | ((c >> 12) & 0x3f));
      bytes[p++] = u8(0x80 | ((c >> 6) & 0x3f));
      bytes[p++] = u8(0x80 | (c & 0x3f));
    } else {
      bytes[p++] = u8(0xe0 | (c >> 12));
      bytes[p++] = u8(0x80 | ((c >> 6) & 0x3f));
      bytes[p++] = u8(0x80 | (c & 0x3f));
    }
  }
  return p;
}

function decode(bytes: Bytes, length: i32, units: StaticArray<u16>): i32 {
  let count = 0;
  for (let i = 0; i < length;) {
    const lead = i32(bytes[i++]);
    if (lead < 0x80) { units[count++] = u16(lead); continue; }
    let extra = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    let code = lead & (0x3f >> extra);
    while (extra-- > 0) {
      const byte = i32(bytes[i++]);
      if ((byte & 0xc0) != 0x80) throw new Error('invalid UTF-8 continuation byte');
      code = (code << 6) | (byte & 0x3f);
    }
    if (code > 0xffff) {
      code -= 0x10000;
      units[count++] = u16(0xd800 + (code >> 10));
      units[count++] = u16(0xdc00 + (code & 0x3ff));
    } else {
      units[count++] = u16(code);
    }
  }
  return count;
}

export function run(n: i32): u32 {
  let units = new StaticArray<u16>(n + 1), decoded = new StaticArray<u16>(n + 1);
  const bytes = new StaticArray<u8>((n + 1) * 3);
  let seed: u32 = 808, count = 0, script: u32 = 0;
  while (count < n) {
    seed = lcg(seed);
    if (seed >> 28 == 0) script = (seed >> 20) & 15;
    const r = u16((seed >> 12) & 63);
    if (script < 9) units[count++] = 48 + r;
    else if (script < 12) units[count++] = 0x410 + r;
    else if (script < 15) units[count++] = 0x4e00 + r * 97;
    else { units[count++] = 0xd83d; units[count++] = 0xde00 + r; }
  }
  let hash: u32 = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    const length = encode(units, count, bytes);
    count = decode(bytes, length, decoded);
    hash = hash * 31 + length + bytes[hash % u32(length)];
    const t = units; units = decoded; decoded = t;
    units[hash % u32(count)] ^= 1;
  }
  for (let i = 0; i < count; i++) hash = hash * 31 + units[i];
  return hash;
}
