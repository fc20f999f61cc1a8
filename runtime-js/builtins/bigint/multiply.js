// Multiplication and powers of BigInts.

import { throwRangeError } from '../objects/errors.js';
import { addMagnitudes, subtractMagnitudes } from './add.js';
import { shiftLeftBy } from './bits.js';
import { allocate, bitLength, digitAt, MAX_BITS, sliceDigits, throwTooLarge } from './digits.js';

/** The digits in the shorter factor from which Karatsuba's method is faster. */
const KARATSUBA_DIGITS = 64;

/**
 * The magnitude of `x` times one digit.
 * @param {bigint} x
 * @param {number} factor
 * @param {boolean} negative
 */
function multiplyByDigit(x, factor, negative) {
  'use inline';
  const count = $digitCount(x);
  const result = allocate(count + 1);
  let carry = 0;
  for (let index = 0; index < count; index++) {
    const digit = $digit(x, index);
    const low = ($imul(digit, factor) + carry) >>> 0;
    $setDigit(result, index, low);
    carry = ($mulHigh(digit, factor) + (low < carry ? 1 : 0)) >>> 0;
  }
  $setDigit(result, count, carry);
  return $finishBigInt(result, negative);
}

/**
 * Works column by column, so that each digit of the result is written once.
 * @param {bigint} x
 * @param {bigint} y
 * @param {boolean} negative
 */
function multiplyByColumns(x, y, negative) {
  'use inline';
  const xCount = $digitCount(x);
  const yCount = $digitCount(y);
  const count = (xCount + yCount) | 0;
  const result = allocate(count);
  let low = 0;
  let middle = 0;
  for (let column = 0; column < count; column++) {
    let high = 0;
    const end = column < yCount ? column + 1 : yCount;
    for (let index = column < xCount ? 0 : column - xCount + 1; index < end; index++) {
      const a = $digit(x, column - index);
      const b = $digit(y, index);
      const lower = $imul(a, b) >>> 0;
      low = (low + lower) >>> 0;
      const upper = ($mulHigh(a, b) + (low < lower ? 1 : 0)) >>> 0;
      middle = (middle + upper) >>> 0;
      high = (high + (middle < upper ? 1 : 0)) >>> 0;
    }
    $setDigit(result, column, low);
    low = middle;
    middle = high;
  }
  return $finishBigInt(result, negative);
}

/**
 * @param {bigint} x No shorter than `y`.
 * @param {bigint} y
 * @param {boolean} negative
 */
function multiplyByHalves(x, y, negative) {
  'use shared';
  const half = ($digitCount(x) + 1) >> 1;
  const x0 = sliceDigits(x, 0, half, false);
  const x1 = sliceDigits(x, half, 2 * half, false);
  if ($digitCount(y) <= half) return addMagnitudes(bigMultiply(x0, y), bigMultiply(x1, y), half, negative);
  const y0 = sliceDigits(y, 0, half, false);
  const y1 = sliceDigits(y, half, 2 * half, false);
  const low = bigMultiply(x0, y0);
  const high = bigMultiply(x1, y1);
  const all = bigMultiply(addMagnitudes(x0, x1, 0, false), addMagnitudes(y0, y1, 0, false));
  const middle = subtractMagnitudes(all, addMagnitudes(low, high, 0, false), false);
  return addMagnitudes(low, addMagnitudes(middle, high, half, false), half, negative);
}

/**
 * @param {bigint} left
 * @param {bigint} right
 * @returns {bigint}
 */
export function bigMultiply(left, right) {
  'use shared';
  const negative = $isNegative(left) !== $isNegative(right);
  const isOrdered = $digitCount(left) >= $digitCount(right);
  const x = isOrdered ? left : right;
  const y = isOrdered ? right : left;
  if ($digitCount(y) <= 1) return multiplyByDigit(x, digitAt(y, 0), negative);
  if ($digitCount(y) < KARATSUBA_DIGITS) return multiplyByColumns(x, y, negative);
  if (bitLength(x) + bitLength(y) > MAX_BITS + 1) throwTooLarge();
  return multiplyByHalves(x, y, negative);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigPower(x, y) {
  'use shared';
  if ($isNegative(y)) throwRangeError('Exponent must be non-negative');
  if ($digitCount(y) === 0) return 1n;
  const exponent = $digit(y, 0);
  const bits = bitLength(x);
  if (bits <= 1) return bits === 0 || exponent & 1 ? x : 1n;
  if ($digitCount(y) > 1 || (bits - 1) * exponent >= MAX_BITS) throwTooLarge();
  if (x === 2n) return shiftLeftBy(1n, exponent);
  let result = x;
  for (let bit = 30 - $clz32(exponent); bit >= 0; bit--) {
    result = bigMultiply(result, result);
    if ((exponent >>> bit) & 1) result = bigMultiply(result, x);
  }
  return result;
}
