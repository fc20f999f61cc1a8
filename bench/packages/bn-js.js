// Modular exponentiation and inverses of 512-bit numbers.
import BN from 'bn.js';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(211);
  const random = () => new BN(Array.from({ length: 64 }, () => next(256)));
  let h = 0;
  for (let i = 0; i < n; i++) {
    const modulus = random().setn(0, 1), base = random(), exponent = random();
    const power = base.toRed(BN.mont(modulus)).redPow(exponent).fromRed();
    h = mixString(mixString(h, power.toString(10)), base.mul(exponent).gcd(modulus).toString(16));
  }
  return h >>> 0;
}
