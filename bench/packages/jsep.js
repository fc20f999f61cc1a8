// Parses expressions.
import jsep from 'jsep';
import { prng, word, mixValue } from './_util.js';

export function run(n) {
  const next = prng(334);
  let h = 0;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < 100; j++) {
      h = mixValue(h, jsep(`${word(next)}.x[${next(9)}] * (${next(99)} + f(a, "s")) > 2 ? b : -c`));
    }
  }
  return h >>> 0;
}
