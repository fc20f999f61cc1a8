// Views of the module's storage, and the memory API.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { instantiate } from 'jz/interop';
import { compile, load } from './support.js';

/** `REPLACEMENTS=1000000` takes some seconds. */
const REPLACEMENTS = Number(process.env.REPLACEMENTS ?? 20_000);

const bytes = compile(`
  let pixels, state;
  export const resize = (n) => (pixels = new Uint8Array(n * 1));
  export function frame(t) { pixels.fill(t * 1); }
  /** @param {Float64Array} a */
  export function double(a) { for (let i = 0; i < a.length; i++) a[i] *= 2; }
  export function replace(n) { state = new Float64Array(n * 1); return state.length; }
  export const peek = () => state?.length ?? -1;
  /** @param {string} text */
  export const shout = (text) => text + '!';`);

test('a typed array that the module holds is a view of its storage', () => {
  const { exports, memory } = instantiate(bytes);
  const pixels = exports.resize(1000);
  exports.frame(7);
  assert.equal(pixels[999], 7);

  exports.resize(0);
  for (let round = 0; round < 50; round++) exports.replace(100);
  assert.ok(memory.used >= 1800);
  assert.ok(memory.refresh(pixels).every((pixel) => pixel === 7));
});

test('the views of memory.Float64Array pass without a copy until they are released', () => {
  const { exports, memory } = instantiate(bytes);
  const view = memory.Float64Array([1, 2, 3]);
  assert.equal(view.buffer, memory.buffer);
  exports.double(view);
  exports.double(view.subarray(2));
  assert.deepEqual([...view], [2, 4, 12]);
  assert.ok(memory.used > 0);
  memory.release(view);
  assert.equal(memory.used, 0);
  assert.throws(() => exports.double(view), /released/);
  assert.throws(() => memory.Float64Array(-1), RangeError);
});

test('a view survives growth, or passing it is an error and it can be had afresh', () => {
  const { exports, memory } = instantiate(bytes);
  const view = memory.Float64Array([1]);
  exports.replace(1e6);
  assert.equal(view.length, 'toResizableBuffer' in WebAssembly.Memory.prototype ? 1 : 0);
  if (view.length === 0) assert.throws(() => exports.double(view), /memory\.refresh/);
  const fresh = memory.refresh(view);
  exports.double(fresh);
  assert.deepEqual([...fresh], [2]);
});

test('memory.used is 0 after calls that keep nothing', () => {
  const { exports, memory } = instantiate(bytes);
  exports.double(new Float64Array(1000));
  exports.shout('x'.repeat(100_000));
  assert.equal(memory.used, 0);
  exports.replace(1000);
  assert.ok(memory.used >= 8000 && memory.used < 9000);
});

test('state that is replaced does not accumulate', () => {
  const { exports, memory } = instantiate(bytes);
  for (let round = 0; round < REPLACEMENTS; round++) exports.replace(8192);
  assert.ok(memory.buffer.byteLength < 16 << 20);
});

test('memory.reset returns to the state after start-up', () => {
  const { exports, memory } = instantiate(bytes);
  const { replace, peek, double } = exports;
  const view = memory.Float64Array(1);
  replace(5);
  memory.reset();
  assert.deepEqual([peek(), memory.used], [-1, 0]);
  assert.throws(() => double(view), /before memory\.reset/);
});

test('a call that does not allocate leaves the heap as it is', () => {
  const { exports, memory } = instantiate(bytes);
  const view = memory.Float64Array(128);
  exports.double(view);
  const before = new Uint8Array(memory.buffer).slice();
  for (let round = 0; round < 100; round++) exports.double(view);
  assert.ok(Buffer.from(before).equals(Buffer.from(new Uint8Array(memory.buffer))));
});

test('a view that is stored on a host object shows each frame', () => {
  const { exports } = load(`
    const pixels = new Uint8Array(4);
    export function attach(canvas) { canvas.pixels = pixels; return new Float64Array(1e6).fill(1).length; }
    export function frame(t) { pixels.fill(t * 1); }`);
  const canvas = {};
  exports.attach(canvas);
  exports.frame(3);
  assert.deepEqual([...canvas.pixels], [3, 3, 3, 3]);
});

test('running out of memory or stack can be caught on either side, and the module works afterwards', () => {
  const { exports, memory } = load(
    `export function hoard(n) { const all = []; for (let i = 0; i < n; i++) all.push(new Float64Array(8192)); return all.length; }
    export function survive(n) { try { return hoard(n); } catch (error) { return error instanceof RangeError ? -1 : -2; } }
    export function bounce(n, back) { const held = new Float64Array(n * 1); back(n); return held.length; }`,
    '--max-memory',
    '200',
  );
  assert.throws(() => exports.hoard(1e4), RangeError);
  assert.deepEqual([exports.survive(1e4), exports.hoard(10), memory.used], [-1, 10, 0]);
  const back = (n) => exports.bounce(n, back);
  for (let round = 0; round < 10; round++) assert.throws(() => back(1), RangeError);
  assert.deepEqual([exports.bounce(2, () => {}), memory.used], [2, 0]);
});

test('a stack overflow at any point of a call leaves nothing borrowed, and later calls right', () => {
  const { exports, memory } = load(`
    /** @param {Float64Array} a @param {number[]} list */
    export function add(a, list, back) { list.push(++a[0]); return [a, new Float64Array(a), back(a)]; }`);
  const call = () => {
    const [a, list] = [Float64Array.of(1), [5]];
    const [same, copy, text] = exports.add(a, list, () => 'x');
    return `${same === a} ${a} ${copy} ${list} ${text}`;
  };
  const outcomes = new Set();
  let left;
  // On the way up, each call has a little more room than the last.
  const dive = () => {
    try {
      dive();
    } catch {
      // This is the bottom.
    }
    if (left === 0) return;
    try {
      outcomes.add(call());
      left--;
    } catch (error) {
      if (!(error instanceof RangeError)) outcomes.add(error.message);
    }
  };
  for (let round = 0; round < 12; round++) {
    left = 20;
    dive();
    for (let index = 0; index < 300; index++) outcomes.add(call());
  }
  assert.deepEqual([...outcomes, memory.used], ['true 2 2 5,2 x', 0]);
});

test("the module lets go of the host's objects", () => {
  const { exports, memory } = load(
    'let kept; export function keep(o) { kept = o; } export const n = () => kept.n * 1;',
  );
  for (let n = 0; n < 5000; n++) exports.keep({ n });
  assert.equal(exports.n(), 4999);
  exports.keep(null);
  assert.equal(memory.used, 0);
});

test('randomSeed makes Math.random reproducible', () => {
  const random = compile('export const next = () => Math.random();');
  const first = (options) => instantiate(random, options).exports.next();
  assert.equal(first({ randomSeed: 1 }), first({ randomSeed: 1 }));
  assert.notEqual(first({ randomSeed: 1 }), first({ randomSeed: 2 }));
  assert.notEqual(first(), first());
});
