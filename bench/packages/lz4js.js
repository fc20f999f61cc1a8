// Compresses and restores a text.
import lz4 from 'lz4js';
import { prng, prose, asciiBytes, mixInts } from './_util.js';

export function run(n) {
  const next = prng(327);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixInts(h, lz4.decompress(lz4.compress(asciiBytes(prose(next, 10000)))));
  }
  return h >>> 0;
}
