// Raises to a power, modulo a large number.
import jsbn from 'jsbn';
import { prng, mixString } from './_util.js';

const { BigInteger } = jsbn;

export function run(n) {
  const next = prng(319);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const digits = () => Array.from({ length: 64 }, () => (1 + next(15)).toString(16)).join('');
    const number = () => new BigInteger(digits() + '1', 16);
    h = mixString(h, number().modPow(number(), number()).toString(16));
  }
  return h >>> 0;
}
