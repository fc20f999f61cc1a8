// https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate
// The error before the last rounding is well under half an ulp, so a result that a double can hold is exact.

import { powerOfTwo, productError } from '../numbers/binary.js';
import { expOfSum } from './exp.js';
import { coarse, leadingThird, orderedSumError } from './extended.js';
import { LN2_HIGH, LN2_LOW, LN_51_64_HIGH, LN_51_64_LOW, LN_5_4_HIGH, LN_5_4_LOW, powSeries } from './generated.js';
import { MIN_NORMAL, nearestExponent, TWO_TO_54, withoutExponent } from './log.js';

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
    if (y === 0) return 1;
    if (x !== x || y !== y) return NaN;
    const size = $abs(x);
    if ($abs(y) === Infinity) return size === 1 ? NaN : size > 1 === y > 0 ? Infinity : 0;
    const isInteger = $trunc(y) === y;
    if (isInteger && $trunc(y * 0.5) * 2 !== y) sign = $copySign(1, x);
    if (size === 0 || size === Infinity) return sign * (size > 1 === y > 0 ? Infinity : 0);
    if (x < 0 && !isInteger) return NaN;
    bias = size < MIN_NORMAL ? 54 : 0;
    x = size < MIN_NORMAL ? size * TWO_TO_54 : size;
  }

  // ln x to 66 bits, as k ln 2 + ln c + 2 atanh(s), with s = (m - c) / (m + c) for the centre c that is nearest to m.
  const exponent = nearestExponent(x);
  const m = withoutExponent(x, exponent);
  const k = exponent - bias;
  // Whether m is above 1.118 and below 0.893, as numbers: a branch here would be unpredictable.
  const above = (0x3ff1e353 - $highWord(m)) >>> 31;
  const below = ($highWord(m) - 0x3fec9374) >>> 31;
  const centre = 1 + above * (1 / 4) - below * (13 / 64);
  const whole = k * LN2_HIGH + (above * LN_5_4_HIGH + below * LN_51_64_HIGH);
  const wholeTail = k * LN2_LOW + (above * LN_5_4_LOW + below * LN_51_64_LOW);
  const inverse = 1 / (m + centre);
  const rough = (m - centre) * inverse;
  const s = leadingThird(rough);
  const cut = coarse(m);
  const sTail = (m - centre - s * (cut + centre) - s * (m - cut)) * inverse;
  const cube = s * s * s;
  const cubic = cube * (2 / 3);
  const cubicTail = (2 * (cube - cubic) - cubic) * (1 / 3) + 2 * sTail * (s * rough + sTail * sTail * (1 / 3));
  const z = rough * rough;
  const linear = whole + 2 * s;
  const head = linear + cubic;
  const errors = orderedSumError(whole, 2 * s) + orderedSumError(linear, cubic) + wholeTail + cubicTail;
  const tail = errors + z * z * rough * powSeries(z) + 2 * sTail;
  const logarithm = head + tail;

  const product = y * logarithm;
  if (product === 0) return sign;
  if ($abs(product) > 1100) return sign * (product > 0 ? Infinity : 0);
  return sign * expOfSum(product, productError(y, logarithm) + y * orderedSumError(head, tail));
}
