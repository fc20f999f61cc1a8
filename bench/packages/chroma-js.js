// Builds colour scales and edits their colours.
import chroma from 'chroma-js';
import { prng, mixString, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(208);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const from = chroma(next(256), next(256), next(256)), to = chroma.hsl(next(360), 0.7, 0.4);
    for (const hex of chroma.scale([from, to]).mode('lab').colors(12)) h = mixString(h, chroma(hex).darken(0.5).hex());
    h = mixRounded(h, chroma.contrast(from, to), 1000);
  }
  return h >>> 0;
}
