// Between BigInts and text. Long numbers are split in halves, so that the work is that of multiplying.

import { createScratch } from '../binary/scratch.js';
import { UINT32_ARRAY, UINT8_ARRAY } from '../kinds.js';
import { int32ToString } from '../numbers/print.js';
import { digitValue, skipLeadingSpace, skipTrailingSpace, unitAt } from '../strings/characters.js';
import { bigAdd } from './add.js';
import { BASE, bitLength, fromScratch, fromWords, MAX_BITS, throwTooLarge, withSign, wordAt } from './digits.js';
import { divideNaturals } from './divide.js';
import { bigMultiply, bigPower } from './multiply.js';

/** Text of up to this many characters is converted in one piece. */
const PIECE = 128;
/** A digit times a factor up to this, 2^21, is exact. */
const MAX_FACTOR = 2097152;

/**
 * `radix` to the power of `PIECE`, of twice that and so on, while the exponent is less than `length`.
 * @param {number} radix
 * @param {number} length
 */
function powersOf(radix, length) {
  /** @type {bigint[]} */
  const powers = [];
  for (let level = 0; PIECE << level < length; level++) {
    if (level === 0) $append(powers, bigPower(fromWords(radix, 0, false), fromWords(PIECE, 0, false)));
    else $append(powers, bigMultiply($item(powers, level - 1), $item(powers, level - 1)));
  }
  return powers;
}

/** @param {number} digit */
function digitUnit(digit) {
  'use inline';
  return digit + (digit < 10 ? 0x30 : 0x57);
}

/**
 * Writes `x` so that it ends before `end`, over zeros.
 * @param {View} text
 * @param {number} end
 * @param {bigint} x
 * @param {number} radix
 * @param {bigint[]} powers
 * @param {number} levels How many of the powers may divide `x`.
 */
function writeDigits(text, end, x, radix, powers, levels) {
  'use shared';
  if (levels > 0) {
    const parts = divideNaturals(x, $item(powers, levels - 1));
    writeDigits(text, end, parts.remainder, radix, powers, levels - 1);
    if (parts.quotient !== 0n)
      writeDigits(text, end - (PIECE << (levels - 1)), parts.quotient, radix, powers, levels - 1);
    return;
  }
  let divisor = radix;
  let width = 1;
  for (; divisor * radix <= MAX_FACTOR; divisor *= radix) width++;
  let count = $digitCount(x);
  const digits = createScratch(UINT32_ARRAY, count);
  for (let index = 0; index < count; index++) $setElement(digits, index, $digit(x, index));
  for (; count > 0; end -= width) {
    let rest = 0;
    for (let index = count - 1; index >= 0; index--) {
      const dividend = rest * BASE + $element(digits, index);
      const quotient = $floor(dividend / divisor);
      $setElement(digits, index, quotient);
      rest = dividend - quotient * divisor;
    }
    if ($element(digits, count - 1) === 0) count--;
    for (let at = end - 1; rest !== 0; at--) {
      const above = $floor(rest / radix);
      $setElement(text, at, digitUnit(rest - above * radix));
      rest = above;
    }
  }
}

/**
 * https://tc39.es/ecma262/#sec-numeric-types-bigint-tostring
 * @param {bigint} x
 */
export function bigToString(x, radix = 10) {
  'use shared';
  if ($digitCount(x) === 0) return '0';
  if (radix === 10 && bitLength(x) <= 31) return int32ToString($bigIntHalf(x, 0));
  const width = 31 - $clz32(radix);
  // One more for the sign.
  const length = $ceil(bitLength(x) / (radix === 10 ? 3.32 : width)) + 1;
  const text = createScratch(UINT8_ARRAY, length);
  $fillBytes($viewBuffer(text), 0, length, 0x30);
  if (radix === 1 << width) {
    for (let at = 1; at < length; at++)
      $setElement(text, length - at, digitUnit(wordAt(x, (at - 1) * width) & (radix - 1)));
  } else {
    const powers = powersOf(radix, length);
    writeDigits(text, length, withSign(x, false), radix, powers, $arrayLength(powers));
  }
  let start = 0;
  while ($element(text, start) === 0x30) start++;
  if ($isNegative(x)) $setElement(text, --start, 0x2d);
  return $stringFromUnits(text, start, length);
}

/**
 * @param {string} string
 * @param {number} start
 * @param {number} end
 * @param {bigint[]} powers
 * @param {number} levels
 * @returns {bigint}
 */
function readDecimal(string, start, end, powers, levels) {
  'use shared';
  if (levels > 0) {
    const middle = end - (PIECE << (levels - 1));
    if (middle <= start) return readDecimal(string, start, end, powers, levels - 1);
    const high = bigMultiply(readDecimal(string, start, middle, powers, levels - 1), $item(powers, levels - 1));
    return bigAdd(high, readDecimal(string, middle, end, powers, levels - 1));
  }
  const digits = createScratch(UINT32_ARRAY, ((end - start) >> 3) + 1);
  let count = 0;
  while (start < end) {
    let factor = 1;
    let carry = 0;
    for (; start < end && factor * 10 <= MAX_FACTOR; factor *= 10)
      carry = carry * 10 + $charCode(string, start++) - 0x30;
    for (let index = 0; index < count; index++) {
      const total = $element(digits, index) * factor + carry;
      carry = $floor(total / BASE);
      $setElement(digits, index, total - carry * BASE);
    }
    if (carry !== 0) $setElement(digits, count++, carry);
  }
  return fromScratch(digits, count, false);
}

/**
 * @param {string} string
 * @param {number} start
 * @param {number} end
 * @param {number} width The bits in a character.
 */
function readBits(string, start, end, width) {
  const count = (((end - start) * width) >> 5) + 2;
  const digits = createScratch(UINT32_ARRAY, count);
  for (let position = 0; end > start; position += width) {
    const digit = digitValue($charCode(string, --end));
    $setElement(digits, position >> 5, $element(digits, position >> 5) | (digit << position));
    $setElement(digits, (position >> 5) + 1, (digit >>> 1) >>> ~position);
  }
  return fromScratch(digits, count, false);
}

/**
 * https://tc39.es/ecma262/#sec-stringtobigint
 * @param {string} string
 * @returns {bigint | undefined}
 */
export function stringToBigInt(string) {
  'use shared';
  let start = skipLeadingSpace(string);
  const end = skipTrailingSpace(string, start);
  if (start === end) return 0n;
  const first = $charCode(string, start);
  const prefix = first === 0x30 ? unitAt(string, start + 1) | 0x20 : 0;
  const radix = prefix === 0x78 ? 16 : prefix === 0x6f ? 8 : prefix === 0x62 ? 2 : 10;
  if (radix !== 10) start += 2;
  else if (first === 0x2b || first === 0x2d) start++;
  if (start >= end) return undefined;
  for (let index = start; index < end; index++) if (!(digitValue($charCode(string, index)) < radix)) return undefined;
  const width = 31 - $clz32(radix);
  if ((end - start) * width > MAX_BITS) throwTooLarge();
  if (radix !== 10) return readBits(string, start, end, width);
  const powers = powersOf(10, end - start);
  return withSign(readDecimal(string, start, end, powers, $arrayLength(powers)), first === 0x2d);
}
