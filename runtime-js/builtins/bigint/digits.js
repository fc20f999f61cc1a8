// Making BigInts and reading their digits. A "magnitude" is a BigInt whose sign is ignored.

import { throwRangeError } from '../objects/errors.js';

export const BASE = 4294967296;
export const MAX_BITS = 1073741824;

/** @returns {never} */
export function throwTooLarge() {
  'use cold';
  return throwRangeError('Maximum BigInt size exceeded');
}

/** @param {number} digits */
export function allocate(digits) {
  'use inline';
  if (digits > MAX_BITS / 32 + 2) throwTooLarge();
  return $createBigInt(digits);
}

/** Up to this many digits, a loop is faster than the engine's `memory.copy`. */
const SHORT_COPY = 8;

/**
 * @param {bigint} result Unfinished.
 * @param {number} to
 * @param {bigint} x
 */
export function copyMagnitude(result, to, x) {
  'use inline';
  const count = $digitCount(x);
  if (count > SHORT_COPY) $copyDigits(result, to, x, 0, count);
  else for (let index = 0; index < count; index++) $setDigit(result, (to + index) | 0, $digit(x, index));
}

/**
 * @param {number} low Taken modulo 2^32, as is the other word.
 * @param {number} high
 * @param {boolean} negative
 */
export function fromWords(low, high, negative) {
  'use inline';
  const result = $createBigInt(2);
  $setDigit(result, 0, low >>> 0);
  $setDigit(result, 1, high >>> 0);
  return $finishBigInt(result, negative);
}

/**
 * @param {View} digits A Uint32Array.
 * @param {number} count
 * @param {boolean} negative
 */
export function fromScratch(digits, count, negative) {
  const result = $createBigInt(count);
  for (let index = 0; index < count; index++) $setDigit(result, index, $element(digits, index));
  return $finishBigInt(result, negative);
}

/**
 * A digit, or 0 at an index on either side of them.
 * @param {bigint} x
 * @param {number} index
 */
export function digitAt(x, index) {
  'use inline';
  return index >>> 0 < $digitCount(x) ? $digit(x, index) : 0;
}

/**
 * The 32 bits of the magnitude from a position on, which may be negative.
 * @param {bigint} x
 * @param {number} position
 */
export function wordAt(x, position) {
  'use inline';
  const index = position >> 5;
  // Two shifts, because one by 32 does nothing.
  return ((digitAt(x, index) >>> position) | ((digitAt(x, index + 1) << 1) << ~position)) >>> 0;
}

/**
 * Whether the magnitude has a bit set below the position.
 * @param {bigint} x
 * @param {number} position Not negative.
 */
export function hasBitsBelow(x, position) {
  const whole = position >> 5;
  for (let index = 0; index < whole && index < $digitCount(x); index++) if ($digit(x, index) !== 0) return true;
  return (digitAt(x, whole) & ~(-1 << position)) !== 0;
}

/** @param {bigint} x */
export function bitLength(x) {
  'use inline';
  const count = $digitCount(x);
  return count === 0 ? 0 : (count * 32 - $clz32($digit(x, count - 1))) | 0;
}

/**
 * The number that digits `start` to `end` of a magnitude make.
 * @param {bigint} x
 * @param {number} start
 * @param {number} end
 * @param {boolean} negative
 */
export function sliceDigits(x, start, end, negative) {
  'use shared';
  start |= 0;
  const count = $max($min(end, $digitCount(x)) - start, 0) | 0;
  const result = $createBigInt(count);
  if (count > 0) $copyDigits(result, 0, x, start, count);
  return $finishBigInt(result, negative);
}

/**
 * @param {bigint} x
 * @param {boolean} negative
 */
export function withSign(x, negative) {
  return $isNegative(x) === negative ? x : sliceDigits(x, 0, $digitCount(x), negative);
}

/**
 * Negative, 0 or positive.
 * @param {bigint} x
 * @param {bigint} y
 */
export function compareMagnitudes(x, y) {
  const count = $digitCount(x);
  if (count !== $digitCount(y)) return count < $digitCount(y) ? -1 : 1;
  for (let index = count - 1; index >= 0; index--) {
    if ($digit(x, index) !== $digit(y, index)) return $digit(x, index) < $digit(y, index) ? -1 : 1;
  }
  return 0;
}

/**
 * -1, 0 or 1.
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigCompare(x, y) {
  'use shared';
  if ($isNegative(x) !== $isNegative(y)) return $isNegative(x) ? -1 : 1;
  return $isNegative(x) ? compareMagnitudes(y, x) : compareMagnitudes(x, y);
}
