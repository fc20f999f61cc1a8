// Numbers as text with a given count of digits, or in another radix. Every `x` here is finite and not negative.

import { padWithZeros } from '../strings/operations.js';
import { createBytes } from '../strings/units.js';
import { binaryExponent, powerOfTwo, productError, smallPower } from './binary.js';
import { expand, expandedDigit } from './exact.js';
import { decimalPoint, int32ToString, numberToString, shortestDigits } from './print.js';

/**
 * The first `count` digits of the last expansion, rounded half up. A carry out of them makes one more.
 * @param {number} count
 */
function roundedDigits(count) {
  'use shared';
  let digits = '';
  let carry = count >= 0 && expandedDigit(count) >= 5 ? 1 : 0;
  for (let index = count - 1; index >= 0; index--) {
    const digit = expandedDigit(index) + carry;
    carry = digit === 10 ? 1 : 0;
    digits = $charString(0x30 + digit - carry * 10) + digits;
  }
  return carry === 1 ? `1${digits}` : digits;
}

/**
 * The digits of `x * 10^places`, rounded half up.
 * @param {number} x
 * @param {number} places
 */
function scaledDigits(x, places) {
  'use shared';
  if (places >= 0 && places <= 22) {
    const scale = smallPower(10, places);
    const product = x * scale;
    if (product < 0x10000000000000) {
      const whole = $floor(product);
      const fraction = product - whole;
      return numberToString(fraction > 0.5 || (fraction === 0.5 && productError(x, scale) >= 0) ? whole + 1 : whole);
    }
  }
  return x === 0 ? '0' : roundedDigits(expand(x, 0) + places);
}

/**
 * @param {string} digits
 * @param {number} places How many of them follow the point.
 */
function withPoint(digits, places) {
  'use shared';
  const padded = padWithZeros(digits, places + 1);
  const length = $stringLength(padded);
  return places === 0 ? padded : `${$slice(padded, 0, length - places)}.${$slice(padded, length - places, length)}`;
}

/**
 * @param {number} x
 * @param {number} places
 */
export function formatFixed(x, places) {
  'use shared';
  return withPoint(scaledDigits(x, places), places);
}

/**
 * @param {number} x
 * @param {number} precision The count of digits, or 0 for as many as it takes.
 * @param {boolean} scientific Whether to give an exponent even where the digits would fit without.
 */
export function formatPrecision(x, precision, scientific) {
  'use shared';
  let digits = padWithZeros('0', precision);
  let exponent = 0;
  if (x !== 0) {
    digits = shortestDigits(x);
    exponent = decimalPoint - 1;
  }
  if (x !== 0 && precision > 0) {
    // A double just below a power of ten may print as that power.
    if (digits === '1') exponent = expand(x, 0) - 1;
    digits = scaledDigits(x, precision - 1 - exponent);
    exponent += $stringLength(digits) - precision;
    digits = $slice(digits, 0, precision);
  }
  if (!scientific && exponent >= -6 && exponent < precision) return withPoint(digits, precision - 1 - exponent);
  return withPoint(digits, $stringLength(digits) - 1) + (exponent < 0 ? 'e' : 'e+') + int32ToString(exponent | 0);
}

/**
 * As American English writes it: in groups of three, and the shortest digits rounded to three decimals.
 * @param {number} x
 */
export function formatGrouped(x) {
  let digits = x === 0 ? '' : shortestDigits(x);
  const kept = x === 0 ? 0 : decimalPoint + 3;
  if (kept < $stringLength(digits)) {
    const roundsUp = kept >= 0 && $charCode(digits, kept) >= 0x35;
    let end = $max(kept, 0);
    while (roundsUp && end > 0 && $charCode(digits, end - 1) === 0x39) end--;
    if (!roundsUp) digits = $slice(digits, 0, end);
    else if (end === 0) digits = `1${padWithZeros('', kept)}`;
    else digits = $slice(digits, 0, end - 1) + $charString($charCode(digits, end - 1) + 1);
  }
  while ($stringLength(digits) < kept) digits += '0';
  digits = padWithZeros(digits, 4);

  const point = $stringLength(digits) - 3;
  let end = point + 3;
  while (end > point && $charCode(digits, end - 1) === 0x30) end--;
  return groupDigits($slice(digits, 0, point)) + (end > point ? `.${$slice(digits, point, end)}` : '');
}

/** @param {string} digits */
export function groupDigits(digits) {
  let end = (($stringLength(digits) - 1) % 3) + 1;
  let text = $slice(digits, 0, end);
  for (; end < $stringLength(digits); end += 3) text = `${text},${$slice(digits, end, end + 3)}`;
  return text;
}

/** @param {number} digit */
function digitUnit(digit) {
  return digit + (digit < 10 ? 0x30 : 0x57);
}

const wordText = createBytes(32);

/**
 * @param {number} x An unsigned 32-bit integer.
 * @param {number} radix
 */
export function formatWord(x, radix) {
  let start = 32;
  let rest = x >>> 0;
  do {
    const next = (rest / radix) >>> 0;
    $setElement(wordText, --start, digitUnit(rest - next * radix));
    rest = next;
  } while (rest !== 0);
  return $stringFromUnits(wordText, start, 32);
}

/**
 * Stops, as other engines do, at the digit that tells `x` from its neighbors.
 * @param {number} x
 * @param {number} radix
 */
export function formatRadix(x, radix) {
  'use shared';
  let whole = $floor(x);
  let fraction = x - whole;
  let tolerance = $max(powerOfTwo(binaryExponent(x) + 52) * powerOfTwo(-53), 5e-324);
  /** @type {number[]} */
  const digits = [];
  while (fraction >= tolerance) {
    fraction *= radix;
    tolerance *= radix;
    const digit = $floor(fraction);
    fraction -= digit;
    $append(digits, digit);
    if ((fraction > 0.5 || (fraction === 0.5 && (digit & 1) === 1)) && fraction + tolerance > 1) {
      let count = $arrayLength(digits);
      while (count > 0 && $item(digits, count - 1) === radix - 1) count--;
      $shorten(digits, count);
      if (count === 0) whole++;
      else $setItem(digits, count - 1, $item(digits, count - 1) + 1);
      break;
    }
  }
  let text = $arrayLength(digits) === 0 ? '' : '.';
  for (let index = 0; index < $arrayLength(digits); index++) text += $charString(digitUnit($item(digits, index)));
  for (; whole / radix >= 0x20000000000000; whole /= radix) text = `0${text}`;
  do {
    const digit = whole % radix;
    text = $charString(digitUnit(digit | 0)) + text;
    whole = (whole - digit) / radix;
  } while (whole > 0);
  return text;
}
