// The exponential and the hyperbolic functions. With x = k ln 2 + r, e^x is 2^k (head + tail), where the head is the
// series of e^r to its square, for an r cut short enough to make that exact.

import { powerOfTwo } from '../numbers/binary.js';
import { coarse, divideSums, orderedSumError, ROUNDER, sumError, sumOfThree } from './extended.js';
import { expSeries, LN2_HIGH, LN2_LOW, LOG2E_HIGH } from './generated.js';

/** Below this the head says too little, and the plain series is used. */
const SMALL = 0.00390625;

/** @param {number} r The result of `coarse`. */
function expHead(r) {
  'use inline';
  return 1 + r + 0.5 * r * r;
}

/**
 * `e^(r + rest) - expHead(r)`
 * @param {number} r
 * @param {number} rest
 * @param {number} whole `r + rest`
 */
function expTail(r, rest, whole) {
  'use inline';
  return rest + rest * (r + 0.5 * rest) + whole * whole * whole * expSeries(whole);
}

/**
 * @param {number} x
 * @param {number} exponent Its power of two is no normal double.
 */
function scaleInTwoSteps(x, exponent) {
  'use cold';
  const half = exponent >> 1;
  return x * powerOfTwo(half) * powerOfTwo(exponent - half);
}

/** @param {number} x NaN, or so large that the result overflows or is 0. */
export function expOfExtreme(x) {
  'use cold';
  return x < 0 ? 0 : x * Infinity;
}

/**
 * `x * 2^exponent`, for an `x` near 1 and an exponent within ±2000.
 * @param {number} x
 * @param {number} exponent
 */
export function scale(x, exponent) {
  'use inline';
  return (exponent + 1022) >>> 0 <= 2045 ? x * powerOfTwo(exponent) : scaleInTwoSteps(x, exponent);
}

/**
 * `e^(x + tail)`, where `|x| <= 1100` and the tail is a few ulps of it.
 * @param {number} x
 * @param {number} tail
 */
export function expOfSum(x, tail) {
  'use inline';
  const shifted = x * LOG2E_HIGH + ROUNDER;
  const k = shifted - ROUNDER;
  const high = x - k * LN2_HIGH;
  const low = tail - k * LN2_LOW;
  const r = coarse(high);
  return scale(expHead(r) + expTail(r, high - r + low, high + low), $lowWord(shifted));
}

/** @param {number} x */
export function exp(x) {
  'use shared';
  return $abs(x) <= 1100 ? expOfSum(x, -0) : expOfExtreme(x);
}

/** @param {number} x */
export function expm1(x) {
  'use shared';
  if ($abs(x) < SMALL) return x === 0 ? x : x + x * x * (0.5 + x * expSeries(x));
  if (!($abs(x) < 50)) return x < 0 ? -1 : exp(x);
  const shifted = x * LOG2E_HIGH + ROUNDER;
  const k = shifted - ROUNDER;
  const high = x - k * LN2_HIGH;
  const low = -k * LN2_LOW;
  const r = coarse(high);
  const factor = powerOfTwo($lowWord(shifted));
  const head = expHead(r) * factor;
  return head - 1 + (sumError(head, -1) + expTail(r, high - r + low, high + low) * factor);
}

const SINH = 0;
const COSH = 1;
const TANH = 2;

/**
 * @param {number} x From `SMALL`, or from 0 for `COSH`, to 1100.
 * @param {number} wanted
 */
function hyperbolic(x, wanted) {
  'use inline';
  const shifted = x * LOG2E_HIGH + ROUNDER;
  const k = shifted - ROUNDER;
  const high = x - k * LN2_HIGH;
  const low = -k * LN2_LOW;
  const r = coarse(high);
  const rest = high - r + low;
  const exponent = $lowWord(shifted);
  const ratio = powerOfTwo(exponent < 64 ? -2 * exponent : -128);
  // e^x and e^-x, both over 2^k.
  const up = expHead(r);
  const upTail = expTail(r, rest, high + low);
  const down = expHead(-r) * ratio;
  const downTail = expTail(-r, -rest, -(high + low)) * ratio;
  if (wanted === SINH) return scale(sumOfThree(up, -down, upTail - downTail), exponent - 1);
  if (wanted === COSH) return scale(sumOfThree(up, down, upTail + downTail), exponent - 1);
  const differenceTail = orderedSumError(up, -down) + (upTail - downTail);
  return divideSums(up - down, differenceTail, up + down, orderedSumError(up, down) + (upTail + downTail));
}

/** @param {number} x */
export function sinh(x) {
  'use shared';
  const size = $abs(x);
  const z = x * x;
  if (size < SMALL) return x + x * z * (1 / 6 + z * (1 / 120 + z * (1 / 5040)));
  return size <= 1100 ? $copySign(hyperbolic(size, SINH), x) : x * Infinity;
}

/** @param {number} x */
export function cosh(x) {
  'use shared';
  const size = $abs(x);
  return size <= 1100 ? hyperbolic(size, COSH) : size * Infinity;
}

/** @param {number} x */
export function tanh(x) {
  'use shared';
  const size = $abs(x);
  if (!(size < 20)) return x === x ? $copySign(1, x) : x;
  const z = x * x;
  const result = size < SMALL ? size - size * z * (1 / 3 - z * (2 / 15 - z * (17 / 315))) : hyperbolic(size, TANH);
  return $copySign(result, x);
}
