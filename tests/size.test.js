// What small modules take, and that the ways in which they are made small keep their meaning.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { instantiate } from 'jz/interop';
import { cases, sourceOf } from '../bench/kernels/index.js';
import { shapes } from '../bench/scaling/shapes.js';
import { compile, directoryWith, jz, load } from './support.js';

const inNode = (source) => import(`data:text/javascript,${encodeURIComponent(source)}`);
const collects = (bytes) =>
  WebAssembly.Module.exports(new WebAssembly.Module(bytes)).some(({ name }) => name === 'jz:collect');

// About a tenth above what each takes at -Os.
const LIMITS = { matmul_markov: 2600, image_convolve: 3300, lz_roundtrip: 4000, sha256: 3450, nbody_vec3: 3700 };

for (const [name, limit] of Object.entries(LIMITS)) {
  test(`${name} takes at most ${limit} bytes at -Os`, async () => {
    const bytes = compile(readFileSync(sourceOf(name), 'utf8'), '-Os');
    assert.ok(bytes.length <= limit, `${bytes.length} bytes`);
    const size = Math.ceil(cases[name].n / 8);
    assert.equal(instantiate(bytes).exports.run(size), (await import(sourceOf(name))).run(size));
  });
}

test('a typed array costs a module under 820 bytes, with its errors', () => {
  const bytes = compile('export const last = (n) => new Float64Array(n * 1)[n - 1] + 1;', '-Os');
  assert.ok(bytes.length < 820, `${bytes.length} bytes`);
  const { last } = instantiate(bytes).exports;
  assert.throws(() => last(-1), { name: 'RangeError', message: 'Invalid typed array length' });
  assert.deepEqual([last(3), last(0), last(2.5)], [1, NaN, NaN]);
});

const SCRATCH = `
  function block(seed) { const cells = new Int32Array(16384); cells[seed & 16383] += seed; return cells; }
  export function run(n) {
    const totals = new Float64Array(4);
    for (let i = 0; i < n; i++) {
      const outer = block(i);
      for (let j = 0; j < 3; j++) totals[j] += block(i + j)[(i + j) & 16383] + outer[i & 16383] + outer[7];
    }
    return totals[0] + 2 * totals[1] + 3 * totals[2];
  }`;

test('calls that keep nothing need no collector, and reuse their memory within a call', async () => {
  const bytes = compile(SCRATCH, '-Os');
  assert.ok(!collects(bytes));
  const { exports, memory } = instantiate(bytes);
  const expected = (await inNode(SCRATCH)).run(200);
  for (let call = 0; call < 5; call++) assert.equal(exports.run(200), expected);
  assert.ok(memory.buffer.byteLength < 1 << 19);
  assert.equal(memory.used, 0);
});

test('without a collector, running out of memory is still an error that the module survives', () => {
  const source = `export function run(n) {
    const a = new Uint8Array(n * 1), b = new Uint8Array(n * 4);
    return a[n - 1] + b[n] + b.length;
  }`;
  assert.ok(!collects(compile(source)));
  const { run } = load(source).exports;
  assert.throws(() => run(2 ** 30), RangeError);
  assert.equal(run(5), 20);
  assert.throws(() => load(source, '--max-memory', '8').exports.run(1 << 20), { message: 'Out of memory' });
});

const FRESH = 'const fresh = (x) => new Float64Array(2000).fill(x);';
const KEEPERS = {
  'a variable': `let kept = fresh(1); export function run(n) { const next = fresh(n); const sum = kept[5]; kept = next; return sum; }`,
  'an object of the module': `const box = { kept: fresh(1) };
    export function run(n) { const next = fresh(n); const sum = box.kept[5]; box.kept = next; return sum; }`,
  'an array of the module': `const kept = [fresh(1), fresh(2)];
    export function run(n) { const next = fresh(n); const sum = kept[n & 1][5]; kept[n & 1] = next; return sum; }`,
  'a closure': `const swap = ((kept) => (next) => { const old = kept; kept = next; return old; })(fresh(1));
    export const run = (n) => swap(fresh(n * 1))[5];`,
  'the next iteration': `export function run(n) {
    let last = fresh(1), sum = 0;
    for (let i = 0; i < n; i++) { const next = fresh(i); sum += last[5] * i; last = next; }
    return sum;
  }`,
  'a list that a loop fills': `export function run(n) {
    const all = [];
    for (let i = 0; i < n; i++) all.push(fresh(i));
    return all[0][5] + all[n >> 1][5];
  }`,
};

