// BigInts in machine words. `compiler/opt/src/bigints` puts calls of these functions in place of the operations.
//
// A value is passed as its lowest 64 bits in two's complement, and a *high* part. That is 0 or -1 if the value is
// `high * 2^64 + word`, which makes it *narrow*, and anything else if it is not. A function for the high part of a
// result takes the result's word first.

import { allocate } from './allocator.js';
import { BIGINT, DETAIL, DIGITS, DIGIT_BYTES, DIGIT_COUNT, HEADER, KIND_SHIFT, LAYOUT } from './cells.js';
import { createBigInt, finishBigInt } from './primitives.js';

const TOO_WIDE = 1;
const TWO_TO_32 = 4294967296;
const TWO_TO_63 = 9223372036854775808;

/** Negates the word if `high` is -1. @param {i64} word @param {i32} high @returns {i64} */
function withSignOf(word, high) {
  'use inline';
  return (word ^ $i64_extend_i32_s(high)) - $i64_extend_i32_s(high);
}

/** @param {i64} word @returns {i32} The high part of a word that is signed. */
function signOf(word) {
  'use inline';
  return $i32_wrap_i64(word >> 63n);
}

/** @param {i64} word @param {i32} high @returns {u32} How many of the top bits only repeat the sign. */
function spareBits(word, high) {
  'use inline';
  return $i32_wrap_i64($i64_clz(word ^ $i64_extend_i32_s(high)));
}

/** Digits come in pairs, and one past the count is 0. @param {ref} value @returns {i64} */
export function bigWord(value) {
  'use quiet';
  'use inline';
  const magnitude = $loadU64(value, DIGITS);
  return withSignOf($loadU32(value, DIGIT_COUNT) === 0 ? 0n : magnitude, 0 - $loadU8(value, DETAIL));
}

/** What is not a BigInt is not narrow. @param {ref} value @returns {i32} */
export function bigHigh(value) {
  'use quiet';
  'use inline';
  const sign = 0 - $loadU8(value, DETAIL);
  return $i32_and(value.$Kind === BIGINT, $loadU32(value, DIGIT_COUNT) <= 2) ? sign : TOO_WIDE;
}

/** @param {i64} word @param {i32} high @returns {ref} */
function fromWord(word, high) {
  'use quiet';
  const magnitude = withSignOf(word, high);
  if (high !== 0 && word === 0n) return leastNarrow();
  const value = allocate(DIGITS - HEADER + 8);
  $storeU32(value, LAYOUT, 0);
  $storeU32(value, DETAIL, (BIGINT << KIND_SHIFT) - high);
  $storeU32(value, DIGIT_BYTES, 8);
  $storeU32(value, DIGIT_COUNT, (95 - $i32_wrap_i64($i64_clz(magnitude))) >>> 5);
  $storeU64(value, DIGITS - 8, 0n);
  $storeU64(value, DIGITS, magnitude);
  return $ref_at(value);
}

/** @returns {ref} -2^64, which has three digits. */
function leastNarrow() {
  'use cold';
  const value = createBigInt(3);
  $storeU32(value, DIGITS + 8, 1);
  return finishBigInt(value, true);
}

/** @param {i64} word @param {i32} high @param {ref} cell Undefined if none has been made. @returns {ref} */
export function toCell(word, high, cell) {
  'use quiet';
  'use inline';
  return cell === undefined && isNarrow(word, high) ? fromWord(word, high) : cell;
}

/** @param {i64} _word @param {i32} high @returns {boolean} */
export function isNarrow(_word, high) {
  'use inline';
  return high + 1 <= 1;
}

/** @param {i64} _x @param {i32} xHigh @param {i64} _y @param {i32} yHigh @returns {boolean} */
export function areNarrow(_x, xHigh, _y, yHigh) {
  'use inline';
  return ((xHigh + 1) | (yHigh + 1)) <= 1;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function sumWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x + y;
}

