// Clusters points on a map.
import Supercluster from 'supercluster';
import { prng, mix } from './_util.js';

export function run(n) {
  const next = prng(313);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const points = Array.from({ length: 1000 }, () => ({
      type: 'Feature',
      properties: {},
      geometry: { type: 'Point', coordinates: [next(3600) / 100, next(6000) / 100] },
    }));
    h = mix(h, new Supercluster({ maxZoom: 10 }).load(points).getClusters([-180, -85, 180, 85], 4).length);
  }
  return h >>> 0;
}
