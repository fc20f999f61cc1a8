// Fractal terrain from two- and three-dimensional noise.
import { createNoise2D, createNoise3D } from 'simplex-noise';
import { prng, mixExact } from './_util.js';

export function run(n) {
  const next = prng(204);
  const random = () => next(1000000) / 1000000;
  const flat = createNoise2D(random), solid = createNoise3D(random);
  let h = 0;
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < 256; x++) {
      let height = 0;
      for (let scale = 1; scale <= 8; scale *= 2) height += flat((x * scale) / 64, (y * scale) / 64) / scale;
      h = mixExact(h, height + solid(x / 32, y / 32, height));
    }
  }
  return h >>> 0;
}
