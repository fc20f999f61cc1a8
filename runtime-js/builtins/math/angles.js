// The inverse trigonometric functions. The heads of the constants are multiples of 2^-50, so their sums are exact.

import { quotientError, rootError, sumOfThree } from './extended.js';
import {
  asinSeries,
  ATAN_HALF_HIGH,
  ATAN_HALF_LOW,
  ATAN_ONE_HIGH,
  ATAN_ONE_LOW,
  ATAN_TWO_HIGH,
  ATAN_TWO_LOW,
  atanSeries,
  HALF_PI_HIGH,
  HALF_PI_LOW,
} from './generated.js';

/**
 * `atan(t) + correction`, or π less that. It uses atan(t) = atan(c) + atan((t - c) / (1 + tc)) for a `c` near `t`.
 * @param {number} t Not negative.
 * @param {number} correction
 * @param {boolean} mirrored
 */
function angleOfSlope(t, correction, mirrored) {
  'use inline';
  let base = 0;
  let baseTail = 0;
  let u = t;
  if (t >= 2.5) {
    base = HALF_PI_HIGH;
    baseTail = HALF_PI_LOW;
    u = -1 / t;
  } else if (t >= 0.4) {
    const centre = t < 0.72 ? 0.5 : t < 1.4 ? 1 : 2;
    base = t < 0.72 ? ATAN_HALF_HIGH : t < 1.4 ? ATAN_ONE_HIGH : ATAN_TWO_HIGH;
    baseTail = t < 0.72 ? ATAN_HALF_LOW : t < 1.4 ? ATAN_ONE_LOW : ATAN_TWO_LOW;
    u = (t - centre) / (1 + t * centre);
  }
  const z = u * u;
  const tail = u * z * atanSeries(z) + (baseTail + correction);
  return mirrored ? sumOfThree(2 * HALF_PI_HIGH - base, -u, 2 * HALF_PI_LOW - tail) : sumOfThree(base, u, tail);
}

/** @param {number} x */
export function atan(x) {
  'use shared';
  return x === x ? $copySign(angleOfSlope($abs(x), -0, false), x) : x;
}

/**
 * @param {number} y
 * @param {number} x
 */
export function atan2(y, x) {
  'use shared';
  if (x !== x || y !== y) return NaN;
  let run = $abs(x);
  let rise = $abs(y);
  const t = rise === 0 ? 0 : rise === run ? 1 : rise / run;
  let correction = 0;
  if (t > 1e-18 && t < 1e18 && t !== 1) {
    if (!(run > 1e-200 && run < 1e200)) {
      // 2^±600 keeps the exact product in range.
      const factor = run < 1 ? 4.149515568880993e180 : 2.409919865102884e-181;
      run *= factor;
      rise *= factor;
    }
    correction = quotientError(rise, -0, run, 0) / (1 + t * t);
  }
  return $copySign(angleOfSlope(t, correction, $highWord(x) < 0), y);
}

/**
 * `quadrants * π/2 + sign * acos(x)`, from acos(x) = 2 asin(sqrt((1 - x) / 2)).
 * @param {number} quadrants
 * @param {number} sign
 * @param {number} x From 0.5 on.
 */
function withArcCosine(quadrants, sign, x) {
  'use inline';
  const z = 0.5 - 0.5 * x;
  const root = $sqrt(z);
  const tail = z === 0 ? 0 : root * z * asinSeries(z) + rootError(root, z, -0) * (1 + 0.5 * z);
  return sumOfThree(quadrants * HALF_PI_HIGH, 2 * sign * root, quadrants * HALF_PI_LOW + 2 * sign * tail);
}

/** @param {number} x */
export function asin(x) {
  'use shared';
  const size = $abs(x);
  if (size <= 0.5) return x + x * (x * x) * asinSeries(x * x);
  return size <= 1 ? $copySign(withArcCosine(1, -1, size), x) : NaN;
}

/** @param {number} x */
export function acos(x) {
  'use shared';
  const size = $abs(x);
  if (size <= 0.5) return sumOfThree(HALF_PI_HIGH, -x, HALF_PI_LOW - x * (x * x) * asinSeries(x * x));
  return size <= 1 ? withArcCosine(x < 0 ? 2 : 0, x < 0 ? -1 : 1, size) : NaN;
}
