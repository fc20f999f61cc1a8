// Parses colours and derives palettes.
import tinycolor from 'tinycolor2';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(230);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const color = tinycolor(next(2) ? `rgb(${next(256)}, ${next(256)}, ${next(256)})` : `hsl(${next(360)}, 60%, 45%)`);
    for (const other of color.triad()) h = mixString(h, other.lighten(10).toHexString());
  }
  return h >>> 0;
}
