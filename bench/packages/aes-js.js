// Encrypts bytes.
import aes from 'aes-js';
import { prng, prose, asciiBytes, mixInts } from './_util.js';

export function run(n) {
  const next = prng(322);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const cipher = new aes.ModeOfOperation.ctr(Array.from({ length: 16 }, () => next(256)), new aes.Counter(5));
    h = mixInts(h, cipher.encrypt(asciiBytes(prose(next, 2000))));
  }
  return h >>> 0;
}