/** @param {i64} word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function sumHigh(word, x, xHigh, y, yHigh) {
  'use inline';
  const high = xHigh + yHigh + $i64_lt_u(word, x);
  return areNarrow(x, xHigh, y, yHigh) ? high : TOO_WIDE;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function differenceWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x - y;
}

/** @param {i64} _word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function differenceHigh(_word, x, xHigh, y, yHigh) {
  'use inline';
  const high = xHigh - yHigh - $i64_lt_u(x, y);
  return areNarrow(x, xHigh, y, yHigh) ? high : TOO_WIDE;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function productWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x * y;
}

/** @param {i64} word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function productHigh(word, x, xHigh, y, yHigh) {
  'use inline';
  // Two negative powers of two need one bit more.
  const fits = spareBits(x, xHigh) + spareBits(y, yHigh) + (xHigh & yHigh) + 1 > 64;
  const high = word === 0n ? 0 : xHigh ^ yHigh;
  return $i32_and(areNarrow(x, xHigh, y, yHigh), fits) ? high : TOO_WIDE;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function andWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x & y;
}

/** @param {i64} _word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function andHigh(_word, x, xHigh, y, yHigh) {
  'use inline';
  const high = areNarrow(x, xHigh, y, yHigh) ? -1 : TOO_WIDE;
  return xHigh === 0 || yHigh === 0 ? 0 : high;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function orWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x | y;
}

/** @param {i64} _word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function orHigh(_word, x, xHigh, y, yHigh) {
  'use inline';
  return areNarrow(x, xHigh, y, yHigh) ? xHigh | yHigh : TOO_WIDE;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function xorWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x ^ y;
}

/** @param {i64} _word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function xorHigh(_word, x, xHigh, y, yHigh) {
  'use inline';
  return areNarrow(x, xHigh, y, yHigh) ? xHigh ^ yHigh : TOO_WIDE;
}

/** @param {i64} _x @param {i32} _xHigh @param {i64} y @param {i32} yHigh @returns {boolean} */
export function canShiftLeft(_x, _xHigh, y, yHigh) {
  'use inline';
  return yHigh === 0 && y < 64n;
}

