// Measures and intersects curves.
import { Bezier } from 'bezier-js';
import { prng, mix, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(343);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const curve = () => new Bezier(0, next(99), 30, next(99), 60, next(99), 99, next(99));
    for (let j = 0; j < 5; j++) h = mix(mixRounded(h, curve().length(), 100), curve().intersects(curve()).length);
  }
  return h >>> 0;
}
