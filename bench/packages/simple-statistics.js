// Summaries, regression and clustering of samples.
import { ckmeans, linearRegression, quantile, sampleCorrelation, standardDeviation } from 'simple-statistics';
import { prng, mix, mixExact } from './_util.js';

export function run(n) {
  const next = prng(212);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const xs = Array.from({ length: 2000 }, () => next(100000) / 100), ys = xs.map((x) => 2 * x + next(5000) / 10);
    const { m, b } = linearRegression(xs.map((x, j) => [x, ys[j]]));
    for (const value of [m, b, standardDeviation(ys), quantile(ys, 0.9), sampleCorrelation(xs, ys)]) h = mixExact(h, value);
    for (const cluster of ckmeans(ys, 6)) h = mix(h, cluster.length);
  }
  return h >>> 0;
}
