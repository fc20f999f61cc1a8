// Canonical Huffman coding of bytes through bit streams, checked by CRC-32 and Adler-32.
const CRC_TABLE = new Uint32Array(256).map((_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

function checksum(bytes) {
  let crc = 0xffffffff, a = 1, b = 0;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  for (const byte of bytes) {
    a = (a + byte) % 65521;
    b = (b + a) % 65521;
  }
  return (~crc ^ ((b << 16) | a)) >>> 0;
}

function codeLengths(bytes) {
  const weight = new Float64Array(512), parent = new Int16Array(512).fill(-1);
  for (let i = 0; i < bytes.length; i++) weight[bytes[i]]++;
  for (let node = 256; ; node++) {
    let first = -1, second = -1;
    for (let i = 0; i < node; i++) {
      if (weight[i] === 0 || parent[i] !== -1) continue;
      if (first < 0 || weight[i] < weight[first]) [first, second] = [i, first];
      else if (second < 0 || weight[i] < weight[second]) second = i;
    }
    if (second < 0) break;
    weight[node] = weight[first] + weight[second];
    parent[first] = parent[second] = node;
  }
  const lengths = new Uint8Array(256);
  for (let symbol = 0; symbol < 256; symbol++) for (let at = symbol; parent[at] >= 0; at = parent[at]) lengths[symbol]++;
  return lengths;
}

class BitStream {
  constructor(size) {
    this.bytes = new Uint8Array(size);
    this.position = this.buffer = this.count = 0;
  }
  write(code, length) {
    this.buffer = (this.buffer << length) | code;
    this.count += length;
    while (this.count >= 8) {
      this.count -= 8;
      this.bytes[this.position++] = this.buffer >>> this.count;
    }
  }
  rewind() {
    this.write(0, 7);
    this.position = this.count = 0;
  }
  readBit() {
    if (this.count === 0) {
      this.buffer = this.bytes[this.position++];
      this.count = 8;
    }
    return (this.buffer >> --this.count) & 1;
  }
}

function roundTrip(bytes) {
  const lengths = codeLengths(bytes);
  const codes = new Uint32Array(256), counts = new Uint16Array(25), sorted = new Uint8Array(256);
  for (let length = 1, code = 0, rank = 0; length <= 24; length++, code <<= 1) {
    for (let symbol = 0; symbol < 256; symbol++) {
      if (lengths[symbol] !== length) continue;
      codes[symbol] = code++;
      counts[length]++;
      sorted[rank++] = symbol;
    }
  }
  const stream = new BitStream(bytes.length * 2);
  for (let i = 0; i < bytes.length; i++) stream.write(codes[bytes[i]], lengths[bytes[i]]);
  stream.rewind();
  const restored = new Uint8Array(bytes.length);
  for (let i = 0; i < restored.length; i++) {
    let code = 0, first = 0, rank = 0;
    for (let length = 1; ; length++) {
      code |= stream.readBit();
      if (code - first < counts[length]) break;
      rank += counts[length];
      first = (first + counts[length]) << 1;
      code <<= 1;
    }
    restored[i] = sorted[rank + code - first];
  }
  return restored;
}

export function run(n) {
  let seed = 99, hash = 0;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  let bytes = Uint8Array.from({ length: n }, () => 32 + Math.floor(random() * random() * 64));
  for (let pass = 0; pass < 20; pass++) {
    bytes = roundTrip(bytes);
    hash = (hash + checksum(bytes)) >>> 0;
    bytes[hash % n] ^= 3;
  }
  return hash;
}
