// Multiplication and powers of BigInts.

import { throwRangeError } from '../objects/errors.js';
import { addMagnitudes } from './add.js';
import { shiftLeftBy } from './bits.js';
import { allocate, bitLength, copyMagnitude, MAX_BITS, sliceDigits, throwTooLarge } from './digits.js';

/** The digits in the shorter factor from which Karatsuba's method is faster. */
const KARATSUBA_DIGITS = 40;

/**
 * @param {bigint} result Unfinished, and zero.
 * @param {bigint} x No shorter than `y`.
 * @param {bigint} y
 */
function multiplyByHalves(result, x, y) {
  'use shared';
  const half = ($digitCount(x) + 1) >> 1;
  const x0 = sliceDigits(x, 0, half, false);
  const x1 = sliceDigits(x, half, 2 * half, false);
  if ($digitCount(y) <= half) {
    copyMagnitude(result, 0, bigMultiply(x0, y));
    $addDigits(result, half, bigMultiply(x1, y));
    return;
  }
  const y0 = sliceDigits(y, 0, half, false);
  const y1 = sliceDigits(y, half, 2 * half, false);
  const low = bigMultiply(x0, y0);
  const high = bigMultiply(x1, y1);
  copyMagnitude(result, 0, low);
  copyMagnitude(result, 2 * half, high);
  // The middle term is added whole before its excess is taken off, which the spare digit has room for.
  $addDigits(result, half, bigMultiply(addMagnitudes(x0, x1, 0, false), addMagnitudes(y0, y1, 0, false)));
  $subtractDigits(result, half, low, 1);
  $subtractDigits(result, half, high, 1);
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
  const isLong = $digitCount(y) >= KARATSUBA_DIGITS;
  if (isLong && bitLength(x) + bitLength(y) > MAX_BITS + 1) throwTooLarge();
  const result = allocate(($digitCount(x) + $digitCount(y) + 1) | 0);
  if (isLong) multiplyByHalves(result, x, y);
  else $multiplyDigits(result, x, y);
  return $finishBigInt(result, negative);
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
