import { Bytes, xorshift } from './support';

const PASSES = 40;
const WINDOW = 4095;
const MIN_MATCH = 3;
const MAX_MATCH = 18;

let state: u32 = 0;

function below(limit: u32): i32 {
  state = xorshift(state);
  return state % limit;
}

function compress(src: Bytes, out: Bytes, head: StaticArray<i32>, prev: StaticArray<i32>): i32 {
  head.fill(-1);
  const length = src.length;
  let op = 0, flagPos = 0, flagBit = 8, pos = 0;
  while (pos < length) {
    if (flagBit == 8) { flagPos = op++; out[flagPos] = 0; flagBit = 0; }
    const limit = min(MAX_MATCH, length - pos);
    let bestLen = 0, bestDist = 0;
    if (limit >= MIN_MATCH) {
      const h = ((i32(src[pos]) << 8) ^ (i32(src[pos + 1]) << 4) ^ i32(src[pos + 2])) & 4095;
      let tries = 16;
      for (let cand = head[h]; cand >= 0 && pos - cand <= WINDOW && tries-- > 0; cand = prev[cand]) {
        let len = 0;
        while (len < limit && src[cand + len] == src[pos + len]) len++;
        if (len > bestLen) { bestLen = len; bestDist = pos - cand; }
      }
      prev[pos] = head[h];
      head[h] = pos;
    }
    if (bestLen >= MIN_MATCH) {
      out[flagPos] = u8(i32(out[flagPos]) | (1 << flagBit));
      out[op++] = u8(bestDist >> 4);
      out[op++] = u8(((bestDist & 15) << 4) | (bestLen - MIN_MATCH));
      pos += bestLen;
    } else {
      out[op++] = src[pos++];
    }
    flagBit++;
  }
  return op;
}

function decompress(src: Bytes, length: i32, out: Bytes): void {
  let ip = 0, op = 0;
  while (ip < length) {
    const flags = i32(src[ip++]);
    for (let bit = 0; bit < 8 && ip < length; bit++) {
      if (flags & (1 << bit)) {
        const high = i32(src[ip++]), low = i32(src[ip++]);
        let at = op - ((high << 4) | (low >> 4));
        for (let len = (low & 15) + MIN_MATCH; len > 0; len--) out[op++] = out[at++];
      } else {
        out[op++] = src[ip++];
      }
    }
  }
}

export function run(n: i32): u32 {
  state = 123456789;
  const phrases = new StaticArray<u8>(1024);
  for (let i = 0; i < 1024; i++) phrases[i] = u8(97 + below(14));
  let data = new StaticArray<u8>(n), restored = new StaticArray<u8>(n);
  for (let i = 0; i < n;) {
    let at = below(126) * 8;
    for (let len = 3 + below(9); len > 0 && i < n; len--) data[i++] = phrases[at++];
  }
  const packed = new StaticArray<u8>(n + (n >> 3) + 16);
  const head = new StaticArray<i32>(4096), prev = new StaticArray<i32>(n);
  let hash: u32 = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    const length = compress(data, packed, head, prev);
    decompress(packed, length, restored);
    hash = hash * 31 + length;
    const t = data; data = restored; restored = t;
    data[hash % u32(n)] ^= 1;
  }
  for (let i = 0; i < n; i++) hash = hash * 31 + data[i];
  return hash;
}
