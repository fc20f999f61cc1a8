// Addition and subtraction of BigInts.

import { allocate, compareMagnitudes, copyMagnitude } from './digits.js';

/**
 * The sum of two magnitudes, the second moved up by `offset` digits.
 * @param {bigint} x
 * @param {bigint} y
 * @param {number} offset
 * @param {boolean} negative
 */
export function addMagnitudes(x, y, offset, negative) {
  'use shared';
  const result = allocate(($max($digitCount(x), $digitCount(y) + offset) + 1) | 0);
  copyMagnitude(result, 0, x);
  $addDigits(result, offset, y);
  return $finishBigInt(result, negative);
}

/**
 * @param {bigint} larger
 * @param {bigint} smaller
 * @param {boolean} negative
 */
export function subtractMagnitudes(larger, smaller, negative) {
  'use shared';
  const result = $createBigInt($digitCount(larger));
  copyMagnitude(result, 0, larger);
  $subtractDigits(result, 0, smaller, 1);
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
  'use shared';
  return addSigned(x, y, $isNegative(y));
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigSubtract(x, y) {
  'use shared';
  return addSigned(x, y, !$isNegative(y));
}

/** @param {bigint} x */
export function bigNegate(x) {
  return bigSubtract(0n, x);
}

/** @param {bigint} x */
export function bigNot(x) {
  return bigSubtract(-1n, x);
}
