// Hashes a text.
import hashes from 'js-sha3';
import { prng, prose, mixString } from './_util.js';

export function run(n) {
  const next = prng(321);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixString(h, hashes.keccak256(prose(next, 5000)));
  }
  return h >>> 0;
}
