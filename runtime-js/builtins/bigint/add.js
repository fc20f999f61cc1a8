// Addition and subtraction of BigInts.

import { allocate, compareMagnitudes, digitAt, withSign } from './digits.js';

/**
 * Writes one digit of a sum, and returns the carry.
 * @param {bigint} result
 * @param {number} index
 * @param {number} a
 * @param {number} b
 * @param {number} carry
 */
function addDigits(result, index, a, b, carry) {
  'use inline';
  const partial = (a + b) >>> 0;
  const sum = (partial + carry) >>> 0;
  $setDigit(result, index, sum);
  return (partial < a ? 1 : 0) | (sum < partial ? 1 : 0);
}

/**
 * The sum of two magnitudes, the second moved up by `offset` digits.
 * @param {bigint} x
 * @param {bigint} y
 * @param {number} offset
 * @param {boolean} negative
 */
export function addMagnitudes(x, y, offset, negative) {
  'use shared';
  offset |= 0;
  const count = $max($digitCount(x), $digitCount(y) + offset) | 0;
  const result = allocate(count + 1);
  let carry = 0;
  let index = 0;
  for (; index < offset; index++) $setDigit(result, index, digitAt(x, index));
  // Where both have digits, nothing needs checking.
  for (const both = $min($digitCount(x), $digitCount(y) + offset) | 0; index < both; index++) {
    carry = addDigits(result, index, $digit(x, index), $digit(y, (index - offset) | 0), carry);
  }
  for (; index < count; index++) {
    carry = addDigits(result, index, digitAt(x, index), digitAt(y, (index - offset) | 0), carry);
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
    const a = $digit(larger, index);
    const b = digitAt(smaller, index);
    const partial = (a - b) >>> 0;
    $setDigit(result, index, (partial - borrow) >>> 0);
    borrow = (a < b ? 1 : 0) | (partial < borrow ? 1 : 0);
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
