// The inputs of the cases. A case asks for one by naming a parameter after it. Each takes a size and a seed.

const SYLLABLES = ['an', 'be', 'cor', 'di', 'el', 'fa', 'gu', 'ho', 'Is', 'jo', 'ka', 'lum', 'Me', 'no', 'or', 'pi'];

/** @type {(index: number, seed: number) => number} */
function scramble(index, seed) {
  const bits = Math.imul(index + 1 + seed * 7919, 0x9e3779b1);
  return Math.imul(bits ^ (bits >>> 15), 0x85ebca6b) >>> 8;
}

/** @type {(index: number, seed: number) => string} */
function word(index, seed) {
  const bits = scramble(index, seed);
  return (
    SYLLABLES[bits & 15] + SYLLABLES[(bits >> 4) & 15] + SYLLABLES[(bits >> 8) & 15] + SYLLABLES[(bits >> 12) & 15]
  );
}

/** @typedef {(size: number, seed: number) => any} Fixture */

/** @type {Fixture} */
export const size = (size, seed) => size + seed;

/** Fractions between 0 and 1. @type {Fixture} */
export const numbers = (size, seed) => Array.from({ length: size }, (_, index) => scramble(index, seed) / 16777216);

/** @type {Fixture} */
export const integers = (size, seed) => Array.from({ length: size }, (_, index) => scramble(index, seed));

/** @type {Fixture} */
export const words = (size, seed) => Array.from({ length: size }, (_, index) => word(index, seed));

/** @type {Fixture} */
export const records = (size, seed) =>
  Array.from({ length: size }, (_, id) => ({ id, name: word(id, seed), score: scramble(id, seed) / 256 }));

/** @type {Fixture} */
export const pairs = (size, seed) => Array.from({ length: size }, (_, index) => [scramble(index, seed), index]);

/** @type {Fixture} */
export const floats = (size, seed) => new Float64Array(numbers(size, seed));

/** @type {Fixture} */
export const ints = (size, seed) => new Int32Array(integers(size, seed));

/** @type {Fixture} */
export const bytes = (size, seed) => new Uint8Array(integers(size, seed));

/** Words and spaces, `size` characters in all. @type {Fixture} */
export const text = (size, seed) => words(size, seed).join(' ').slice(0, size);

/** The same, with characters beyond Latin-1. @type {Fixture} */
export const wideText = (size, seed) => text(size, seed).replaceAll('a', 'α');

/** Integers, fractions, words and arrays. @type {Fixture} */
export const mixed = (size, seed) => integers(size, seed).map((x) => [x, x / 7, word(x, seed), [x]][x & 3]);

/** @type {Fixture} */
export const json = (size, seed) => JSON.stringify(records(size, seed));

/** @type {Fixture} */
export const map = (size, seed) => new Map(pairs(size, seed));

/** @type {Fixture} */
export const set = (size, seed) => new Set(integers(size, seed));

/** It shares half its members with `set`. @type {Fixture} */
export const otherSet = (size, seed) => new Set(integers(size + (size >> 1), seed).slice(size >> 1));

/** Of about `size` bits. @type {Fixture} */
export const big = (size, seed) => 7n ** BigInt(Math.ceil(size / 2.8) + seed);
