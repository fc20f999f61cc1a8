// Encodes a picture as JPEG and decodes it.
import jpeg from 'jpeg-js';
import { prng, picture, mixInts } from './_util.js';

// The encoder ends with Node's `Buffer.from`.
globalThis.Buffer ??= { from: (bytes) => Uint8Array.from(bytes) };

export function run(n) {
  const data = picture(prng(210), 160, 120);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const file = jpeg.encode({ data, width: 160, height: 120 }, 60 + (i % 30)).data;
    h = mixInts(mixInts(h, file), jpeg.decode(file, { useTArray: true }).data);
  }
  return h >>> 0;
}
