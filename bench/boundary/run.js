// Times calls across the boundary: `npm run bench:boundary`. `JZ` names another binary.

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { instantiate } from 'jz/interop';

const CALLS = 100_000;
const ROUNDS = 5;

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const wasm = execFileSync(process.env.JZ ?? path('../../target/release/jz'), [path('module.js'), '-o', '-']);
const { exports, instance, memory } = instantiate(wasm);
const [block, view, vector] = [new Float32Array(128), memory.Float32Array(128), { x: 1, y: 2 }];

const cases = {
  'two numbers, without jz/interop': 'raw.add(call, 1)',
  'two numbers': 'exports.add(call, 1)',
  '128 floats in a view of the memory': 'exports.gain(view)',
  '128 floats, copied in and back': 'exports.gain(block)',
  'a short string, in and out': 'exports.greet("world")',
  'a small object, out': 'exports.point(call)',
  'a small object, in': 'exports.norm(vector)',
};

for (const [name, expression] of Object.entries(cases)) {
  // A loop of its own keeps each call site monomorphic.
  const loop = new Function(
    'exports, raw, block, view, vector',
    `for (let call = 0; call < ${CALLS}; call++) ${expression};`,
  );
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    loop(exports, instance.exports, block, view, vector);
    best = Math.min(best, performance.now() - start);
  }
  console.log(`${((best * 1e6) / CALLS).toFixed(0).padStart(6)} ns  ${name}`);
}
