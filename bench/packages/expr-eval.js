// Evaluates a formula.
import expressions from 'expr-eval';
import { prng, mixExact } from './_util.js';

export function run(n) {
  const next = prng(335);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const formula = new expressions.Parser().parse('sqrt(x * x + y * y) + max(x, 3) / (1 + abs(y))');
    for (let j = 0; j < 1000; j++) h = mixExact(h, formula.evaluate({ x: next(99), y: next(99) }));
  }
  return h >>> 0;
}
