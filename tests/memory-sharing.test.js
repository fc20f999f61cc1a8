// Modules that import their memory: several in one, and on several threads.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { createMemory, instantiate } from 'jz/interop';
import { compile } from './support.js';

const source = `
  const names = new Map([['zero', { value: 0 }]]);
  let chain = null, samples;
  export function grow(n) { for (let i = 0; i < n; i++) chain = { text: 'link' + i, next: chain, junk: new Uint8Array(i % 900).length }; }
  export function count() { let n = names.get('zero').value; for (let link = chain; link; link = link.next) n += link.text.length; return n; }
  export const make = (n) => (samples = new Float64Array(n * 1).fill(1));
  export const first = () => samples[0];
  /** @param {Float64Array} a */
  export function double(a) { for (let i = 0; i < a.length; i++) a[i] *= 2; }`;
const bytes = compile(source, '--import-memory');

test('instances in one memory grow in turn, and each collects its own part', () => {
  const memory = createMemory();
  const instances = [0, 1, 2].map(() => instantiate(bytes, { memory }));
  assert.equal(instances[0].memory, memory);
  for (let round = 0; round < 8; round++) instances.forEach(({ exports }) => exports.grow(10_000));
  assert.deepEqual(
    instances.map(({ exports }) => exports.count()),
    Array(3).fill(8 * 78_890),
  );
  const {
    used,
    buffer: { byteLength },
  } = memory;
  const alone = instantiate(bytes);
  for (let round = 0; round < 8; round++) alone.exports.grow(10_000);
  assert.equal(used, 3 * alone.memory.used);
  assert.ok(byteLength < 4 * alone.memory.buffer.byteLength, `${byteLength} and ${alone.memory.buffer.byteLength}`);

  for (let round = 0; round < 20; round++) {
    memory.reset();
    instances[round % 3].exports.grow(10);
  }
  assert.deepEqual(
    instances.map(({ exports }) => exports.count()),
    [0, 50, 0],
  );
  assert.equal(memory.buffer.byteLength, byteLength);
});

test('one module works in place on what another made', () => {
  const memory = new WebAssembly.Memory({ initial: 256, maximum: 256 });
  const [a, b] = [0, 1].map(() => instantiate(bytes, { memory }).exports);
  const view = a.make(1e5);
  const { used } = memory;
  b.double(view);
  b.double(view.subarray(0, 1));
  assert.deepEqual([a.first(), view[1], view.buffer === memory.buffer, memory.used - used < 1000], [4, 2, true, true]);
  assert.throws(() => b.double(new Float64Array(memory.buffer, 0, 4)), /not of storage/);
});

test('a memory that is too small, or that the module does not import, is an error', () => {
  assert.throws(() => instantiate(bytes, { memory: createMemory({ maximum: 2 }) }), RangeError);
  assert.throws(() => instantiate(compile(source), { memory: createMemory() }), /does not import/);
  const { exports, memory } = instantiate(compile(source, '--import-memory', '--memory', '100', '--max-memory', '100'));
  assert.equal(memory.buffer.byteLength, 100 << 16);
  assert.throws(() => exports.make(1e6), RangeError);
  assert.equal(exports.make(2).length, 2);
});

const threaded = `
  /** @param {Int32Array} words @param {Uint8Array} bytes @param {BigInt64Array} longs */
  export function work(words, bytes, longs, rounds) {
    Atomics.add(words, 3, 1);
    while (Atomics.load(words, 0) === 0) Atomics.wait(words, 0, 0);
    let junk;
    for (let i = 0; i < rounds; i++) {
      Atomics.add(words, 1, 1);
      Atomics.sub(bytes, 1, 1);
      Atomics.add(longs, 0, 1n << 32n);
      while (Atomics.compareExchange(words, 4, 0, 1) !== 0);
      words[2]++;
      Atomics.store(words, 4, 0);
      junk = new Uint8Array(200);
    }
    return junk.length;
  }
  /** @param {Int32Array} words */
  export const start = (words) => (Atomics.store(words, 0, 1), Atomics.notify(words, 0));
  /** @param {Int32Array} words */
  export const poll = (words, value) => Atomics.wait(words, 0, value * 1, 1);
  /** @param {Float32Array} a */
  export function clip(a) { for (let i = 0; i < a.length; i++) if (a[i] > 1) a[i] = 1; }`;

test('Atomics are atomic across workers', async () => {
  const { module, memory, exports } = instantiate(compile(threaded, '--shared-memory'));
  const views = [memory.Int32Array(5), memory.Uint8Array(4), memory.BigInt64Array(1)];
  const [words, rounds] = [views[0], 50_000];
  assert.deepEqual([exports.poll(words, 0), exports.poll(words, 1)], ['timed-out', 'not-equal']);
  assert.throws(() => exports.start(new Int32Array(new SharedArrayBuffer(8))), /not of storage/);

  const script = `
    import { workerData } from 'node:worker_threads';
    import { instantiate } from ${JSON.stringify(import.meta.resolve('jz/interop'))};
    const { module, memory, views, rounds } = workerData;
    instantiate(module, { memory }).exports.work(...views, rounds);`;
  const url = new URL(`data:text/javascript,${encodeURIComponent(script)}`);
  const workers = [0, 1].map(() => new Worker(url, { workerData: { module, memory, views, rounds } }));
  const exits = Promise.all(workers.map((worker) => once(worker, 'exit')));
  while (Atomics.load(words, 3) < 2) await Promise.race([exits, new Promise((resolve) => setTimeout(resolve, 5))]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  exports.start(words);
  exports.work(...views, rounds);
  await exits;
  const total = 3 * rounds;
  assert.deepEqual(
    [words[1], words[2], [...views[1]], views[2][0]],
    [total, total, [0, -total & 255, 0, 0], BigInt(total) << 32n],
  );
});

test('with threads, a store under a condition writes no other element', () => {
  const clip = threaded.slice(threaded.lastIndexOf('/**'));
  assert.match(`${compile(clip, '--wat')}`, /v128\.store/);
  assert.doesNotMatch(`${compile(clip, '--wat', '--shared-memory')}`, /v128\.store/);
});
