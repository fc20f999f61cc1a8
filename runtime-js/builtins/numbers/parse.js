// From text to the nearest double. Short decimals take one exact operation (Clinger, 1990), longer ones double-double
// arithmetic, and what that cannot decide is compared with the exact halfway point.

import { digitValue, isDigit, skipLeadingSpace, skipTrailingSpace, unitAt } from '../strings/characters.js';
import { powerOfTen, powerOfTwo, productError, scaledTail, timesPowerOfFive } from './binary.js';
import { compareExactly } from './exact.js';

/** Where the number that was last scanned ends. */
export let scannedEnd = 0;

/**
 * The double that is `step` places after a positive one.
 * @param {number} x
 * @param {number} step 1 or -1.
 */
function neighbor(x, step) {
  const low = ($lowWord(x) >>> 0) + step;
  return $fromWords($highWord(x) + $floor(low / 0x100000000), low | 0);
}

/**
 * The value of any decimal.
 * @param {string} string
 * @param {number} start
 * @param {number} end The digits, with at most one point among them, and not all zero.
 * @param {number} exponent The power of ten of the last digit.
 */
function roundDecimal(string, start, end, exponent) {
  'use shared';
  while ($charCode(string, start) <= 0x30) start++;
  // The first 15 digits and the next 15 are each exact. Those after them are below the error allowed for.
  let upper = 0;
  let lower = 0;
  let shift = 1;
  let count = 0;
  for (let index = start; index < end; index++) {
    const digit = $charCode(string, index) - 0x30;
    if (digit < 0) continue;
    if (++count <= 15) upper = upper * 10 + digit;
    else if (count <= 30) {
      lower = lower * 10 + digit;
      shift *= 10;
    }
  }
  const point = count + exponent;
  if (point > 309) return Infinity;
  if (point < -323) return 0;

  const power = (point - $min(count, 30)) | 0;
  const product = upper * shift;
  const rest = productError(upper, shift) + lower;
  const sum = product + rest;
  const head = timesPowerOfFive(sum, rest - (sum - product), power);
  let result = head * powerOfTwo(power);
  const isNormal = result > 2.3e-308 && result < Infinity;
  if (isNormal && head + scaledTail * 1.000001 === head) return result;

  // The answer is the estimate or a neighbor: start below it, and pass each halfway point that the decimal reaches.
  const digits = $slice(string, start, end);
  if (result > 0) result = neighbor(result, -1);
  while (result < Infinity) {
    const order = compareExactly(digits, point, result, 2);
    if (order < 0 || (order === 0 && ($lowWord(result) & 1) === 0)) break;
    result = neighbor(result, 1);
  }
  return result;
}

/**
 * Reads the longest StrUnsignedDecimalLiteral other than `Infinity`, and sets `scannedEnd`. NaN if there is none.
 * @param {string} string
 * @param {number} start
 */
export function scanDecimal(string, start) {
  'use shared';
  let index = start | 0;
  let value = 0;
  let exponent = 0;
  let unit = unitAt(string, index);
  for (; isDigit(unit); unit = unitAt(string, ++index)) value = value * 10 + (unit - 0x30);
  let count = index - start;
  if (unit === 0x2e) {
    const fraction = index + 1;
    while (isDigit((unit = unitAt(string, ++index)))) value = value * 10 + (unit - 0x30);
    exponent = fraction - index;
    count -= exponent;
  }
  scannedEnd = index;
  if (count === 0) return NaN;

  if ((unit | 0x20) === 0x65) {
    const sign = unitAt(string, index + 1);
    let next = sign === 0x2b || sign === 0x2d ? index + 2 : index + 1;
    let written = 0;
    while (isDigit((unit = unitAt(string, next)))) {
      written = written * 10 + (unit - 0x30);
      scannedEnd = ++next;
    }
    exponent += sign === 0x2d ? -written : written;
  }
  if (value === 0) return 0;
  if (value >= 0x20000000000000 || $abs(exponent) > 22) return roundDecimal(string, start, index, exponent);
  return exponent < 0 ? value / powerOfTen(-exponent | 0) : value * powerOfTen(exponent | 0);
}

/**
 * Reads the longest run of digits in a radix, and sets `scannedEnd`. NaN if there is none. Past 2^53 it is correctly
 * rounded only if the radix is a power of two.
 * @param {string} string
 * @param {number} start
 * @param {number} radix
 */
export function scanInteger(string, start, radix) {
  let index = start | 0;
  let value = 0;
  let digit = digitValue(unitAt(string, index));
  for (; digit < radix && value * radix + digit < 0x20000000000000; digit = digitValue(unitAt(string, ++index))) {
    value = value * radix + digit;
  }
  if (digit < radix) {
    // This digit ends at or past the bit that decides the rounding, so those after it only break a tie.
    let last = digit;
    let scale = 1;
    for (let next; (next = digitValue(unitAt(string, ++index))) < radix; scale *= radix) {
      if (next !== 0) last = digit + 0.5;
    }
    value = (value * radix + last) * scale;
  }
  scannedEnd = index;
  return index === start ? NaN : value;
}

/**
 * Reads the longest StrDecimalLiteral, and sets `scannedEnd`. NaN if there is none.
 * @param {string} string
 * @param {number} start
 */
export function scanSignedDecimal(string, start) {
  'use shared';
  const sign = unitAt(string, start);
  if (sign === 0x2b || sign === 0x2d) start++;
  let value = scanDecimal(string, start);
  if (value !== value && start + 8 <= $stringLength(string) && $slice(string, start, start + 8) === 'Infinity') {
    scannedEnd = start + 8;
    value = Infinity;
  }
  return sign === 0x2d ? -value : value;
}

/**
 * https://tc39.es/ecma262/#sec-stringtonumber
 * @param {string} string
 */
export function stringToNumber(string) {
  'use shared';
  const start = skipLeadingSpace(string);
  const end = skipTrailingSpace(string, start);
  if (start === end) return 0;
  const prefix = $charCode(string, start) === 0x30 ? unitAt(string, start + 1) | 0x20 : 0;
  const radix = prefix === 0x78 ? 16 : prefix === 0x6f ? 8 : prefix === 0x62 ? 2 : 10;
  const value = radix === 10 ? scanSignedDecimal(string, start) : scanInteger(string, start + 2, radix);
  return scannedEnd === end ? value : NaN;
}
