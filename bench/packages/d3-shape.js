// Draws smooth curves as SVG paths.
import { curveCatmullRom, line } from 'd3-shape';
import { prng, ring, mixString } from './_util.js';

export function run(n) {
  const next = prng(309);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixString(h, line().curve(curveCatmullRom)(ring(next, 0, 0, 100, 100)));
  }
  return h >>> 0;
}
