// Contracts, and every kind of value in both directions.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { instantiate } from 'jz/interop';
import { compile, load, root } from './support.js';

describe('contracts', () => {
  const source = `
    export const add = (a, b) => a + b;
    export const scale = (x, k = 2) => x * k;
    export const area = (r) => square(r) * 3;
    function square(x) { return x * x; }
    const repeat = ({ times }) => 'x'.repeat(times - 1);
    export const line = (n) => repeat({ times: n });
    export const isEven = (n) => n % 2 === 0;
    export function nothing(x) { square(x); }
    export const root = (x) => (x < 0 ? undefined : x > 100 ? 'large' : x > 50 ? true : Math.sqrt(x));
    export const first = (s) => s.charCodeAt(0);
    export const big = (n) => n * 3n;
    /** @param {boolean} on @param {number | string} x */
    export const pick = (on, x) => (on ? x + x : 0);
    export const six = (a, b, c, d, e, f) => a + b + c + d + e + f;
    /** @param {...number} xs */
    export const count = (...xs) => xs.length;
    export const memory = () => 1;
    export let total = 0;
    export const bump = () => ++total;`;

  for (const level of ['-O0', '-O2']) {
    test(`at ${level}`, () => {
      const { exports } = load(source, level);
      assert.deepEqual([exports.add(1, 2), exports.scale(3), exports.scale(3, 3), exports.area('2')], [3, 6, 9, 12]);
      assert.throws(() => exports.add(1, '2'), {
        name: 'TypeError',
        message: /add: parameter b .*@param \{number \| string\} b/,
      });
      assert.throws(() => exports.add(1), TypeError);
      assert.throws(() => exports.area(1n), TypeError);
      assert.throws(() => exports.first(1), TypeError);
      assert.throws(() => exports.line('3'), /parameter n takes number/);
      assert.throws(() => exports.six(1, 2, 3, 4, 5, '6'), TypeError);
      assert.deepEqual([exports.isEven(2), exports.isEven(3), exports.nothing(1)], [true, false, undefined]);
      assert.deepEqual(
        [-1, 101, 51, 4, NaN].map((x) => exports.root(x)),
        [undefined, 'large', true, 2, NaN],
      );
      assert.deepEqual([exports.first('é'), exports.big(-(2n ** 70n)), exports.big(0n)], [0xe9, -3n * 2n ** 70n, 0n]);
      assert.deepEqual([exports.pick(true, 'a'), exports.pick(true, 2), exports.pick(false, 2)], ['aa', 4, 0]);
      assert.deepEqual([exports.count(), exports.count(1, 2, 3, 4, 5, 6), exports.memory()], [0, 6, 1]);
      assert.deepEqual([exports.total, exports.bump(), exports.total], [0, 1, 1]);
    });
  }

  test('a module from another version is refused', () => {
    const bytes = compile('export const add = (a, b) => a + b;');
    bytes[bytes.lastIndexOf('[2,[[') + 1] += 1;
    assert.throws(() => instantiate(bytes), /version 3 .* compile it again/);
  });
});

describe('errors', () => {
  test('standard errors need no imports, and the instance stays usable', () => {
    const { exports, module } = load(`export function f(n) {
      if (n > 9) throw new TypeError('too large: 😀');
      return new Float64Array(n).length;
    }`);
    assert.deepEqual(WebAssembly.Module.imports(module), []);
    assert.throws(() => exports.f(10), new TypeError('too large: 😀'));
    assert.throws(() => exports.f(-1), RangeError);
    assert.equal(exports.f(3), 3);
  });

  test('an error keeps its class, name and own properties, and anything can be thrown', () => {
    const { exports } = load(`
      class Place { constructor(line) { this.line = line; } }
      class ParseError extends SyntaxError { name = 'ParseError'; }
      export function f(n) {
        if (n === 1) throw 'text';
        if (n === 2) throw undefined;
        throw Object.assign(new ParseError('bad', { cause: new URIError('why') }), { at: new Place(n) });
      }`);
    assert.throws(
      () => exports.f(1),
      (thrown) => thrown === 'text',
    );
    assert.throws(
      () => exports.f(2),
      (thrown) => thrown === undefined,
    );
    assert.throws(() => exports.f(3), SyntaxError);
    assert.throws(() => exports.f(3), {
      name: 'ParseError',
      message: 'bad',
      at: { line: 3 },
      cause: new URIError('why'),
    });
  });

  test('initialization can throw', () => {
    assert.throws(() => load('throw new RangeError("at once");'), new RangeError('at once'));
  });

  test('running out of stack is a RangeError', () => {
    const { exports } = load('export const depth = (n) => (n <= 0 ? [] : [depth(n - 1).length]);');
    assert.throws(() => exports.depth(1e8), RangeError);
    assert.deepEqual(exports.depth(2), [1]);
  });
});

