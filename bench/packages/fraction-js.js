// Exact sums of rational numbers.
import Fraction from 'fraction.js';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(223);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let sum = new Fraction(0);
    for (let j = 0; j < 30; j++) sum = sum.add(new Fraction(1 + next(50), 1 + next(24)).mul('3/4'));
    h = mixString(mixString(h, sum.toFraction(true)), sum.round(5).toString());
  }
  return h >>> 0;
}
