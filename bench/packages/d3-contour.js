// Traces the contours of a field.
import { contours } from 'd3-contour';
import { prng, mixValue } from './_util.js';

export function run(n) {
  const next = prng(306);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const values = Array.from({ length: 4096 }, (_, k) => Math.abs((k % 64) - 32) * Math.abs((k >> 6) - 20) + next(30));
    for (const { coordinates } of contours().size([64, 64]).thresholds(8)(values)) h = mixValue(h, coordinates);
  }
  return h >>> 0;
}
