// Between BigInts and numbers.

import { binaryExponent, powerOfTwo, significand } from '../numbers/binary.js';
import { throwRangeError } from '../objects/errors.js';
import { shiftLeftBy } from './bits.js';
import { BASE, bigCompare, bitLength, digitAt, fromWords, hasBitsBelow, wordAt } from './digits.js';

const TWO_TO_64 = 18446744073709551616;

/**
 * The magnitude times `2^exponent`, correctly rounded.
 * @param {bigint} x
 * @param {number} exponent At least -1074, so that a subnormal result is exact.
 */
export function magnitudeToNumber(x, exponent) {
  'use shared';
  const bits = bitLength(x);
  if (bits + exponent > 1024) return Infinity;
  // Of the bits below the leading 64 it only matters whether any is set.
  const sticky = bits > 64 && hasBitsBelow(x, bits - 64) ? 1 : 0;
  const leading = wordAt(x, bits - 32) * BASE + ((wordAt(x, bits - 64) | sticky) >>> 0);
  const shift = bits - 64 + exponent;
  return leading * powerOfTwo(shift >> 1) * powerOfTwo(shift - (shift >> 1));
}

/** @param {bigint} x */
export function bigToNumber(x) {
  'use shared';
  const size = $digitCount(x) <= 2 ? digitAt(x, 1) * BASE + digitAt(x, 0) : magnitudeToNumber(x, 0);
  return $isNegative(x) ? -size : size;
}

/**
 * @param {number} size An integer below 2^64.
 * @param {boolean} negative
 */
function fromInteger(size, negative) {
  const high = $floor(size / BASE);
  return fromWords(size - high * BASE, high, negative);
}

/**
 * https://tc39.es/ecma262/#sec-numbertobigint
 * @param {number} x
 */
export function numberToBigInt(x) {
  'use shared';
  if (x - $trunc(x) !== 0) throwRangeError('The number cannot be converted to a BigInt because it is not an integer');
  const size = $abs(x);
  if (size < BASE) return fromWords(size, 0, x < 0);
  if (size < TWO_TO_64) return fromInteger(size, x < 0);
  return shiftLeftBy(fromInteger(significand(size), x < 0), binaryExponent(size));
}

/**
 * -1, 0 or 1; or NaN if `y` is.
 * @param {bigint} x
 * @param {number} y
 */
export function bigCompareNumber(x, y) {
  'use shared';
  const rounded = bigToNumber(x);
  if (rounded !== y) return rounded < y ? -1 : rounded > y ? 1 : NaN;
  if ($abs(y) === Infinity) return y > 0 ? -1 : 1;
  return bitLength(x) <= 53 ? 0 : bigCompare(x, numberToBigInt(y));
}
