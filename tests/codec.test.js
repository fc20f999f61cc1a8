import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './support.js';

const VIEWS = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const EDGES = [undefined, null, true, false, 0, -0, NaN, -Infinity, 5e-324, 2 ** 53, 0n, -1n, '', '\0', '\ud800', Symbol.iterator];

let state = 1;
const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
const several = (most, make) => Array.from({ length: below(most + 1) }, make);
const number = () => (below(2 ** 30) - 2 ** 29) * 2 ** (below(120) - 60);

function value(depth) {
  const inner = () => value(depth - 1);
  const leaves = [
    () => EDGES[below(EDGES.length)],
    number,
    () => String.fromCharCode(...several(40, () => below(below(3) ? 128 : 65536))),
    () => several(5, () => below(2 ** 30)).reduce((sum, part) => (sum << 30n) + BigInt(part), 0n) * (below(3) ? 1n : -1n),
    () => new Date(below(2 ** 30) * 1000),
    () => VIEWS[below(VIEWS.length)].from(several(40, number)),
    () => several(40, number),
  ];
  const containers = [
    () => several(5, inner),
    () => new Set(several(5, inner)),
    () => new Map(several(5, (_, index) => [`${index}`, inner()])),
    () => Object.fromEntries(several(5, (_, index) => [`k${index}`, inner()])),
  ];
  const choices = depth > 0 && below(3) ? containers : leaves;
  return choices[below(choices.length)]();
}

test('values survive the way in and the way out', () => {
  // What is only passed back is the caller's own again, so the module makes its own copy.
  const { exports } = load(`/** @param {any} value */
    export function copy(value) {
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value)) return value.map(copy);
      if (ArrayBuffer.isView(value)) return value.slice();
      if (value instanceof Date) return new Date(value.getTime());
      if (value instanceof Set) return new Set([...value].map(copy));
      if (value instanceof Map) return new Map([...value].map(copy));
      return Object.fromEntries(Object.entries(value).map(copy));
    }`, '-O0');
  for (let count = 0; count < 1000; count++) {
    const original = value(3);
    const copied = exports.copy(original);
    assert.deepEqual(copied, original);
    if (typeof original === 'object' && original !== null) assert.notEqual(copied, original);
  }
});
