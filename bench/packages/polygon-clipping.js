// Unions and intersections of star-shaped polygons.
import clipping from 'polygon-clipping';
import { prng, ring, mixValue } from './_util.js';

export function run(n) {
  const next = prng(217);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const a = [ring(next, 0, 0, 100, 25)], b = [ring(next, 30, 10, 100, 25)];
    h = mixValue(mixValue(h, clipping.union(a, b)), clipping.intersection(a, b));
  }
  return h >>> 0;
}
