// Projects coordinates.
import proj4 from 'proj4';
import { prng, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(312);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const utm = proj4('EPSG:4326', '+proj=utm +zone=32 +datum=WGS84');
    for (let j = 0; j < 500; j++) {
      h = mixRounded(h, utm.inverse(utm.forward([6 + next(600) / 100, next(7000) / 100]))[1], 1000);
    }
  }
  return h >>> 0;
}
