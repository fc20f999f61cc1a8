// Hashes a text. In Node the package's main entry calls `node:crypto`, so this takes its build in JavaScript.
import { sha224 } from 'js-sha256/build/sha256.min.mjs';
import { prng, prose, mixString } from './_util.js';

export function run(n) {
  const next = prng(320);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixString(h, sha224.hmac('key', prose(next, 5000)));
  }
  return h >>> 0;
}
