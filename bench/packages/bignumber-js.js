// Long division, roots and changes of base.
import BigNumber from 'bignumber.js';
import { prng, mixString } from './_util.js';

BigNumber.config({ DECIMAL_PLACES: 60 });

export function run(n) {
  const next = prng(229);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const x = new BigNumber(`${next(1000000)}.${next(1000000)}`).pow(5).div(1 + next(9999));
    h = mixString(mixString(h, x.sqrt().toFormat(30)), x.integerValue().toString(16));
  }
  return h >>> 0;
}
