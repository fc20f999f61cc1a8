// Maps numbers to positions and colours.
import { scaleLinear, scaleLog } from 'd3-scale';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(307);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const x = scaleLog().domain([1, 1000]).range([0, 640]);
    const colour = scaleLinear().domain([0, 640]).range(['red', 'steelblue']);
    for (let j = 0; j < 500; j++) h = mixString(h, colour(x(1 + next(999))));
  }
  return h >>> 0;
}
