// Number::toString in radix 10: the shortest digits that read back as the same double, and the closest such.
// https://tc39.es/ecma262/#sec-numeric-types-number-tostring
//
// The candidates are those of Giulietti's "The Schubfach way to render doubles". In place of its table of powers, they
// are tested in double-double arithmetic, and against the exact expansion when that is too close to call.

import { createScratch } from '../binary/scratch.js';
import { FLOAT64_ARRAY, INT32_ARRAY, UINT16_ARRAY } from '../kinds.js';
import { reserve } from '../strings/builder.js';
import { createBytes } from '../strings/units.js';
import { binaryExponent, powerOfTwo, scaledTail, significand, timesPowerOfFive } from './binary.js';
import { compareExactly } from './exact.js';

/** Digits are written backwards from here. There is room before them for "-0.00000", and after them for zeros. */
const DIGITS_END = 28;
const text = createBytes(64);

/**
 * Writes at least `count` digits of an unsigned integer so that they end at `end`, and returns where they start.
 * @param {number} value
 * @param {number} end
 * @param {number} count
 */
function writeDigits(value, end, count) {
  const padded = (end - count) | 0;
  let rest = value >>> 0;
  let start = end | 0;
  while (rest >= 100) {
    const hundredth = $mulHigh(rest, 0x51eb851f) >>> 5;
    const pair = (rest - hundredth * 100) & 127;
    const tens = (pair * 103) >> 10;
    start = (start - 2) | 0;
    $write(text, start, UINT16_ARRAY, 0x3030 + tens + ((pair - tens * 10) << 8));
    rest = hundredth;
  }
  while (rest !== 0 || start > padded) {
    const tenth = $imul(rest, 103) >> 10;
    start = (start - 1) | 0;
    $setElement(text, start, 0x30 + rest - tenth * 10);
    rest = tenth;
  }
  return start;
}

/**
 * @param {number} value Below 10,000.
 * @param {number} start
 */
function writeFourDigits(value, start) {
  'use inline';
  const hundreds = $imul(value, 5243) >>> 19;
  const pairs = hundreds | ((value - hundreds * 100) << 16);
  const tens = ($imul(pairs, 103) >>> 10) & 0xf000f;
  $write(text, start, INT32_ARRAY, 0x30303030 | tens | ((pairs - tens * 10) << 8));
}

/**
 * Writes the last eight digits of an unsigned integer, and returns the rest of it.
 * @param {number} value
 * @param {number} start
 */
function writeEightDigits(value, start) {
  'use inline';
  const rest = $mulHigh(value, 0x55e63b89) >>> 25;
  const upper = $mulHigh(value, 0xd1b71759) >>> 13;
  writeFourDigits((upper - rest * 10000) | 0, start);
  writeFourDigits((value - upper * 10000) | 0, start + 4);
  return rest;
}

/**
 * Writes `upper * 1e8 + lower`, which is positive and below 1e17, and returns where it starts.
 * @param {number} upper
 * @param {number} lower May be negative or above 1e8.
 */
function writeLong(upper, lower) {
  'use shared';
  const carry = lower >= 0 && lower < 1e8 ? 0 : $floor(lower / 1e8);
  writeEightDigits((lower - carry * 1e8) | 0, DIGITS_END - 8);
  const top = writeEightDigits((upper + carry) | 0, DIGITS_END - 16);
  let start = DIGITS_END - 17;
  $setElement(text, start, 0x30 + top);
  while ($element(text, start) === 0x30) start = (start + 1) | 0;
  return start;
}

/** @param {number} x A 32-bit integer. */
function writeInt32(x) {
  'use inline';
  let start = writeDigits($abs(x), DIGITS_END, 1);
  if (x < 0) $setElement(text, --start, 0x2d);
  return start;
}

/** @param {number} x A 32-bit integer. */
export function int32ToString(x) {
  'use shared';
  return x >>> 0 < 10 ? $charString(0x30 + x) : $stringFromUnits(text, writeInt32(x), DIGITS_END);
}

