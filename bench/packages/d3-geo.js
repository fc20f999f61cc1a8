// Projects and measures polygons on the globe.
import { geoArea, geoCircle, geoOrthographic, geoPath } from 'd3-geo';
import { prng, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(225);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const shape = geoCircle().center([next(360) - 180, next(120) - 60]).radius(5 + next(40)).precision(2)();
    const path = geoPath(geoOrthographic().rotate([next(360), -20]));
    h = mixRounded(mixRounded(mixRounded(h, geoArea(shape), 1e4), path.area(shape), 1), path.measure(shape), 1);
  }
  return h >>> 0;
}
