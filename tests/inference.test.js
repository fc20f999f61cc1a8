// What inference keeps out of a module, and that it stays right where it loses track.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { instantiate } from 'jz/interop';
import { compile, load } from './support.js';

const LEVELS = ['-O0', '-O2', '-Os'];

function functionNames(source) {
  return [...`${compile(source, '--wat', '--names')}`.matchAll(/^ {2}\(func \$("[^"]*"|\S+)/gm)].map(
    (match) => match[1],
  );
}

/** Checks `main()` against this Node's answer. */
async function agrees(source) {
  const expected = (await import(`data:text/javascript,${encodeURIComponent(source)}`)).main();
  for (const level of LEVELS) assert.equal(load(source, level).exports.main(), expected, level);
}

test('an export with a proxy and computed keys leaves a typed loop as it was', () => {
  const kernel = `
    function scale(samples, gain) { for (let i = 0; i < samples.length; i++) samples[i] = samples[i] * gain + i; }
    export function run(n) {
      const samples = new Float64Array(n);
      for (let pass = 0; pass < n; pass++) scale(samples, pass / 7);
      for (let pass = 0; pass < n; pass++) scale(samples, pass / 9);
      return samples[1];
    }`;
  const dynamic = `
    export function other(n) {
      const counts = new Proxy({}, { get: (target, key) => target[key] ?? 0 });
      for (let i = 0; i < n; i++) counts['key' + (i % 3)] += 1;
      return +counts['key' + (n % 3)];
    }`;
  // The instructions of each innermost vector loop, without the indices that depend on the rest of the module.
  const loops = (source) =>
    `${compile(source, '--wat')}`
      .split(/^ *loop\b.*$/m)
      .map((text) => text.split(/^ *end$/m)[0])
      .filter((text) => text.includes('f64x2.mul'))
      .map((text) => text.replace(/^ +| \(;@\d+;\)|\(@metadata.*/gm, ''));
  assert.notEqual(loops(kernel).length, 0);
  assert.deepEqual(loops(kernel + dynamic), loops(kernel));
});

test('pushing and mapping numbers ships no code for strings, regexes or printing', () => {
  const names = functionNames(`
    export function run(n) {
      const values = [];
      for (let i = 0; i < n; i++) values.push(i / 3);
      return values.map((value) => value * 2)[n >> 1] + 0;
    }`);
  assert.ok(names.includes('growStorage'), `${names}`);
  assert.deepEqual(
    names.filter((name) => /string|regexp|print|digit/i.test(name)),
    [],
  );
});

test('generic paths have names to search for', () => {
  const generic = (source) => functionNames(source).filter((name) => /^__(dyn_get|ext_call)$/.test(name));
  assert.deepEqual(generic('export const f = (x) => ({ x: x * 2 }).x'), []);
  assert.deepEqual(generic('export const f = (x) => ({ [x * 2]: 1 })[x] + 0'), ['__dyn_get']);
  assert.match(`${compile('export const f = (callback) => callback()', '--wat')}`, /call \$__ext_call\b/);
});

test('a method that nothing calls is not shipped', () => {
  const source = (call) => `
    class Shape {
      constructor(size) { this.size = size; }
      area() { return this.size * this.size; }
      label() { return 'a shape nobody names'; }
    }
    export const run = (n) => new Shape(n * 1).${call};`;
  assert.ok(compile(source('label()')).includes('nobody names'));
  assert.ok(!compile(source('area()')).includes('nobody names'));
});

test('a property that a constructor assigns late can still be missed', () =>
  agrees(`
    const seen = [];
    const look = (object) => seen.push(object.late);
    function Early(flag) { look(this); if (flag) return; this.late = 1; }
    function Trapped() { look(this); this.late = 2; }
    Object.defineProperty(Trapped.prototype, 'late', { set() {}, get: () => 'inherited' });
    function Removed() { look(this); this.late = 3; drop(this); }
    const drop = (object) => delete object.late;
    export function main() {
      for (let i = 0; i < 2; i++) [new Early(i), new Trapped(), new Removed()].forEach(look);
      return seen.map(String).join();
    }`));

test('keys keep their order whichever way a constructor adds them', () =>
  agrees(`
    function Pair(i) {
      if (i % 3 === 0) this.extra = i;
      if (i % 2) { this.a = 1; this.b = 2; } else { this.b = 2; this.a = 1; }
    }
    export function main() {
      let text = '';
      for (let i = 0; i < 6; i++) text += Object.keys(new Pair(i)) + ';';
      return text;
    }`));

test('values that can be very many things convert and call as they should', () => {
  const many = (make) => Array.from({ length: 60 }, (_, i) => make(i)).join();
  return agrees(`
    export function main() {
      const values = [undefined, null, true, '7', ${many((i) => `{ p${i}: ${i}, valueOf() { return this.p${i}; } }`)},
        ${many((i) => `[${i}]`)}, ${many((i) => `((n) => () => n)(${i})`)}, ${many(() => 'new Date(5)')}];
      return values.map((value) => (typeof value === 'function' ? value() : +value)).join();
    }`);
});

test('where any value can be anything, properties are read and written as in Node', async () => {
  const source = new URL('collapsed/access.js', import.meta.url);
  const bytes = compile(readFileSync(source, 'utf8'), '--names');
  assert.ok(bytes.includes('findInTable'), 'the program no longer defeats inference');
  assert.equal(instantiate(bytes).exports.main(0), (await import(source)).main(0));
});

test('a key that was listed from an object, or checked on it, does not lead into the library', async () => {
  const source = `
    const name = (n) => 'xconstructorx'.slice(n, n + 11);
    function total(value) {
      if (typeof value === 'number') return value;
      let sum = 0;
      for (const key of Object.keys(value)) sum += total(value[key]);
      for (const key in value) sum += total(value[key]);
      const keys = Object.keys(value);
      for (let i = 0; i < keys.length; i++) sum += total(value[keys[i]]);
      return sum;
    }
    export function main(n = 1) {
      const tree = Object.defineProperty({ list: [1, { deep: 2 }] }, name(n), { value: 4, enumerable: true });
      const key = name(n - 1);
      return total(tree) + (Object.hasOwn(tree, key) ? total(tree[key]) : 0);
    }`;
  await agrees(source);
  assert.ok(!functionNames(source).includes('findInTable'));
});

test('a listed key is looked up in the prototypes once it is deleted, or replaced in its list', () =>
  agrees(`
    export function main(n = 1) {
      const seen = [];
      const shrinking = { a: n, toString: 2 };
      for (const key of Object.keys(shrinking)) {
        delete shrinking.toString;
        seen.push(typeof shrinking[key]);
      }
      const fixed = { a: n };
      const keys = Object.keys(fixed);
      keys[n] = 'valueOf';
      for (let i = 0; i < keys.length; i++) seen.push(typeof fixed[keys[i]]);
      const few = Object.keys(fixed), heir = Object.create({ undefined: 'inherited', b: true });
      const none = Object.keys(heir);
      seen.push(fixed[few[n]], heir[none[n]]);
      for (const key in heir) seen.push(heir[key]);
      for (const key in 'ab') seen.push('ab'[key]);
      return seen.join();
    }`));

test('a computed key can still be an inherited name', () =>
  agrees(`
    export function main(n = 1) {
      const parts = ['', 'to', 'String', 'constr', 'uctor', 'a', 't', '$'];
      const found = [{}[parts[n] + parts[n + 1]], {}[parts[n + 2] + parts[n + 3]], [][parts[5][n - 1] + 'xt'[n]], {}['$' + parts[n]]];
      return found.map((value) => typeof value).join();
    }`));

test('initialization goes on at compile time after it draws a random number', () => {
  const source = `
    const seed = (Math.random() * 1e9) | 0 || 1;
    const roots = Array.from({ length: 8 }, (_, index) => Math.sqrt(index));
    export const getSeed = () => seed;
    export const root = (index) => +roots[index & 7];`;
  assert.doesNotMatch(`${compile(source, '--wat')}`, /f64\.sqrt/);
  const [one, other] = [load(source).exports, load(source).exports];
  assert.equal(one.root(2), Math.SQRT2);
  assert.equal(one.getSeed(), one.getSeed());
  assert.notEqual(one.getSeed(), other.getSeed());
});

test('work that the main module times is done between its readings of the clock', () => {
  const source = `
    const start = Date.now();
    const roots = Array.from({ length: 8 }, (_, index) => Math.sqrt(index));
    export const root = (index) => +roots[index & 7] + (Date.now() - start);`;
  assert.match(`${compile(source, '--wat')}`, /f64\.sqrt/);
});

test('fields that a helper defines by name keep their own types', () => {
  const names = functionNames(`
    const define = (object, key, value) => { object[key + ''] = value; };
    class Meter {
      constructor() { define(this, 'label', 'peak'); define(this, 'total', 0); }
    }
    export function run(n) {
      const meter = new Meter();
      for (let i = 0; i < n; i++) meter.total += i;
      return meter.total + meter.label.length;
    }`);
  assert.deepEqual(
    names.filter((name) => /concat|print|__dyn/i.test(name)),
    [],
  );
});

test('of many like closures, only those that are named ship', () => {
  const source = `
    const table = {};
    for (let i = 0; i < 500; i++) table['by' + i] = (x) => x * i;
    export const run = (x) => table.by3(+x) + table.by400(+x);`;
  assert.equal(load(source).exports.run(2), 806);
  assert.ok(compile(source).length < 200);
});

test('`instanceof` and `Array.isArray` keep objects out of the arithmetic beside them', () => {
  const names = functionNames(`
    class Vector { constructor(x) { this.x = x; } }
    const size = (it) => (it instanceof Vector ? it.x : Array.isArray(it) ? it.length : it);
    export function run(n) {
      let total = 0;
      for (let i = 0; i < n; i++) total += size(i % 3 ? i : i % 2 ? [i] : new Vector(i));
      return total;
    }`);
  assert.deepEqual(
    names.filter((name) => /concat|join|print|primitive/i.test(name)),
    [],
  );
});
