// Indexes points and finds those in boxes and circles.
import KDBush from 'kdbush';
import { prng, mixInts } from './_util.js';

export function run(n) {
  const next = prng(216);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const index = new KDBush(20000);
    for (let j = 0; j < 20000; j++) index.add(next(100000) / 100, next(100000) / 100);
    index.finish();
    for (let j = 0; j < 300; j++) {
      const x = next(1000), y = next(1000);
      h = mixInts(mixInts(h, index.range(x, y, x + 30, y + 30)), index.within(x, y, 20));
    }
  }
  return h >>> 0;
}
