// Times calls across the boundary, beside npm's jz@0.8.1: `npm run bench:boundary`. `JZ` names another binary.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import peer from 'upstream-jz';
import { instantiate } from '../../runtime-js/interop/index.js';
import * as reference from './module.js';

const ROUNDS = 60;
/** Short rounds are seldom interrupted. As many again come first, to warm up. */
const ROUND_MS = 2;
const ARRAY_LENGTH = 4096;

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const compile = (file) => execFileSync(process.env.JZ ?? here('../../target/release/jz'), [file, '-o', '-']);

function compileText(source) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'jz-bench-'));
  try {
    fs.writeFileSync(path.join(directory, 'input.js'), source);
    return compile(path.join(directory, 'input.js'));
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}

let loopCount = 0;

/** The best time of a call of each `[function, arguments, reset]` in nanoseconds, from rounds that take turns. */
function time(...subjects) {
  const loops = subjects.map(([callee, args, reset]) => {
    // A loop of its own keeps each call site monomorphic, and the callee constant as it is for an `import`.
    const names = args.map((_, index) => `a${index}`);
    const body = `return (calls) => { for (let call = 0; call < calls; call++) callee(${names}); } // ${loopCount++}`;
    return { run: new Function('callee', ...names, body)(callee, ...args), reset, calls: 100, best: Infinity };
  });
  for (let round = -ROUNDS; round < ROUNDS; round++) {
    for (const loop of loops) {
      const start = performance.now();
      loop.run(loop.calls);
      const each = (performance.now() - start) / loop.calls;
      // The peer frees nothing until it is reset, which is not timed.
      loop.reset?.();
      if (round >= 0) loop.best = Math.min(loop.best, each * 1e6);
      loop.calls = Math.min(Math.ceil(ROUND_MS / each), loop.calls * 50);
    }
  }
  return loops.map(({ best }) => best);
}

const cell = (nanoseconds) => `${nanoseconds.toFixed(1).padStart(9)} ns`;
const row = (name, ours, other, label) =>
  console.log(`${name.padEnd(40)}${cell(ours)}${other ? `${cell(other)}  ${label(ours, other)}` : ''}`);
const faster = (ours, other) => `${(other / ours).toFixed(1)}x faster than jz@0.8.1`;
const relative = (what) => (ours, other) => `${(ours / other).toFixed(2)}x the time ${what}`;

const sourceOf = (name) => `export ${reference[name].prototype ? '' : `const ${name} = `}${reference[name]}`;
const load = (name) => instantiate(compileText(sourceOf(name)));

// In a real program other functions have gone through the same wrapper.
for (let index = 0; index < 5; index++) {
  const { add } = load('add').exports;
  for (let call = 0; call < 10_000; call++) add(call, 0.5);
}

for (const [title, name] of [
  ['two numbers, converted', 'scale'],
  ['two numbers, checked', 'add'],
]) {
  const { exports, instance } = load(name);
  row(title, ...time([exports[name], [1.5, 2]], [instance.exports[name], [1.5, 2]]), relative('of a raw call'));
}

const block = Float32Array.from({ length: 128 }, (_, index) => index);
for (const [title, name, ...args] of [
  ['128 floats, in', 'energy', block],
  ['128 floats, in and back', 'gain', block],
  ['a short string, in and out', 'greet', 'world'],
  ['a small object, out', 'point', 3],
  ['a small object, in', 'norm', { x: 1, y: 2 }],
]) {
  const [ours, other] = [load(name), peer(sourceOf(name))];
  assert.deepEqual(ours.exports[name](...args), reference[name](...args));
  row(title, ...time([ours.exports[name], args], [other.exports[name], args, () => other.memory.reset()]), faster);
}

const inPlace = load('gain');
row('128 floats in a view of the memory', ...time([inPlace.exports.gain, [inPlace.memory.Float32Array(block)]]));
row('a callback with a number', time([load('repeat').exports.repeat, [1000, () => {}]])[0] / 1000);

const { exports, memory } = instantiate(compile(here('arrays.js')));
exports.prepare(ARRAY_LENGTH);
for (const [name, View] of [
  ['mix', Float32Array],
  ['brighten', Uint8Array],
]) {
  const views = [0, 1, 2].map(() => memory[View.name](ARRAY_LENGTH));
  const times = time([exports[name], [...views, 100]], [exports[`${name}Inside`], [100]]).map((one) => one / 100);
  row(`${name}, on the host's ${View.name}s`, ...times, relative('on arrays made inside'));
}
