// Hashes a text in three ways.
import hash from 'hash.js';
import { prng, prose, mixString } from './_util.js';

export function run(n) {
  const next = prng(323);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const text = prose(next, 2000);
    h = mixString(h, hash.sha512().update(text).digest('hex'));
    h = mixString(h, hash.sha1().update(text).digest('hex'));
    h = mixString(h, hash.ripemd160().update(text).digest('hex'));
  }
  return h >>> 0;
}
