// Hashes with 64-bit integers.
import Long from 'long';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(318);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let x = Long.fromInt(next(1e6), true);
    const factor = Long.fromString('6364136223846793005', true);
    for (let j = 0; j < 5000; j++) x = x.mul(factor).add(j).xor(x.shru(29));
    h = mixString(h, x.toString());
  }
  return h >>> 0;
}
