// Live bindings, cycles, namespaces, CommonJS, JSON and `import()`.
import * as counter from './language-modules/counter.js';
import { early } from './language-modules/cycle.js';
import * as barrel from './language-modules/barrel.js';
import legacy, { half } from './language-modules/legacy.cjs';

export const late = 'ready';

export async function main() {
  const before = counter.count;
  counter.increment();
  const waiting = await import('./language-modules/waiting.js');
  const again = await import('./language-modules/counter.js');
  const values = [early, before, { ...counter }, again === counter, half(8), legacy.settings, waiting.default];
  return JSON.stringify([...values, Object.keys(barrel).filter((name) => name !== 'module.exports')]);
}
