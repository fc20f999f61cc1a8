// https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate
// The error before the last rounding is well under half an ulp, so a result that a double can hold is exact.

import { powerOfTwo, productError } from '../numbers/binary.js';
import { expOfExtreme, expOfSum } from './exp.js';
import { coarse, leadingThird, orderedSumError } from './extended.js';
import { LN2_HIGH, LN2_LOW, LN_51_64_HIGH, LN_51_64_LOW, LN_5_4_HIGH, LN_5_4_LOW, powSeries } from './generated.js';
import { enlarged, MIN_NORMAL, nearestExponent, withoutExponent } from './log.js';

/**
 * @param {number} x
 * @param {number} y
 */
export function pow(x, y) {
  'use inline';
  if (y === 2) return x * x;
  // Adding 0 turns -0 into 0.
  if (y === 0.5) return x === -Infinity ? Infinity : $sqrt(x + 0);
  return generalPow(x, y);
}

/** @param {number} y */
function isOdd(y) {
  'use inline';
  return $trunc(y) === y && $trunc(y * 0.5) * 2 !== y;
}

/**
 * @param {number} x
 * @param {number} y One of the two is NaN or infinite, or `x` is 0.
 */
function powOfExtremes(x, y) {
  'use cold';
  if (y === 0) return 1;
  const size = $abs(x);
  if (x !== x || y !== y || size === 1) return NaN;
  const result = size > 1 === y > 0 ? Infinity : 0;
  return isOdd(y) ? $copySign(result, x) : result;
}

/**
 * @param {number} x
 * @param {number} y
 */
function generalPow(x, y) {
  'use shared';
  if (x === 2 && $abs(y) <= 1022 && $trunc(y) === y) return powerOfTwo(y | 0);
  let sign = 1;
  let bias = 0;
  if (!(x >= MIN_NORMAL && x < Infinity && $abs(y) < Infinity)) {
    const size = $abs(x);
    if (!(size > 0 && size < Infinity && $abs(y) < Infinity)) return powOfExtremes(x, y);
    if (x < 0) sign = $trunc(y) !== y ? NaN : isOdd(y) ? -1 : 1;
    x = size;
    if (size < MIN_NORMAL) {
      x = enlarged(size);
      bias = 54;
    }
  }

  // ln x to 66 bits, as k ln 2 + ln c + 2 atanh(s), with s = (m - c) / (m + c) for the centre c that is nearest to m.
  const exponent = nearestExponent(x);
  const m = withoutExponent(x, exponent);
  const k = exponent - bias;
  // Whether m is above 1.118 and below 0.893, as numbers: a branch here would be unpredictable.
  const above = (0x3ff1e353 - $highWord(m)) >>> 31;
  const below = ($highWord(m) - 0x3fec9374) >>> 31;
  const centre = 1 + above * (1 / 4) - below * (13 / 64);
  let head = k * LN2_HIGH + (above * LN_5_4_HIGH + below * LN_51_64_HIGH);
  let tail = k * LN2_LOW + (above * LN_5_4_LOW + below * LN_51_64_LOW);
  // The commonest bases, 2 and 10, are at a centre.
  if (m !== centre) {
    const inverse = 1 / (m + centre);
    const rough = (m - centre) * inverse;
    const s = leadingThird(rough);
    const cut = coarse(m);
    const sTail = (m - centre - s * (cut + centre) - s * (m - cut)) * inverse;
    const cube = s * s * s;
    const cubic = cube * (2 / 3);
    const cubicTail = (2 * (cube - cubic) - cubic) * (1 / 3) + 2 * sTail * (s * rough + sTail * sTail * (1 / 3));
    const z = rough * rough;
    const linear = head + 2 * s;
    const errors = orderedSumError(head, 2 * s) + orderedSumError(linear, cubic) + tail + cubicTail;
    head = linear + cubic;
    tail = errors + z * z * rough * powSeries(z) + 2 * sTail;
  }
  const logarithm = head + tail;

  const product = y * logarithm;
  if (product === 0) return sign;
  if ($abs(product) > 1100) return sign * expOfExtreme(product);
  return sign * expOfSum(product, productError(y, logarithm) + y * orderedSumError(head, tail));
}
