// Simplifies a polyline.
import simplify from 'simplify-js';
import { prng, ring, mix } from './_util.js';

export function run(n) {
  const next = prng(310);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mix(h, simplify(ring(next, 0, 0, 100, 1000).map(([x, y]) => ({ x, y })), 3, true).length);
  }
  return h >>> 0;
}
