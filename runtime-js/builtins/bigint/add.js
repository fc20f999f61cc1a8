// Addition and subtraction of BigInts.

import { allocate, compareMagnitudes, digitAt, withSign } from './digits.js';

/**
 * The sum of two magnitudes, the second moved up by `offset` digits.
 * @param {bigint} x
 * @param {bigint} y
 * @param {number} offset
 * @param {boolean} negative
 */
export function addMagnitudes(x, y, offset, negative) {
  'use shared';
  const count = $max($digitCount(x), $digitCount(y) + offset) | 0;
  const result = allocate(count + 1);
  let carry = 0;
  for (let index = 0; index < count; index++) {
    const a = digitAt(x, index) | 0;
    const b = digitAt(y, (index - offset) | 0) | 0;
    const sum = (a + b + carry) | 0;
    $setDigit(result, index, sum >>> 0);
    carry = ((a & b) | ((a | b) & ~sum)) >>> 31;
  }
  $setDigit(result, count, carry);
  return $finishBigInt(result, negative);
}

/**
 * @param {bigint} larger
 * @param {bigint} smaller
 * @param {boolean} negative
 */
export function subtractMagnitudes(larger, smaller, negative) {
  'use shared';
  const count = $digitCount(larger);
  const result = $createBigInt(count);
  let borrow = 0;
  for (let index = 0; index < count; index++) {
    const a = $digit(larger, index) | 0;
    const b = digitAt(smaller, index) | 0;
    const difference = (a - b - borrow) | 0;
    $setDigit(result, index, difference >>> 0);
    borrow = ((~a & b) | ((~a | b) & difference)) >>> 31;
  }
  return $finishBigInt(result, negative);
}

/**
 * `x` plus the magnitude of `y` with the given sign.
 * @param {bigint} x
 * @param {bigint} y
 * @param {boolean} negative
 */
function addSigned(x, y, negative) {
  'use shared';
  if ($isNegative(x) === negative) return addMagnitudes(x, y, 0, negative);
  return compareMagnitudes(x, y) >= 0 ? subtractMagnitudes(x, y, !negative) : subtractMagnitudes(y, x, negative);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigAdd(x, y) {
  return addSigned(x, y, $isNegative(y));
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigSubtract(x, y) {
  return addSigned(x, y, !$isNegative(y));
}

/** @param {bigint} x */
export function bigNegate(x) {
  return withSign(x, !$isNegative(x));
}

/** @param {bigint} x */
export function bigNot(x) {
  return bigSubtract(-1n, x);
}