describe('arrays', () => {
  const { exports } = load(`
    export function sum(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i]; return s; }
    export function shift(to, from) { for (let i = 0; i < to.length; i++) to[i] = from[i] + 1; }
    /** @param {Float64Array} a @param {Float64Array} b */
    export const same = (a, b) => (a === b ? a : b.subarray(1));
    /** @param {number[]} a */
    export function grow(a) { a.push(a.shift(), 7); throw new Error('late'); }
    export const ramp = (n) => Float32Array.from({ length: n * 1 }, (_, i) => i / 2);`);

  test('what is only indexed and measured is a string, an array or a typed array', () => {
    const { matches } = load(`
      export function matches(a, b) {
        const counts = new Int32Array(a.length + 1);
        for (let i = 0; i < a.length; i++) counts[i + 1] = counts[i] + (a[i] === b[i % b.length] ? 1 : 0);
        return counts[a.length];
      }`).exports;
    const shared = {};
    assert.equal(matches('abab', 'ac'), 2);
    assert.equal(matches(Uint8Array.of(1, 2, 1), [1]), 2);
    assert.equal(matches(['a', shared, {}, shared], ['a', shared]), 3);
    assert.throws(() => matches({ length: 0 }, 'a'), {
      name: 'TypeError',
      message: /takes .*string.* a typed array, not object; `@param \{object\} a` would admit it/,
    });
  });

  test('a sequence of numbers can be any typed array, or an array', () => {
    for (const Class of [
      Array,
      Int8Array,
      Uint8Array,
      Uint8ClampedArray,
      Uint16Array,
      Int32Array,
      Float32Array,
      Float64Array,
    ]) {
      assert.equal(exports.sum(Class.of(1, 2, 3)), 6);
    }
    assert.equal(exports.sum(Buffer.from('ab')), 195);
    assert.equal(exports.sum(new Float64Array(1e6).fill(1)), 1e6);
    assert.equal(exports.sum(new Float64Array(0)), 0);
    assert.throws(() => exports.sum([1, '2']), /parameter a .*@param \{any\[\]\} a/);
  });

  test('writes come back, in the element kind, even after an exception', () => {
    const [bytes, holes, list] = [new Uint8Array(2), new Array(2), [1, 2]];
    exports.shift(bytes, [255, 1.5]);
    exports.shift(holes, bytes);
    assert.throws(() => exports.grow(list), /late/);
    assert.deepEqual([bytes, holes, list], [Uint8Array.of(0, 2), [1, 3], [2, 1, 7]]);
  });

  test('arguments that alias still do', () => {
    const all = new Int16Array(6);
    exports.shift(all.subarray(2, 5), all.subarray(1));
    assert.deepEqual([...all], [0, 0, 1, 2, 3, 0]);
    const [a, b] = [Float64Array.of(1, 2), Float64Array.of(3, 4)];
    assert.equal(exports.same(a, a), a);
    assert.equal(exports.same(a, b).buffer, b.buffer);
    assert.deepEqual(exports.same(a, b), Float64Array.of(4));
  });

  test('a view that is passed to be read and again to be written gets its writes', () => {
    const { double } = load(`
      export function double(from, to) { for (let i = 0; i < to.length; i++) to[i] = from[i] * 2; }`).exports;
    for (const values of [Int32Array.of(1, 2), [1, 2]]) {
      double(values, values);
      assert.deepEqual([...values], [2, 4]);
    }
  });

  test('empty buffers come out as the same or different ones, as they are inside', () => {
    const { empties } = load(`
      const a = new Int32Array(0), b = new Int32Array(0);
      export const empties = () => [a, b, a.buffer, a.buffer, b.buffer];`).exports;
    const [a, b, buffer, again, other] = empties();
    assert.deepEqual([a === b, buffer === again, buffer === a.buffer, buffer === other], [false, true, true, false]);
  });

  test("the host's empty buffers come back as themselves, like any other", () => {
    const { reverse, same } = load(`/** @param {ArrayBuffer[]} list */
      export function reverse(list) { list.reverse(); }
      /** @param {ArrayBuffer | Uint8Array} bytes */
      export const same = (bytes) => bytes;`).exports;
    const detached = new ArrayBuffer(8);
    structuredClone(detached, { transfer: [detached] });
    const buffers = [detached, new ArrayBuffer(4), ...Array.from({ length: 10 }, () => new ArrayBuffer(0))];
    const list = [...buffers];
    reverse(list);
    assert.deepEqual(list.map((item) => buffers.indexOf(item)), [11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
    for (const bytes of [...buffers, new Uint8Array(0), new Uint8Array(8).subarray(4, 4)]) assert.equal(same(bytes), bytes);
  });

  test('an array that is written back keeps the objects that the module did not change', () => {
    const { reverse } = load(`/** @param {(Map<any, any> | Date | Uint8Array)[]} list */
      export function reverse(list) { list.reverse()[0].get('inner').setTime(5); return list.length; }`).exports;
    const cyclic = new Map([[NaN, new Set([new Date(NaN)])]]);
    const kept = [cyclic.set('self', cyclic), new Date(1), new Uint8Array(0)];
    const list = [...kept, new Map([['inner', new Date(2)]])];
    reverse(list);
    assert.equal(list[0].get('inner').getTime(), 5);
    assert.deepEqual(kept.map((item) => list.indexOf(item)), [3, 2, 1]);
  });

  test("a typed array that the module let go of is the caller's own", () => {
    const small = exports.ramp(3);
    exports.ramp(1e6);
    assert.deepEqual(small, Float32Array.of(0, 0.5, 1));
    assert.equal(small.buffer.byteLength, 12);
  });
});

for (const flags of [[], ['--gc-stress']]) {
  describe(`values of any kind ${flags}`, () => {
    const { exports, memory } = load(
      `export const identity = (x) => x;
      let kept;
      export function keep(x) { kept = x; }
      export const recall = () => kept;
      export const length = (s) => s.length;
      export function total(items) { let s = 0; for (const x of items) s += x; return s; }
      export function graph() { const node = { ['__proto__']: 1, list: [, /a/gi] }; node.list.push(node); return node; }
      export function edit(o) { o.sum = o.a + o.inner.b; delete o.a; o.inner.list.push(3); return 'a' in o; }
      export const describe = (o) => JSON.stringify([o, Object.keys(o), o instanceof Error, o.constructor === Object]);
      export const each = (list, visit) => list.map((x, i) => visit(x, i));
      export function attempt(f) { try { return f(); } catch (e) { return e instanceof TypeError ? e.message : e; } }
      export function filled(fill) { const bytes = new Uint8Array(2); fill(bytes); return bytes[1]; }
      export const counter = (start) => () => ++start;
      export class Failure extends Error {}
      export class Stack {
        #items = [];
        label;
        static of(item) { return new Stack().push(item); }
        push(item) { this.#items.push(item); return this; }
        get top() { if (!this.#items.length) throw new Failure('empty'); return this.#items.at(-1); }
        *[Symbol.iterator]() { yield* this.#items; }
      }
      export function* range(n) { for (let i = 0; i < n; i++) yield i; }
      export async function later(p) { if (!p) throw new RangeError('none'); return [await p]; }
      export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms * 1, 'awake'));
      let ticks = 0;
      export const tick = () => (queueMicrotask(() => ticks++), ticks);`,
      ...flags,
    );

    test('primitives', () => {
      const symbols = [Symbol('mine'), Symbol.for('shared'), Symbol.iterator];
      for (const value of [
        undefined,
        null,
        true,
        -0,
        NaN,
        '',
        'a\ud800😀',
        'x'.repeat(50_000),
        2n ** 64n,
        ...symbols,
      ]) {
        assert.equal(exports.identity(value), value);
      }
    });

    test('what passes by value', () => {
      const cyclic = [1, 'a'];
      cyclic[4] = cyclic;
      const values = [cyclic, new Map([[1, new Set([2n])]]), new Date(5), Int16Array.of(-1), BigInt64Array.of(-2n)];
      for (const value of [...values, new DataView(new ArrayBuffer(3)), Uint8Array.of(1).buffer]) {
        exports.keep(value);
        const copy = exports.recall();
        assert.notEqual(copy, value);
        assert.deepEqual(copy, value);
      }
      const node = exports.graph();
      assert.equal(node.list[2], node);
      assert.deepEqual(
        [Object.keys(node), Object.keys(node.list), node.list[1]],
        [['__proto__', 'list'], ['1', '2'], /a/gi],
      );
    });

    test('many arrays in one call keep their identity', () => {
      const rows = Array.from({ length: 20 }, (_, index) => Float64Array.of(index));
      const list = [...rows, rows[15]];
      assert.ok(exports.each(list, (row) => ++row[0]).every((value, index) => value === (index < 20 ? index + 1 : 17)));
      assert.deepEqual([rows[0][0], rows[15][0], list[20] === rows[15]], [1, 17, true]);
    });

    test('length and iteration admit all that they work on', () => {
      assert.deepEqual(
        ['ab', [1], new Uint8Array(3), { length: 4 }, Math.max].map((x) => exports.length(x)),
        [2, 1, 3, 4, 2],
      );
      assert.deepEqual(
        [[1, 2], new Set([3]), '45', [6].values()].map((x) => exports.total(x)),
        [3, 3, '045', 6],
      );
    });

    test('objects pass by reference', () => {
      const object = { a: 1, inner: { b: 2, list: [] } };
      assert.equal(exports.identity(object), object);
      assert.equal(exports.edit(object), false);
      assert.deepEqual(object, { inner: { b: 2, list: [3] }, sum: 3 });
      assert.equal(
        exports.describe({
          1: [{}],
          get b() {
            return 2;
          },
        }),
        '[{"1":[{}],"b":2},["1","b"],false,true]',
      );
      assert.equal(exports.describe(new TypeError()), '[{},[],true,false]');
    });

    test('callbacks can throw, call back in, and write to what they are given', () => {
      const list = [1, 2];
      assert.deepEqual(
        exports.each(list, (x, i) => (list[i] = exports.total([x, 10]))),
        [11, 12],
      );
      assert.deepEqual(list, [11, 12]);
      assert.equal(
        exports.attempt(() => {
          throw new TypeError('mine');
        }),
        'mine',
      );
      assert.match(
        exports.attempt(() => exports.total(5)),
        /iterable|not a function/,
      );
      const error = new Error();
      assert.throws(
        () =>
          exports.each([1], () => {
            throw error;
          }),
        (thrown) => thrown === error,
      );
      assert.equal(
        exports.filled((bytes) => bytes.fill(7)),
        7,
      );
      assert.match(exports.attempt(memory.reset).message, /during a call/);
    });

    test('functions, instances and generators are live', () => {
      const next = exports.counter(1);
      assert.deepEqual([next(), next.call(null), exports.attempt(next)], [2, 3, 4]);
      const stack = new exports.Stack();
      assert.throws(() => stack.top, exports.Failure);
      assert.equal(stack.push(1).push('b'), stack);
      assert.deepEqual(
        [stack.top, [...stack], exports.Stack.of(5).top, stack instanceof exports.Stack],
        ['b', [1, 'b'], 5, true],
      );
      stack.label = 'x';
      assert.equal(exports.describe(stack), '[{"label":"x"},["label"],false,false]');
      assert.deepEqual({ ...stack }, { label: 'x' });
      assert.deepEqual([...exports.range(3)], [0, 1, 2]);
    });

    test('promises, timers and jobs', async () => {
      assert.deepEqual(await exports.later(Promise.resolve(1)), [1]);
      await assert.rejects(exports.later(), new RangeError('none'));
      assert.equal(await exports.sleep(1), 'awake');
      assert.deepEqual([exports.tick(), exports.tick()], [0, 0]);
      await exports.sleep(1);
      assert.equal(exports.tick(), 2);
    });

    test('handles do not outlive a reset', () => {
      const next = exports.counter(1);
      memory.reset();
      assert.throws(next, /before memory\.reset/);
      assert.throws(() => exports.identity(next), /before memory\.reset/);
      assert.equal(exports.counter(5)(), 6);
    });
  });
}

describe('what a program can see of a value decides how it passes', () => {
  const cases = {
    'a length': [
      'export const f = (s) => s.length',
      12_000,
      (f) => ['ab', [1], new Int8Array(3), { length: 4 }].map((x) => f(x)),
      [2, 1, 3, 4],
    ],
    'an option': [
      'export const f = (opts) => opts.gain * 2',
      4000,
      (f) => [f({ gain: 2 }), f({ gain: '3' }), f('x')],
      [4, 6, NaN],
    ],
    'a template': [
      'export const f = (name = "you") => `hi ${name}`',
      7000,
      (f) => [f(), f(1n), f([1, 2]), f(null)],
      ['hi you', 'hi 1', 'hi 1,2', 'hi null'],
    ],
    'a callback': [
      'export function f(n, g) { let s = 0; for (let i = 0; i < n; i++) s += g(i, n) * 2; return s; }',
      5000,
      (f) => [f(3, (i, n) => i + n), f(2, () => '1')],
      [24, 4],
    ],
    'a class': [
      'export class f { constructor(n) { this.n = n; } add(by) { return (this.n += by); } }',
      20_000,
      (f) => [new f(1).add(2), new f(5).n],
      [3, 5],
    ],
    'a generator': ['export function* f(n) { for (let i = 0; i < n; i++) yield i; }', 28_000, (f) => [...f(2)], [0, 1]],
  };
  for (const [name, [source, limit, run, expected]] of Object.entries(cases)) {
    test(`${name} needs little of the library`, () => {
      const bytes = compile(source);
      assert.ok(bytes.length < limit, `${bytes.length} bytes`);
      assert.deepEqual(run(instantiate(bytes).exports.f), expected);
    });
  }

  test('and changes no result', async () => {
    const source = `
      export const product = ({ x, y = 2 }) => x * y;
      export const fallback = (o) => (o.a ?? 5) * 2 + (o.b || 1) * 3;
      export const chain = (o) => { let a, b; a = b = o.x; return b * 1 + typeof a; };
      export const guard = (f, g) => { f() && g(); };
      export const lookup = (o, key) => o[key];
      export const bump = (o) => { o.n++; o.m = o.inner?.n; };
      export const apply = (f, x) => f(x);
      export const joined = (x) => 'a' + x;
      export function total(items) { let s = 0; for (const x of items) s += x; return s; }
      export function message(f) { try { f(); } catch (e) { return e instanceof RangeError ? e.message : e; } }
      export function raise(o) { const error = o.error; throw error; }
      let kept;
      export function keep(o) { kept = o; }
      export const twice = () => kept.n * 2;`;
    const expected = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    const fail = (value) => () => {
      throw value;
    };
    const run = (m, state = { n: 1, inner: { n: 7 } }, calls = []) => [
      [m.product({ x: 3 }), m.product({ x: 2n, y: 3n }), m.product({ x: [4], y: { valueOf: () => 2 } })],
      [m.fallback({}), m.fallback({ a: 0, b: '0' }), m.chain({ x: '2' })],
      [
        m.guard(
          () => 0,
          () => calls.push(0),
        ),
        m.guard(
          () => 'yes',
          () => calls.push(1),
        ),
        calls,
      ],
      [m.lookup('abc', 1), m.lookup([5], 'length'), m.lookup({ a: state }, 'a') === state, m.lookup(1, 'x')],
      [m.bump(state), state, m.apply(Array.isArray, []), m.apply((x) => [x], 'é'), m.apply(() => NaN)],
      [
        m.joined({ valueOf: () => 1, toString: () => 2 }),
        m.joined(),
        m.total([1, [2], 3n]),
        m.total(new Map([[1, 2]])),
      ],
      [m.message(fail(new RangeError('r'))), m.message(fail(state)) === state, m.message(fail(NaN))],
      m.message(() => m.raise({ error: 'mine' })),
      [m.keep(state), (state.n = 10), m.twice()],
    ];
    for (const level of ['-O0', '-O2']) assert.deepEqual(run(load(source, level).exports), run(expected));
  });
});

describe('handles', () => {
  const { exports, memory } = load(`
    export class Filter {
      static made = 0;
      onclip = null;
      history = [];
      constructor(gain) { this.gain = gain; this.name = 'filter'; Filter.made++; }
      static unit() { return new this(1); }
      set decibels(level) { this.gain = 10 ** (level / 20); }
      process(block) { for (let i = 0; i < block.length; i++) if ((block[i] *= this.gain) > 1) this.onclip?.(i); }
    }
    export class Loud extends Filter { constructor() { super(4); } }
    export const counter = (step) => ({ count: 0, next() { return (this.count += step); } });`);
  const { Filter, Loud } = exports;

  test('methods and accessors have contracts', () => {
    const [filter, block] = [Filter.unit(), Float32Array.of(0.01, 0.5)];
    filter.decibels = 20;
    filter.process(block);
    assert.deepEqual([block[1], Filter.made, new Loud().gain, new Loud() instanceof Filter], [5, 1, 4, true]);
    assert.throws(() => filter.process('text'), /process: parameter block takes number\[\] \| a typed array/);
    assert.throws(() => filter.process.call({}, block), /receiver is not the module's own/);
    assert.throws(() => new (class extends Filter {})(1), /cannot extend/);
  });

  test('the host sets open properties, and replaces primitives by their like', () => {
    const [filter, clipped] = [new Filter(1), []];
    Object.assign(filter, { gain: 3, name: 'mine', onclip: (index) => clipped.push(index) });
    filter.process([0.1, 0.5]);
    assert.deepEqual([clipped, filter.name, 'process' in filter, 'other' in filter], [[1], 'mine', true, false]);
    for (const change of [{ gain: '3' }, { history: [] }, { other: 1 }]) {
      assert.throws(() => Object.assign(filter, change), TypeError);
    }
  });

  test('the methods of a plain object work on the copy', () => {
    const counter = exports.counter(2);
    assert.deepEqual([counter.next(), counter.next(), counter.count], [2, 4, 4]);
    memory.reset();
    assert.equal(memory.used, 0);
  });
});

test('arrays from the host are vectorized, however many parameters take them', () => {
  const source = `export function mix(to, a, b, c, d, e) {
    for (let i = 0; i < to.length; i++) to[i] = a[i] * b[i] + c[i] * d[i] - e[i] * 0.5;
  }`;
  assert.match(`${compile(source, '--wat')}`, /f64x2\.mul/);
});

test('jz/interop is at most 10 KB, minified and gzipped', async () => {
  const { outputFiles } = await build({
    entryPoints: ['jz/interop'],
    absWorkingDir: root,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const { length } = gzipSync(outputFiles[0].contents);
  assert.ok(length <= 10_000, `${length} bytes`);
  assert.doesNotMatch(outputFiles[0].text, /TextDecoder|\beval\b|new Function/);
});
