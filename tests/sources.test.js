// Resolution, TypeScript, early errors and the limits.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, load, refusal } from './support.js';

test('packages resolve as in Node', () => {
  const { exports } = load({
    'main.mjs': `import both from 'both'; import { old } from 'old'; import data from './data.json' with { type: 'json' };
      import { sub } from 'both/sub'; import { own } from '#own';
      export const f = () => [both, old, sub, own, data.n, Object.keys(data)].join();`,
    'package.json': '{"imports":{"#own":"./own.mjs"}}',
    'own.mjs': 'export const own = "own";',
    'data.json': '\ufeff{"n": -1e3, "__proto__": {}}',
    'node_modules/both/package.json': '{"exports":{".":{"import":"./a.mjs","require":"./b.js"},"./sub":"./c.mjs"}}',
    'node_modules/both/a.mjs': 'export default "import";',
    'node_modules/both/b.js': 'module.exports = "require";',
    'node_modules/both/c.mjs': 'export const sub = "sub";',
    'node_modules/old/package.json': '{"main":"lib"}',
    'node_modules/old/lib/index.js': 'try { require("fs"); } catch { exports.old = require("both"); }',
  });
  assert.equal(exports.f(), 'import,require,sub,own,-1000,n,__proto__');
});

test('a CommonJS entry exports what it assigns to its exports', () => {
  assert.equal(load('exports.twice = function (x) { return x * 2; };').exports.twice(4), 8);
  assert.equal(load('const half = (x) => x / 2; module.exports = { half };').exports.half(4), 2);
  assert.equal(load('module.exports = (x) => -x;').exports.default(4), -4);
});

test('a missing import shows its importer', () => {
  const stderr = refusal({ 'a.js': 'import "./b.js";', 'b.js': '\nimport x from "nowhere";' });
  assert.match(stderr, /error\[module-not-found\]: cannot import 'nowhere'[^]*b\.js:2:15/);
  assert.match(refusal('import fs from "node:fs";'), /Node's own modules/);
  assert.match(refusal({ 'a.mjs': 'import "./b.json";', 'b.json': '{\n  a: 1 }' }), /invalid JSON[^]*b\.json:2:3/);
  assert.match(refusal({ 'a.js': 'export {};', 'package.json': '{"type":"commonjs"}' }), /error\[syntax\]/);
});

test('TypeScript', () => {
  const { exports } = load({
    'main.ts': `import { Point, type Pair } from './point.js';
      enum Color { Red = 1, Green, Blue = Green * 2 }
      namespace Units { export const scale = 10; }
      export function f(pair: Pair, text: string): string {
        return [new Point(pair[0], pair[1]).sum(), Color.Blue, Color[2], Units.scale, (text as any as number) + 1].join();
      }`,
    'point.ts': `export type Pair = [number, number];
      export class Point { constructor(private x: number, readonly y: number) {} sum(): number { return this.x + this.y; } }`,
  });
  assert.equal(exports.f([1, 2], '5'), '3,4,Green,10,51');
});

test('early errors', () => {
  const modules = [
    'let a; var a;',
    '{ function f() {} function f() {} }',
    'try {} catch (e) { let e; }',
    'function f(a) { let a; }',
    '(a, a) => 0',
    'function f(a = 1) { "use strict" }',
    'class A { m() { this.#x } }',
    'class A { #x; #x }',
    'class A { constructor() { super() } }',
    'class A { x = arguments }',
    'function f() { super.x }',
    'new.target',
    'a: a: ;',
    'a: { continue a }',
    'while (0) a: function f() {}',
    '({ a = 1 })',
    '({ __proto__: 1, __proto__: 2 })',
    'a?.b = 1',
    '/(/',
    '/a/gg',
    '/\\p{Nope}/u',
    '`\\8`',
    '"\\01"',
    'export { nothing }',
    'export let a; export { a }',
    'import()',
    'var \\u0069f',
    'for (a; b\n) ;',
    'async function f(a = await 1) {}',
    'function* g(a = yield) {}',
  ];
  for (const source of modules) assert.match(refusal({ 'a.mjs': source }), /^error\[syntax\]/, source);
});

test('what only sloppy code allows', () => {
  compile(
    'if (1) function f() {} { function g() {} function g() {} } var let, yield = 010; a: function h(b, b) {}',
    '--script',
  );
});

test('deep nesting and long chains compile', () => {
  const nested = `export const f = (x) => ${'('.repeat(1000)}x${' * 1)'.repeat(1000)};`;
  const blocks = `export function g(x) { ${'if (x > 0) {'.repeat(1000)} x--; ${'}'.repeat(1000)} return x; }`;
  const sum = `export const h = (x) => x${' + 1'.repeat(10_000)};`;
  const cases = Array.from({ length: 10_000 }, (_, index) => `if (x === ${index}) return ${index * 2};`);
  const { exports } = load(
    [nested, blocks, sum, `export function k(x) { ${cases.join(' else ')} return -1; }`].join('\n'),
  );
  assert.deepEqual([exports.f(3), exports.g(3), exports.h(3), exports.k(9999)], [3, 2, 10_003, 19_998]);
});

test('nesting past the limit is refused', () => {
  const N = 100_000;
  const sources = [
    `${'('.repeat(N)}1${')'.repeat(N)}`,
    '['.repeat(50 * N),
    '{'.repeat(N),
    `1${'+1'.repeat(10 * N)}`,
    `1${'+1'.repeat(N / 4)}`,
    `${'!'.repeat(10 * N)}1`,
    `${'a=>'.repeat(N)}1`,
    `${'if(a)'.repeat(N)};`,
    `${'if(a)b,c;else '.repeat(N)};`,
    `a${'.b'.repeat(10 * N)}`,
    `f${'(a,b)'.repeat(10 * N)}`,
    '`${'.repeat(N),
    `${'a?b:\n'.repeat(N)}c`,
    `${'new '.repeat(10 * N)}A`,
  ];
  for (const source of sources) assert.match(refusal(source), /^error\[too-deep\]/, source.slice(0, 20));
});

test('long flat code is not mistaken for deep code', () => {
  const lines = `let x = 0\n${'x = /[({]/.test("((") // ((\n'.repeat(20_000)}const list = [${'-1,'.repeat(100_000)}]\n`;
  compile(`function unused() {\n${lines}}`, '--emit-ir', 'generic');
});
