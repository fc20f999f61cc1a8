// Converts and mixes colours.
import { converter, formatHex, interpolate } from 'culori';
import { prng, mixString } from './_util.js';

const toLch = converter('oklch');

export function run(n) {
  const next = prng(342);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const mixer = interpolate(['tomato', '#1188ff'], 'lab');
    for (let j = 0; j < 500; j++) h = mixString(h, formatHex(toLch(mixer(next(100) / 100))));
  }
  return h >>> 0;
}
