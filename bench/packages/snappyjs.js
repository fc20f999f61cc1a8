// Compresses and restores a text.
import snappy from 'snappyjs';
import { prng, prose, asciiBytes, mixInts } from './_util.js';

export function run(n) {
  const next = prng(326);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixInts(h, snappy.uncompress(snappy.compress(asciiBytes(prose(next, 10000)))));
  }
  return h >>> 0;
}
