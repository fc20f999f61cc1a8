// What the built-ins leave in a module.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, load } from './support.js';

const watOf = (source, ...flags) => `${compile(source, '--wat', '--names', ...flags)}`;
const hasFunction = (wat, name) => new RegExp(`^ {2}\\(func \\$"?${name}\\b`, 'm').test(wat);

test('patterns that exist at start-up become code, and ship no parser', () => {
  const source = `
    const words = new RegExp(['(an|or)', '\\\\b'].join(''));
    export const run = (n) => +/^(\\d+?)(?:7|88)+$/.test(String(n | 0)) + +words.test('for' + (n | 0));`;
  const wat = watOf(source);
  assert.equal(wat.match(/^ {2}\(func .*interpret \(compiled\)/gm).length, 2);
  assert.ok(!hasFunction(wat, 'parsePattern') && !hasFunction(wat, 'compileNode'));
  assert.equal(load(source).exports.run(1887), 1);

  const small = watOf(source, '-Os');
  assert.doesNotMatch(small, /\(compiled\)/);
  assert.ok(!hasFunction(small, 'compileNode'));
});

test('a pattern built later is interpreted beside the compiled ones', () => {
  const source = `export const run = (n) => +/1\\d/.test(String(n | 0)) + 2 * +new RegExp('a{' + (n | 0) + '}').test('aaa');`;
  assert.ok(hasFunction(watOf(source), 'compileNode'));
  const { run } = load(source).exports;
  assert.deepEqual([run(3), run(12), run(4)], [2, 1, 0]);
});

test('truncated BigInt arithmetic needs no multiplication of digits', () => {
  const source = `
    export function run(n) {
      let hash = 0xcbf29ce484222325n;
      for (let i = 0; i < (n | 0); i++) hash = BigInt.asUintN(64, (hash ^ BigInt(i)) * 0x100000001b3n);
      return Number(hash & 0xffffffffn);
    }`;
  assert.ok(!hasFunction(watOf(source), 'multiplyDigits'));
  let hash = 0xcbf29ce484222325n;
  for (let i = 0n; i < 1000n; i++) hash = BigInt.asUintN(64, (hash ^ i) * 0x100000001b3n);
  assert.equal(load(source).exports.run(1000), Number(hash & 0xffffffffn));
});

test('scans use vectors only where they are allowed', () => {
  const source = `export const run = (n) => JSON.stringify('é€'.repeat(n | 0)).indexOf('"', 1);`;
  assert.match(watOf(source), /i8x16\.bitmask/);
  assert.doesNotMatch(watOf(source, '--no-simd'), /v128|i8x16|i16x8/);
});

test('indexing strings fits in a small memory', () => {
  const source = `
    export function run(n) {
      const text = 'aé€'.repeat(9), seen = [];
      for (let i = 0; i < n; i++) seen[i % 27] = text[i % 27];
      return +(seen.join('') === text);
    }`;
  assert.equal(load(source, '--max-memory', '4').exports.run(100000), 1);
});
