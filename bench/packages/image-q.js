// Reduces a picture to a palette.
import { applyPaletteSync, buildPaletteSync, utils } from 'image-q';
import { prng, picture, mixInts } from './_util.js';

export function run(n) {
  const next = prng(305);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const image = utils.PointContainer.fromUint8Array(picture(next, 48, 48), 48, 48);
    h = mixInts(h, applyPaletteSync(image, buildPaletteSync([image], { colors: 16 })).toUint8Array());
  }
  return h >>> 0;
}
