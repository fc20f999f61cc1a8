// Quantizes a picture and writes it as a GIF.
import gifenc from 'gifenc';
import { prng, picture, mixInts } from './_util.js';

const { GIFEncoder, applyPalette, quantize } = gifenc;

export function run(n) {
  const next = prng(304);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const data = picture(next, 64, 64), palette = quantize(data, 64), gif = GIFEncoder();
    gif.writeFrame(applyPalette(data, palette), 64, 64, { palette });
    gif.finish();
    h = mixInts(h, gif.bytes());
  }
  return h >>> 0;
}
