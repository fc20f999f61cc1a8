// Clusters points.
import { kmeans } from 'ml-kmeans';
import { prng, mixInts } from './_util.js';

export function run(n) {
  const next = prng(344);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const points = Array.from({ length: 1000 }, () => [next(99), next(99), next(99)]);
    h = mixInts(h, kmeans(points, 8, { initialization: points.slice(0, 8) }).clusters);
  }
  return h >>> 0;
}