/** @param {number} x */
export function numberToString(x) {
  'use inline';
  return (x | 0) === x ? int32ToString(x | 0) : doubleToString(x);
}

/**
 * @param {import('../strings/builder.js').Builder} builder
 * @param {number} x Finite.
 */
export function appendNumber(builder, x) {
  'use shared';
  const isInt32 = (x | 0) === x;
  const start = isInt32 ? writeInt32(x | 0) : writeDouble(x);
  const end = isInt32 ? DIGITS_END : digitsEnd;
  // Whole groups of four are widened.
  reserve(builder, end - start + 3);
  const { units } = builder;
  const length = builder.length | 0;
  for (let index = start | 0, to = length << 1; index < end; index = (index + 4) | 0, to = (to + 8) | 0) {
    const four = $read(text, index, INT32_ARRAY);
    $write(units, to, INT32_ARRAY, (four & 0xff) | ((four & 0xff00) << 8));
    $write(units, (to + 4) | 0, INT32_ARRAY, ((four >> 16) & 0xff) | ((four >>> 24) << 16));
  }
  builder.length = (length + end - start) | 0;
}

/** The `n` of the specification for the last result of `writeShortest`: how many digits stand before the point. */
export let decimalPoint = 0;
let digitsEnd = 0;

/** More than the error of the scaled value, in units of the last decimal place. */
const TOO_CLOSE = 1e-6;

/**
 * The sign of a candidate minus `x` plus some quarters of its last place.
 * @param {number} estimate Of that difference.
 * @param {number} upper
 * @param {number} lower
 * @param {number} exponent The candidate is `(upper * 1e8 + lower) * 10^exponent`.
 * @param {number} x
 * @param {number} quarters
 */
function compareCandidate(estimate, upper, lower, exponent, x, quarters) {
  if ($abs(estimate) > TOO_CLOSE) return estimate;
  const whole = $floor(lower);
  const start = writeLong(upper, whole);
  const digits = $stringFromUnits(text, start, DIGITS_END) + (whole === lower ? '' : '5');
  return compareExactly(digits, DIGITS_END - start + exponent, x, quarters);
}

/**
 * Leaves the digits in `text` from the result up to `digitsEnd`.
 * @param {number} x Positive and finite.
 */
function writeShortest(x) {
  'use shared';
  const m = significand(x);
  const e = binaryExponent(x);
  // The double below a power of two is half as far away as the one above.
  const below = m === 0x10000000000000 && e > -1074 ? -1 : -2;
  // The power of ten that makes the interval that rounds to `x` between 1 and 10 wide.
  const exponent = (e * 315653 - (below === -1 ? 131008 : 0)) >> 20;
  const head = timesPowerOfFive(m * powerOfTwo(e - exponent), 0, -exponent);
  const upper = $floor(head * 1e-8);
  const lower = head - upper * 1e8 + scaledTail;
  const quarter = head / m / 4;
  const endsIncluded = ($lowWord(x) & 1) === 0;

  let chosen;
  for (let step = 10; ; step = 1) {
    const down = step === 1 ? $floor(lower) : $floor(lower * 0.1) * 10;
    const up = down + step;
    const low = compareCandidate(down - lower - below * quarter, upper, down, exponent, x, below);
    const high = compareCandidate(up - lower - 2 * quarter, upper, up, exponent, x, 2);
    const downFits = low > 0 || (low === 0 && endsIncluded);
    const upFits = high < 0 || (high === 0 && endsIncluded);
    chosen = downFits ? down : up;
    if (downFits && upFits) {
      // Short binary fractions often tie. One multiplication is exact, and so is `lower` if the tail is short.
      const isExact = exponent <= 0 && exponent >= -22 && $floor(scaledTail * 0x100000) === scaledTail * 0x100000;
      const middle = isExact
        ? down + 0.5 - lower
        : compareCandidate(down + 0.5 - lower, upper, down + 0.5, exponent, x, 0);
      if (middle < 0 || (middle === 0 && (down & 1) !== 0)) chosen = up;
    }
    if (downFits || upFits) break;
  }

  const start = writeLong(upper, chosen);
  let end = DIGITS_END;
  while ($element(text, end - 1) === 0x30) end--;
  digitsEnd = end;
  decimalPoint = DIGITS_END - start + exponent;
  return start;
}

