// Encodes and decodes a PNG.
import UPNG from 'upng-js';
import { prng, picture, mixInts } from './_util.js';

export function run(n) {
  const next = prng(302);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const png = UPNG.encode([picture(next, 64, 64).buffer], 64, 64, 0);
    h = mixInts(h, new Uint8Array(UPNG.toRGBA8(UPNG.decode(png))[0]));
  }
  return h >>> 0;
}
