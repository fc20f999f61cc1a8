// Triangulates a polygon.
import poly2tri from 'poly2tri';
import { prng, ring, mixExact } from './_util.js';

export function run(n) {
  const next = prng(311);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const sweep = new poly2tri.SweepContext(ring(next, 0, 0, 100, 200).map(([x, y]) => new poly2tri.Point(x, y)));
    for (const triangle of sweep.triangulate().getTriangles()) h = mixExact(h, triangle.getPoint(0).x);
  }
  return h >>> 0;
}
