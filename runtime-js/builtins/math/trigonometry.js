// Sine, cosine and tangent. An argument is reduced to a count of quadrants and an angle within ±π/4, in two doubles.

import { powerOfTwo, productError } from '../numbers/binary.js';
import { divideSums, orderedSumError, ROUNDER, sumError, sumOfThree } from './extended.js';
import {
  cosSeries,
  HALF_PI_HIGH,
  HALF_PI_LOW,
  QUADRANT_HIGH,
  QUADRANT_LOW,
  QUADRANT_MIDDLE,
  sinSeries,
  twoOverPiDigit,
} from './generated.js';

// The first two are also the quadrants that the function is ahead of the sine.
const SIN = 0;
const COS = 1;
const TAN = 2;

/**
 * `sin(r + tail) - r`
 * @param {number} r
 * @param {number} tail
 * @param {number} z `r * r`
 */
function sinTail(r, tail, z) {
  'use inline';
  return r * z * sinSeries(z) + (tail - 0.5 * z * tail);
}

/**
 * `cos(r + tail) - (1 - z / 2)`
 * @param {number} r
 * @param {number} tail
 * @param {number} z `r * r`
 */
function cosTail(r, tail, z) {
  'use inline';
  return z * z * cosSeries(z) - r * tail;
}

/**
 * @param {number} wanted
 * @param {number} quadrant
 * @param {number} r
 * @param {number} tail
 */
function ofReducedAngle(wanted, quadrant, r, tail) {
  'use inline';
  const z = r * r;
  if (wanted !== TAN) {
    const turn = (quadrant + wanted) | 0;
    const result = turn & 1 ? sumOfThree(1, -0.5 * z, cosTail(r, tail, z)) : r + sinTail(r, tail, z);
    return turn & 2 ? -result : result;
  }
  const zError = productError(r, r);
  const sine = sinTail(r, tail - r * zError * (1 / 6), z);
  const cosine = orderedSumError(1, -0.5 * z) - 0.5 * zError + cosTail(r, tail, z);
  return quadrant & 1 ? -divideSums(1 - 0.5 * z, cosine, r, sine) : divideSums(r, sine, 1 - 0.5 * z, cosine);
}

const BASE = 16777216;

/**
 * Multiplies by as much of 2/π as affects the last two bits of the quadrant and 160 bits after them (Payne and Hanek,
 * 1983). The digits of the product are balanced around 0, so that summing them cancels nothing.
 * @param {number} wanted
 * @param {number} x At least 1 in size.
 */
function ofAnyAngle(wanted, x) {
  'use cold';
  if (x - x !== 0) return NaN;
  const top = (((($highWord(x) >> 20) & 0x7ff) - 1023) / 24) | 0;
  let rest = x * powerOfTwo(-24 * top);
  const x0 = $trunc(rest);
  rest = (rest - x0) * BASE;
  const x1 = $trunc(rest);
  rest = (rest - x1) * BASE;
  const x2 = $trunc(rest);
  const x3 = (rest - x2) * BASE;
  let carry = 0;
  let head = 0;
  let tail = 0;
  for (let column = 8; ; column--) {
    const place = top + column - 1;
    carry += x0 * twoOverPiDigit(place) + x1 * twoOverPiDigit(place - 1);
    carry += x2 * twoOverPiDigit(place - 2) + x3 * twoOverPiDigit(place - 3);
    if (column === 0) break;
    const next = $nearest(carry / BASE);
    const digit = carry - next * BASE;
    tail = (sumError(digit, head) + tail) / BASE;
    head = (digit + head) / BASE;
    carry = next;
  }
  const r = head * HALF_PI_HIGH;
  const error = productError(head, HALF_PI_HIGH) + head * HALF_PI_LOW + tail * HALF_PI_HIGH;
  return ofReducedAngle(wanted, $lowWord(carry + ROUNDER), r + error, orderedSumError(r, error));
}

/**
 * @param {number} wanted
 * @param {number} x
 */
function ofAngle(wanted, x) {
  'use inline';
  if (wanted !== COS && x === 0) return x;
  // Below 2^20 the first two products are exact.
  const shifted = x * (1 / HALF_PI_HIGH) + ROUNDER;
  const count = shifted - ROUNDER;
  const first = x - count * QUADRANT_HIGH;
  const second = count * -QUADRANT_MIDDLE;
  const head = first + second;
  // The third is too rough for an angle within count / 2^58 of an axis.
  if (!($abs(x) < 1048576 && $abs(head) >= $abs(count) * 3.5e-18)) return ofAnyAngle(wanted, x);
  const tail = orderedSumError(first, second) - count * QUADRANT_LOW;
  return ofReducedAngle(wanted, $lowWord(shifted), head + tail, orderedSumError(head, tail));
}

/** @param {number} x */
export function sin(x) {
  'use shared';
  return ofAngle(SIN, x);
}

/** @param {number} x */
export function cos(x) {
  'use shared';
  return ofAngle(COS, x);
}

/** @param {number} x */
export function tan(x) {
  'use shared';
  return ofAngle(TAN, x);
}
