// Iterates a complex function.
import Complex from 'complex.js';
import { prng, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(317);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let z = new Complex(next(100) / 100, 0.5);
    for (let j = 0; j < 2000; j++) z = z.sub(z.mul(z).mul(z).sub(1).div(z.mul(z).mul(3))).add(0, next(10) / 100);
    h = mixRounded(h, z.abs(), 1000);
  }
  return h >>> 0;
}
