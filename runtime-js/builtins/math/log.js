// The logarithms and the inverse hyperbolic functions. With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) is
// 2 atanh(s), which is f - f^2/2 + s (f^2/2 + s^2 logSeries(s^2)).

import { productError } from '../numbers/binary.js';
import { coarse, orderedSumError, quotientError, rootError, sumError } from './extended.js';
import { LN2_HIGH, LN2_LOW, LOG10E_HIGH, LOG10E_LOW, LOG2E_HIGH, LOG2E_LOW, logSeries } from './generated.js';

export const MIN_NORMAL = 2.2250738585072014e-308;

/**
 * `x * 2^54`, which is normal.
 * @param {number} x Subnormal.
 */
export function enlarged(x) {
  'use cold';
  return x * 18014398509481984;
}

/** @param {number} x Not both positive and finite. */
function logOfExtreme(x) {
  'use cold';
  return x === 0 ? -Infinity : x > 0 ? x : NaN;
}

/**
 * The `k` that puts `x / 2^k` between √½ and √2.
 * @param {number} x Positive and normal.
 */
export function nearestExponent(x) {
  'use inline';
  return ($highWord(x) - 0x3fe6a09e) >> 20;
}

/**
 * `x / 2^k` for that `k`.
 * @param {number} x
 * @param {number} k
 */
export function withoutExponent(x, k) {
  'use inline';
  return $fromWords(($highWord(x) - (k << 20)) | 0, $lowWord(x));
}

/**
 * `(ln(x) + correction) * (factor + factorTail)`
 * @param {number} x
 * @param {number} correction Small beside the result.
 * @param {number} factor
 * @param {number} factorTail
 */
function scaledLog(x, correction, factor, factorTail) {
  'use inline';
  let bias = 0;
  if (!(x >= MIN_NORMAL && x < Infinity)) {
    if (!(x > 0 && x < 1)) return logOfExtreme(x);
    x = enlarged(x);
    bias = 54;
  }
  const exponent = nearestExponent(x);
  const f = withoutExponent(x, exponent) - 1;
  const k = exponent - bias;
  const s = f / (2 + f);
  const z = s * s;
  const cut = coarse(f);
  const whole = k * LN2_HIGH;
  const part = f - 0.5 * cut * cut;
  const small = orderedSumError(whole, part) + (k * LN2_LOW + correction) - 0.5 * (f - cut) * (f + cut);
  const head = whole + part;
  const tail = s * (0.5 * f * f + z * logSeries(z)) + small;
  if (factor === 1) return head + tail;
  return head * factor + (productError(head, factor) + head * factorTail + tail * factor);
}

/** @param {number} x */
export function log(x) {
  'use shared';
  return scaledLog(x, -0, 1, 0);
}

/** @param {number} x */
export function log2(x) {
  'use shared';
  return scaledLog(x, -0, LOG2E_HIGH, LOG2E_LOW);
}

/** @param {number} x */
export function log10(x) {
  'use shared';
  return scaledLog(x, -0, LOG10E_HIGH, LOG10E_LOW);
}

/**
 * @param {number} x
 * @param {number} correction
 */
function correctedLog(x, correction) {
  'use shared';
  return scaledLog(x, correction, 1, 0);
}

/** Below this, 2^-14, a few terms of a function's series are enough. */
const SMALL = 0.00006103515625;
/** From here on, 2^28, `x^2 ± 1` is as good as `x^2`. */
const LARGE = 268435456;

/** @param {number} x */
export function log1p(x) {
  'use shared';
  if ($abs(x) < SMALL) return x - x * x * (1 / 2 - x * (1 / 3 - x * (1 / 4 - x * (1 / 5))));
  return correctedLog(1 + x, sumError(1, x) / (1 + x));
}

/**
 * `ln(x + sqrt(x^2 + one))`
 * @param {number} x
 * @param {number} one 1 or -1.
 */
function logOfRootSum(x, one) {
  if (x >= LARGE) return correctedLog(x, LN2_HIGH + LN2_LOW);
  const head = x * x + one;
  const tail = sumError(x * x, one) + productError(x, x);
  const root = $sqrt(head + tail);
  const error = sumError(x, root) + rootError(root, head + tail, orderedSumError(head, tail));
  return correctedLog(x + root, error / (x + root));
}

/** @param {number} x */
export function asinh(x) {
  'use shared';
  if (!($abs(x) >= SMALL)) return x === 0 ? x : x - x * x * x * (1 / 6);
  return $copySign(logOfRootSum($abs(x), 1), x);
}

/** @param {number} x */
export function acosh(x) {
  'use shared';
  if (x > 1) return logOfRootSum(x, -1);
  return x === 1 ? 0 : NaN;
}

/** @param {number} x */
export function atanh(x) {
  'use shared';
  const size = $abs(x);
  if (size < SMALL) return x + x * x * x * (1 / 3);
  if (!(size < 1)) return size === 1 ? x * Infinity : NaN;
  const ratio = (1 + size) / (1 - size);
  const error = quotientError(1 + size, orderedSumError(1, size), 1 - size, orderedSumError(1, -size));
  return $copySign(0.5 * correctedLog(ratio, error / ratio), x);
}
