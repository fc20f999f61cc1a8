// What the optimizer must keep, and what `--fast-math` may change.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, load } from './support.js';

const wat = (source, ...flags) => compile(source, '--wat', ...flags).toString();

test('tail calls go deep, but endless ones end in a RangeError', () => {
  const source = `
    const even = (n, step) => (n === 0 ? 1 : odd(n - step, step));
    const odd = (n, step) => (n === 0 ? 0 : even(n - step, step));
    export const parity = (n, step) => even(n, step);`;
  for (const level of ['-O0', '-O2', '-Os']) {
    const { parity } = load(source, level).exports;
    assert.equal(parity(1e6 + 1, 1), 0);
    assert.throws(() => parity(1, 0), RangeError);
    assert.equal(parity(10, 1), 1);
  }
});

test('an object from before a try needs no memory inside it or in its handler', () => {
  const source = `
    let chain = null, last = null;
    export function fill(n) {
      const report = { limit: n, count: 0 };
      try {
        for (let i = 0; i < n; i++) chain = { next: chain, count: i };
        return -1;
      } catch {
        last = report;
        return chain.next === null ? 0 : 1;
      }
    }
    export const limit = () => (last === null ? -1 : last.limit + last.count + chain.count * 0);`;
  const { fill, limit } = load(source, '--max-memory', '40').exports;
  assert.equal(fill(1e9), 1);
  assert.equal(limit(), 1e9);
});

test('the vector forms of Math give the bits of the scalar functions', () => {
  const calls = ['exp(x)', 'log(x)', 'sin(x)', 'cos(x)', 'tanh(x)', 'pow(x, 2.2)', 'pow(x, 3)', 'pow(10, x)', 'pow(2, x)'];
  const source = `
    const input = new Float64Array(512), output = new Float64Array(512);
    const EDGES = [0, -0, NaN, Infinity, -Infinity, 5e-324, 1e-310, 1e300, -745.2, 709.9, 1e22, Math.PI, 1, -1];
    const map = [${calls.map((call) => `(n) => { for (let i = 0; i < n; i++) { const x = input[i]; output[i] = Math.${call}; } }`)}];
    export function run(which, n) {
      for (let i = 0; i < n; i++) input[i] = i % 9 === 4 ? EDGES[i % EDGES.length] : (i - 100) * 0.0713;
      map[which](n);
    }
    export const result = (i) => output[i];`;
  const text = wat(source);
  for (const name of ['exp', 'log', 'sin', 'cos', 'generalPow']) assert.match(text, new RegExp(`call \\$${name}\\.x2`));
  const [vector, scalar] = [load(source).exports, load(source, '--no-simd').exports];
  calls.forEach((call, which) => {
    const results = ({ run, result }) => (run(which, 511), Array.from({ length: 511 }, (_, i) => result(i)));
    assert.deepEqual(results(vector), results(scalar), call);
  });
});

test('rows of plain arrays are multiplied with vectors', () => {
  const source = `
    export function run(n) {
      const make = () => Array.from({ length: n }, (_, i) => Array.from({ length: n }, (_, j) => (i + 1) / (j + 3)));
      const a = make(), b = make(), c = make();
      for (let i = 0; i < n; i++) {
        for (let j = 0; j < n; j++) {
          let sum = 0;
          for (let k = 0; k < n; k++) sum += a[i][k] * b[k][j];
          c[i][j] = sum;
        }
      }
      return c[n - 1][n - 2] + c[1][0];
    }`;
  assert.match(wat(source), /f64x2\.mul/);
  assert.equal(load(source).exports.run(19), new Function(source.replace('export', 'return'))()(19));
});

const MIXER = `
  const a = new Float32Array(1000), b = new Float32Array(1000);
  export function mix(n, gain) {
    for (let i = 0; i < n; i++) a[i] = 1 / (i + 1);
    for (let i = 0; i < n; i++) b[i] = (a[i] * gain + 0.3) * a[i];
    let sum = 0;
    for (let i = 0; i < n; i++) if (b[i] > 0.001) sum += b[i] / 3;
    return sum;
  }`;

test('--fast-math stays in f32 and splits sums, and no level implies it', () => {
  const exact = new Function(MIXER.replace('export', 'return'))()(999, 0.7);
  assert.equal(load(MIXER, '-O3').exports.mix(999, 0.7), exact);
  assert.doesNotMatch(wat(MIXER, '-O3'), /f32x4\.mul/);
  assert.match(wat(MIXER, '--fast-math'), /f32x4\.mul/);
  assert.match(wat(MIXER, '--fast-math'), /f64x2\.add/);
  const fast = load(MIXER, '--fast-math').exports.mix(999, 0.7);
  assert.notEqual(fast, exact);
  assert.ok(Math.abs(fast / exact - 1) < 1e-6);
});

test('a minimum keeps its jumps only where the next iteration waits for it', () => {
  const program = (earlier) => `
    export function cheapest(n, seed) {
      const costs = Array.from({ length: n }, (_, i) => Math.sin(i * seed)), best = [0];
      for (let i = 0; i < n; i++) best.push(Math.min(${earlier}[i] + 0.25, costs[i] * seed));
      return best[n >> 1];
    }`;
  assert.doesNotMatch(wat(program('best')), /pmin/);
  assert.match(wat(program('costs')), /pmin/);
});

test('a hash of the units of a string multiplies integers', () => {
  const source = `
    export function hash(text) {
      let sum = 0;
      for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
      return sum;
    }`;
  assert.match(wat(source), /i32\.const 31\s+i32\.mul/);
});