/** @param {i64} x @param {i32} _xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function leftShiftWord(x, _xHigh, y, _yHigh) {
  'use inline';
  return x << y;
}

/** @param {i64} _word @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} _yHigh @returns {i32} */
export function leftShiftHigh(_word, x, xHigh, y, _yHigh) {
  'use inline';
  return $i32_wrap_i64(y) <= spareBits(x, xHigh) ? xHigh : TOO_WIDE;
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {boolean} */
export function canShiftRight(x, xHigh, y, yHigh) {
  'use inline';
  return isNarrow(x, xHigh) && canShiftLeft(x, xHigh, y, yHigh);
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} _yHigh @returns {i64} */
export function rightShiftWord(x, xHigh, y, _yHigh) {
  'use inline';
  return $i64_shr_u(x ^ $i64_extend_i32_s(xHigh), y) ^ $i64_extend_i32_s(xHigh);
}

/** @param {i64} _word @param {i64} _x @param {i32} xHigh @param {i64} _y @param {i32} _yHigh @returns {i32} */
export function rightShiftHigh(_word, _x, xHigh, _y, _yHigh) {
  'use inline';
  return xHigh;
}

/**
 * The magnitude of -2^64 is no word.
 * @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {boolean}
 */
export function canDivide(x, xHigh, y, yHigh) {
  'use inline';
  return areNarrow(x, xHigh, y, yHigh) && y !== 0n && (xHigh === 0 || x !== 0n);
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i64} */
export function quotientWord(x, xHigh, y, yHigh) {
  'use inline';
  return withSignOf(withSignOf(x, xHigh) / withSignOf(y, yHigh), xHigh ^ yHigh);
}

/** @param {i64} word @param {i64} _x @param {i32} xHigh @param {i64} _y @param {i32} yHigh @returns {i32} */
export function quotientHigh(word, _x, xHigh, _y, yHigh) {
  'use inline';
  return word === 0n ? 0 : xHigh ^ yHigh;
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i64} */
export function remainderWord(x, xHigh, y, yHigh) {
  'use inline';
  return withSignOf(withSignOf(x, xHigh) % withSignOf(y, yHigh), xHigh);
}

/** @param {i64} word @param {i64} _x @param {i32} xHigh @param {i64} _y @param {i32} _yHigh @returns {i32} */
export function remainderHigh(word, _x, xHigh, _y, _yHigh) {
  'use inline';
  return word === 0n ? 0 : xHigh;
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {i32} */
export function compareWords(x, xHigh, y, yHigh) {
  'use inline';
  return xHigh === yHigh ? $i64_lt_u(y, x) - $i64_lt_u(x, y) : xHigh - yHigh;
}

/** @param {i64} x @param {i32} xHigh @param {i64} y @param {i32} yHigh @returns {boolean} */
export function areEqualWords(x, xHigh, y, yHigh) {
  'use inline';
  return $i32_and(x === y, xHigh === yHigh);
}

/** @param {f64} x @returns {boolean} */
export function isLongInteger(x) {
  'use inline';
  return $f64_convert_i64_s(numberWord(x)) === x && x < TWO_TO_63;
}

/** @param {f64} x @returns {i64} */
export function numberWord(x) {
  'use inline';
  return $i64_trunc_sat_f64_s(x);
}

/** @param {i64} word @param {f64} _x @returns {i32} */
export function numberHigh(word, _x) {
  'use inline';
  return signOf(word);
}

/** @param {i32} x @returns {i64} */
export function int32Word(x) {
  'use inline';
  return $i64_extend_i32_s(x);
}

/** @param {i64} _word @param {i32} x @returns {i32} */
export function int32High(_word, x) {
  'use inline';
  return x >> 31;
}

/** Only the last sum rounds. @param {i64} x @param {i32} xHigh @returns {f64} */
export function wordToNumber(x, xHigh) {
  'use inline';
  const upper = $f64_convert_i32_s(xHigh) * TWO_TO_32 + $f64_convert_i32_u(halfOfWord(x, xHigh, 1));
  return upper * TWO_TO_32 + $f64_convert_i32_u($i32_wrap_i64(x));
}

/** @param {i64} x @param {i32} _xHigh @param {u32} index @returns {i32} */
export function halfOfWord(x, _xHigh, index) {
  'use inline';
  return $i32_wrap_i64($i64_shr_u(x, $i64_extend_i32_u(index << 5)));
}

/** @param {i64} x @param {i32} _xHigh @param {u32} bits @param {boolean} isSigned @returns {i64} */
export function wrappedWord(x, _xHigh, bits, isSigned) {
  'use inline';
  const unused = $i64_extend_i32_u(64 - bits);
  return isSigned ? (x << unused) >> unused : x & $i64_shr_u(0xffffffffffffffffn, unused);
}

/** @param {i64} word @param {i64} _x @param {i32} _xHigh @param {u32} _bits @param {boolean} isSigned @returns {i32} */
export function wrappedHigh(word, _x, _xHigh, _bits, isSigned) {
  'use inline';
  return isSigned ? signOf(word) : 0;
}

/** @param {u32} lower @param {u32} upper @param {boolean} _isSigned @returns {i64} */
export function joinedWord(lower, upper, _isSigned) {
  'use inline';
  return $i64_extend_i32_u(lower) | ($i64_extend_i32_u(upper) << 32n);
}

/** @param {i64} _word @param {u32} _lower @param {u32} upper @param {boolean} isSigned @returns {i32} */
export function joinedHigh(_word, _lower, upper, isSigned) {
  'use inline';
  return isSigned ? upper >> 31 : 0;
}

// The intrinsics.

/** @param {ref} value @param {u32} bits @param {boolean} isSigned @returns {ref} */
export function wrapBigInt(value, bits, isSigned) {
  'use quiet';
  const word = wrappedWord(bigWord(value), 0, bits, isSigned);
  return fromWord(word, wrappedHigh(word, word, 0, bits, isSigned));
}

/** @param {u32} lower @param {u32} upper @param {boolean} isSigned @returns {ref} */
export function joinBigInt(lower, upper, isSigned) {
  'use quiet';
  const word = joinedWord(lower, upper, isSigned);
  return fromWord(word, joinedHigh(word, lower, upper, isSigned));
}

/** @param {ref} value @param {u32} index @returns {i32} */
export function bigIntHalf(value, index) {
  'use quiet';
  return halfOfWord(bigWord(value), 0, index);
}