/**
 * The shortest digits alone. It sets `decimalPoint`.
 * @param {number} x Positive and finite.
 */
export function shortestDigits(x) {
  const start = writeShortest(x);
  return $stringFromUnits(text, start, digitsEnd);
}

/**
 * Writes the digits of a number with at most four decimals, as prices and coordinates have, or returns -1.
 * @param {number} x Positive.
 */
function writeShortDecimal(x) {
  const scaled = $nearest(x * 1e4);
  // Decimals of up to 15 digits are all different doubles, so one that reads back is the shortest.
  if (scaled >= 0x100000000 || scaled / 1e4 !== x) return -1;
  const start = writeDigits(scaled, DIGITS_END, 0);
  let end = DIGITS_END;
  while ($element(text, end - 1) === 0x30) end--;
  digitsEnd = end;
  decimalPoint = DIGITS_END - start - 4;
  return start;
}

/** Programs may print the same numbers again and again, since V8 caches them. A place holds a text and its length. */
const RECENT_COUNT = 128;
const RECENT_BYTES = 32;
const recentNumbers = createScratch(FLOAT64_ARRAY, RECENT_COUNT);
const recentTexts = createBytes(RECENT_COUNT * RECENT_BYTES);

/** @param {number} x Not zero. */
function doubleToString(x) {
  'use shared';
  if (!($abs(x) < Infinity)) return nonFiniteToString(x);
  const index = ($imul($highWord(x) ^ $lowWord(x), 0x9e3779b1) >>> 16) & (RECENT_COUNT - 1);
  const place = index * RECENT_BYTES;
  if ($element(recentNumbers, index) !== x) {
    const start = writeDouble(x);
    for (let at = 0; at < RECENT_BYTES; at += 4)
      $write(recentTexts, place + at, INT32_ARRAY, $read(text, start + at, INT32_ARRAY));
    $setElement(recentTexts, place + RECENT_BYTES - 1, digitsEnd - start);
    $setElement(recentNumbers, index, x);
  }
  return $stringFromUnits(recentTexts, place, place + $element(recentTexts, place + RECENT_BYTES - 1));
}

/** @param {number} x */
export function nonFiniteToString(x) {
  return x !== x ? 'NaN' : x < 0 ? '-Infinity' : 'Infinity';
}

/**
 * Leaves the whole text in `text`, from the result up to `digitsEnd`.
 * @param {number} x Finite, and not zero.
 */
function writeDouble(x) {
  'use shared';
  const magnitude = $abs(x);
  let start = writeShortDecimal(magnitude);
  if (start < 0) start = writeShortest(magnitude);
  let end = digitsEnd;
  const scientific = decimalPoint > 21 || decimalPoint < -5;
  let point = scientific ? 1 : decimalPoint;

  for (; point <= 0; point++) $setElement(text, --start, 0x30);
  while (end < start + point) $setElement(text, end++, 0x30);
  if (start + point < end) {
    start--;
    for (let index = start; index < start + point; index++) $setElement(text, index, $element(text, index + 1));
    $setElement(text, start + point, 0x2e);
  }
  if (x < 0) $setElement(text, --start, 0x2d);
  if (scientific) {
    const exponent = $abs(decimalPoint - 1);
    $setElement(text, end, 0x65);
    $setElement(text, end + 1, decimalPoint < 0 ? 0x2d : 0x2b);
    end += exponent < 10 ? 3 : exponent < 100 ? 4 : 5;
    writeDigits(exponent, end, 0);
  }
  digitsEnd = end | 0;
  return start | 0;
}
