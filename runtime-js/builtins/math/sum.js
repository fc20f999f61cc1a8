// https://tc39.es/ecma262/#sec-math.sumprecise
// The sum is kept exactly, in units of 2^-1074, as signed columns of 32 bits that carry only now and then.

import { forEachValue } from '../arrays/for-each.js';
import { magnitudeToNumber } from '../bigint/numbers.js';
import { createScratch } from '../binary/scratch.js';
import { FLOAT64_ARRAY } from '../kinds.js';
import { binaryExponent, significand } from '../numbers/binary.js';
import { requireObjectCoercible } from '../objects/conversions.js';
import { throwTypeError } from '../objects/errors.js';

const BASE = 4294967296;
/** 2098 bits for a double, 53 for the count and one for the sign. */
const COLUMNS = 68;

/**
 * Multiplies by `sign` and leaves each column between 0 and the base, but for the last.
 * @param {View} columns
 * @param {number} sign
 */
function carryAll(columns, sign) {
  let carry = 0;
  for (let index = 0; index < COLUMNS; index++) {
    const total = sign * $element(columns, index) + carry;
    carry = index === COLUMNS - 1 ? 0 : $floor(total / BASE);
    $setElement(columns, index, total - carry * BASE);
  }
}

/**
 * @param {View} columns
 * @param {number} x Finite and not 0.
 */
function accumulate(columns, x) {
  const position = binaryExponent($abs(x)) + 1074;
  let rest = $copySign(significand($abs(x)), x) * ((1 << position) >>> 0);
  for (let index = position >> 5; rest !== 0; index++) {
    const above = $trunc(rest / BASE);
    $setElement(columns, index, $element(columns, index) + (rest - above * BASE));
    rest = above;
  }
}

/** @param {any} items */
export function sumPrecise(items) {
  const columns = createScratch(FLOAT64_ARRAY, COLUMNS);
  // The sum of the zeros, infinities and NaNs, which also tells -0 from 0.
  let special = -0;
  forEachValue(requireObjectCoercible(items), (x, index) => {
    if (typeof x !== 'number') throwTypeError('Math.sumPrecise adds only numbers');
    const isSpecial = x === 0 || x - x !== 0;
    special += isSpecial ? x : 0;
    if (!isSpecial) accumulate(columns, x);
    if ((index & 0xfffff) === 0xfffff) carryAll(columns, 1);
  });
  if (special !== 0) return special;
  carryAll(columns, 1);
  const sign = $element(columns, COLUMNS - 1) < 0 ? -1 : 1;
  carryAll(columns, sign);
  const total = $createBigInt(COLUMNS);
  for (let index = 0; index < COLUMNS; index++) $setDigit(total, index, $element(columns, index) >>> 0);
  const size = magnitudeToNumber($finishBigInt(total, false), -1074);
  return size === 0 ? special : sign * size;
}
