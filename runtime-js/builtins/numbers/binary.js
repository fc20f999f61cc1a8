// The parts of a double, and products with powers of ten that are good to about 100 bits.

import { createScratch } from '../binary/scratch.js';
import { FLOAT64_ARRAY } from '../kinds.js';

/**
 * The `e` of a positive, finite `m * 2^e`, where `m` is the integer that the format stores.
 * @param {number} x
 */
export function binaryExponent(x) {
  return $max($highWord(x) >> 20, 1) - 1075;
}

/**
 * The `m` of the same.
 * @param {number} x
 */
export function significand(x) {
  const high = $highWord(x);
  return ((high & 0xfffff) + (high >> 20 === 0 ? 0 : 0x100000)) * 0x100000000 + ($lowWord(x) >>> 0);
}

/** @param {number} exponent From -1022 to 1023. */
export function powerOfTwo(exponent) {
  'use inline';
  return $fromWords((exponent + 1023) << 20, 0);
}

/**
 * Exact for powers of 5 and 10 up to the 22nd.
 * @param {number} base
 * @param {number} exponent
 */
export function smallPower(base, exponent) {
  let result = 1;
  for (let bits = exponent | 0; bits !== 0; bits >>= 1) {
    if (bits & 1) result *= base;
    base *= base;
  }
  return result;
}

/** Those that a double holds exactly. */
const POWERS_OF_FIVE = createScratch(FLOAT64_ARRAY, 23);
for (let exponent = 0, power = 1; exponent <= 22; exponent++, power *= 5) $setElement(POWERS_OF_FIVE, exponent, power);

/** @param {number} exponent From 0 to 22. */
export function powerOfTen(exponent) {
  'use inline';
  return $element(POWERS_OF_FIVE, exponent) * powerOfTwo(exponent);
}

/**
 * What rounding took from `a * b`, exactly (Dekker, 1971).
 * @param {number} a
 * @param {number} b
 */
export function productError(a, b) {
  const aSplit = a * 134217729;
  const bSplit = b * 134217729;
  const aHigh = aSplit - (aSplit - a);
  const bHigh = bSplit - (bSplit - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** What the last result of `timesPowerOfFive` lacks. */
export let scaledTail = 0;

/**
 * `(head + tail) * 5^exponent`, as the result plus `scaledTail`, with a relative error below 2^-98.
 * @param {number} head
 * @param {number} tail
 * @param {number} exponent Within ±360.
 */
export function timesPowerOfFive(head, tail, exponent) {
  'use shared';
  for (let left = $abs(exponent) | 0; left > 0; left -= 22) {
    const factor = $element(POWERS_OF_FIVE, left < 22 ? left : 22);
    let rounded;
    if (exponent > 0) {
      rounded = head * factor;
      tail = productError(head, factor) + tail * factor;
    } else {
      rounded = head / factor;
      tail = (head - rounded * factor - productError(rounded, factor) + tail) / factor;
    }
    head = rounded + tail;
    tail -= head - rounded;
  }
  scaledTail = tail;
  return head;
}
