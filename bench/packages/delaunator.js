// Triangulates random points.
import Delaunator from 'delaunator';
import { prng, mixInts } from './_util.js';

export function run(n) {
  const next = prng(205);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const points = Array.from({ length: 5000 }, () => [next(100000) / 100, next(100000) / 100]);
    const { triangles, hull } = Delaunator.from(points);
    h = mixInts(mixInts(h, triangles), hull);
  }
  return h >>> 0;
}
