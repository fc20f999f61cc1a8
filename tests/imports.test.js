// Host modules, which only the JavaScript API offers.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import jz, { compile, instantiate } from 'jz';

test("functions of Math are WebAssembly's own imports", () => {
  const source = `import * as math from 'math'; import { PI, max } from 'math';
    export const f = (x) => math.sin(x) + max(x, 1, PI);`;
  const bytes = compile(source, { imports: { math: Math } });
  assert.ok(bytes.length < 200, `${bytes.length} bytes`);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { math: Math });
  assert.equal(exports.f(1), Math.sin(1) + Math.PI);
  assert.throws(() => instantiate(bytes), /imports have no (sin|max) in 'math'/);
});

for (const optimize of [0, 2]) {
  test(`values, exceptions and calls go both ways at level ${optimize}`, () => {
    const failure = new RangeError('mine');
    const host = {
      lines: [],
      config: { depth: 2 },
      NAME: 'host',
      log(...values) {
        this.lines.push(values);
      },
      greet: (name) => ({ text: `hi ${name}` }),
      half: (x) => `${x / 2}`,
      fail() {
        throw failure;
      },
      again: (n) => exports.sum(n - 1),
      reset: () => memory.reset(),
    };
    const { exports, memory } = jz(
      `import { log, greet, half, fail, again, reset, config, NAME } from 'host';
      log('start');
      export function report(n) { log(n * 2); log(NAME, [n * 1], config.depth); return greet(NAME).text; }
      export const quarter = (x) => half(x * 1) / 2;
      export function attempt() { try { fail(); } catch (error) { return error.message; } }
      export function escape() { fail(); }
      export function sum(n) { const own = [n]; if (n < 0) throw new SyntaxError('low'); return n && again(n * 1) * 1 + own[0]; }
      export function undo() { reset(); }`,
      { imports: { host }, optimize },
    );
    assert.deepEqual([exports.report(2), exports.quarter(6), exports.quarter(NaN)], ['hi host', 1.5, NaN]);
    assert.deepEqual(host.lines, [['start'], [4], ['host', [2], 2]]);
    assert.deepEqual([exports.attempt(), exports.sum(4)], ['mine', 10]);
    assert.throws(exports.escape, (thrown) => thrown === failure);
    assert.throws(() => exports.sum(0.5), new SyntaxError('low'));
    assert.throws(exports.undo, /during a call/);
    assert.equal(memory.used, 0);
  });
}

test("a template's functions are imports, and an exception that nothing can catch passes straight through", () => {
  const scale = (x) => (x < 0 ? assert.fail('negative') : x * 10);
  const { exports, module } = jz`export const f = (n) => ${scale}(n * 1) * 2 + ${[10, 20, 30]}[1]`;
  assert.equal(WebAssembly.Module.imports(module).length, 1);
  assert.throws(() => exports.f(-1), /negative/);
  assert.equal(exports.f(1), 40);
});

test('`alloc: false` omits the allocator, and the memory then makes ordinary arrays', () => {
  const source = 'export function double(a) { for (let i = 0; i < a.length; i++) a[i] *= 2; }';
  const { exports, memory, instance } = jz(source, { optimize: { alloc: false } });
  const array = memory.Float64Array([1]);
  exports.double(array);
  assert.deepEqual([array[0], array.buffer.byteLength, 'jz:allocate' in instance.exports], [2, 8, false]);
});

test('the option `memory` in each form', () => {
  const source = 'let kept; export const keep = (n) => (kept = new Uint8Array(n * 1)), first = () => kept[0];';
  const shared = jz.memory();
  const size = (memory) => jz(source, { memory }).memory.buffer.byteLength >> 16;
  assert.deepEqual(
    [size(7), size({ initial: 8, import: true }), size(new WebAssembly.Memory({ initial: 9 }))],
    [7, 8, 9],
  );
  assert.equal(jz(source, { memory: shared }).exports.keep(1).buffer, shared.buffer);
  assert.ok(jz(source, { memory: { shared: true } }).exports.keep(1).buffer instanceof SharedArrayBuffer);
  assert.throws(() => jz(source, { memory: { maximum: 10 } }).exports.keep(1e6), RangeError);
});
