// Evaluates distributions.
import jstat from 'jstat';
import { prng, mixRounded } from './_util.js';

const { jStat } = jstat;

export function run(n) {
  const next = prng(316);
  let h = 0;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < 200; j++) {
      h = mixRounded(h, jStat.beta.cdf(next(100) / 100, 2, 5) + jStat.studentt.inv((1 + next(98)) / 100, 7), 1e4);
    }
  }
  return h >>> 0;
}
