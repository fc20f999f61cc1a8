// Encodes and decodes a PNG.
import { decode, encode } from 'fast-png';
import { prng, picture, mixInts } from './_util.js';

export function run(n) {
  const next = prng(303);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixInts(h, decode(encode({ width: 64, height: 64, data: picture(next, 64, 64) })).data);
  }
  return h >>> 0;
}