for (const [keeper, body] of Object.entries(KEEPERS)) {
  test(`what ${keeper} keeps is not reused`, async () => {
    const sides = [await inNode(FRESH + body), load(FRESH + body, '-Os').exports, load(FRESH + body).exports];
    const [expected, ...results] = sides.map(({ run }) => [3, 4, 5, 6, 700].map((n) => run(n)));
    assert.deepEqual(results, [expected, expected]);
  });
}

test('the small collector keeps up with garbage of mixed sizes', async () => {
  const source = `const kept = Array.from({ length: 64 }, () => new Int32Array(1));
    export function run(n) {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        const at = (i * 37) & 63, next = new Int32Array(i % 5 === 0 ? 9000 + (i & 1023) : 1 + (i & 15));
        next[next.length - 1] = i;
        sum += kept[at][kept[at].length - 1];
        kept[at] = next;
      }
      return sum;
    }`;
  const expected = (await inNode(source)).run(20_000);
  for (const flags of [[], ['--max-memory', '32']]) {
    const { exports, memory } = load(source, '-Os', ...flags);
    assert.equal(exports.run(20_000), expected);
    assert.ok(memory.buffer.byteLength < 16 << 20);
    assert.ok(memory.used > 12 * 36_000 && memory.used < 1 << 20);
  }
});

test('at -Os an index with a fraction, or out of range, finds nothing', async () => {
  const source = `function sweep(cells, from, stride) {
      let found = 0;
      for (let i = 0; i < cells.length; i++) {
        const at = from + i * stride;
        if (cells[at] !== undefined) found += cells[at] + 1;
        cells[at + 1] += 2;
      }
      return found;
    }
    export function run(from, stride) {
      const cells = new Int32Array(12);
      return sweep(cells, from * 1, stride * 1) * 1000 + sweep(cells, stride * 1, from * 1);
    }`;
  const bytes = compile(source, '-Os');
  const { run } = await inNode(source);
  const numbers = [0, -0, 1, 3, -2, 0.5, 1e-20, 2 ** 32, 2 ** 32 + 1, 2 ** 53, -1.5 * 2 ** 52, Infinity, NaN];
  for (const from of numbers) {
    // An instance that has seen a fraction takes another path from then on.
    for (const stride of numbers) assert.equal(instantiate(bytes).exports.run(from, stride), run(from, stride));
  }
});

test('--stats accounts for every byte, by source function, and says why a built-in is there', () => {
  const source = `const scale = (x) => x * 1.2345 + 6.789;
export function run(n) {
  const cells = new Float64Array(n * 1);
  return scale(cells[n - 1]) % n;
}`;
  const { stdout, stderr } = jz(['a.js', '-o', '-', '--stats'], directoryWith({ 'a.js': source }));
  assert.deepEqual(stdout, compile(source));
  assert.match(stderr, new RegExp(` ${stdout.length} B +total`));
  assert.match(stderr, /\d B +scale +a\.js:1:\d+\n/);
  assert.match(stderr, /\d B +createBuffer +for a\.js:3:17\n/);
  assert.match(stderr, /\d B +significand +for remainder < a\.js:4:30\n/);
});

test('the programs of the scaling benchmark give the same result as in Node', async () => {
  for (const name of ['variables', 'loops', 'cases', 'objects']) {
    // So many live values pass the budget for finding their exact lives.
    const source = shapes[name](name === 'loops' ? 20 : 300);
    assert.equal(load(source, '-Os').exports.run(40), (await inNode(source)).run(40), name);
  }
});

test('a huge function keeps some variables in globals, unless it can be entered again', async () => {
  const wat = (source) => String(compile(source, '--wat'));
  const source = shapes.variables(1800);
  assert.match(wat(source), /spilled/);
  const [compiled, expected] = [load(source).exports, await inNode(source)];
  assert.deepEqual([40, 3].map(compiled.run), [40, 3].map(expected.run));
  assert.doesNotMatch(wat(source.replace('let sum = 0;', 'let sum = n > 50 ? run(n - 50) : 0;')), /spilled/);
  assert.doesNotMatch(wat(source.replace('let sum = 0;', 'let sum = Date.now();')), /spilled/);
});
