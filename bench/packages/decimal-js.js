// Compound interest, roots and logarithms to 40 digits.
import Decimal from 'decimal.js';
import { prng, mixString } from './_util.js';

Decimal.set({ precision: 40 });

export function run(n) {
  const next = prng(202);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const rate = new Decimal(1 + next(900)).div(10000).plus(1);
    const total = rate.pow(30).times(next(100000) + '.25');
    h = mixString(mixString(mixString(h, total.toFixed(2)), total.sqrt().toString()), rate.ln().toString());
  }
  return h >>> 0;
}
