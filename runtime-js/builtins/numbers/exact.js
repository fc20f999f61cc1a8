// The exact decimal expansion of a double, or of a point between two. Printing and parsing come here for the rare
// cases that 100 bits cannot decide.

import { isDigit } from '../strings/characters.js';
import { createWords } from '../strings/units.js';
import { binaryExponent, significand, smallPower } from './binary.js';

const LIMB = 1e7;
const LIMB_DIGITS = 7;

/** Least significant first. The longest expansion has 769 digits. */
const limbs = createWords(112);
let limbCount = 0;
let digitCount = 0;

/**
 * @param {number} factor At most 5^12, so that every product is exact.
 * @param {number} carry
 */
function multiplyAndAdd(factor, carry) {
  'use shared';
  let index = 0;
  for (; index < limbCount || carry !== 0; index++) {
    const sum = (index < limbCount ? $element(limbs, index) * factor : 0) + carry;
    carry = $floor(sum / LIMB);
    $setElement(limbs, index, sum - carry * LIMB);
  }
  limbCount = index;
}

/**
 * Expands `x` plus some quarters of its last place, which is positive. Returns how many digits stand before the point.
 * @param {number} x
 * @param {number} quarters
 */
export function expand(x, quarters) {
  'use shared';
  const exponent = binaryExponent(x) - 2;
  limbCount = 0;
  multiplyAndAdd(1, significand(x) + (quarters >> 2));
  multiplyAndAdd(4, quarters & 3);
  for (let left = $abs(exponent); left > 0; left -= 12) {
    multiplyAndAdd(smallPower(exponent < 0 ? 5 : 2, $min(left, 12)), 0);
  }
  digitCount = (limbCount - 1) * LIMB_DIGITS;
  for (let top = $element(limbs, limbCount - 1); top !== 0; top = (top / 10) | 0) digitCount++;
  return digitCount + $min(exponent, 0);
}

/**
 * A digit of the last expansion, counted from its first. Zeros follow the last.
 * @param {number} index
 */
export function expandedDigit(index) {
  'use shared';
  const place = (digitCount - 1 - index) | 0;
  if (place < 0) return 0;
  return (($element(limbs, (place / LIMB_DIGITS) | 0) / smallPower(10, place % LIMB_DIGITS)) | 0) % 10;
}

/**
 * Compares the decimal `0.digits * 10^point` with `x` plus some quarters of its last place.
 * @param {string} digits The first is not 0. A decimal point among them is skipped.
 * @param {number} point
 * @param {number} x
 * @param {number} quarters
 * @returns {number} Negative if the decimal is less, and zero if they are equal.
 */
export function compareExactly(digits, point, x, quarters) {
  'use cold';
  let order = point - expand(x, quarters);
  let compared = 0;
  for (let index = 0; order === 0 && (index < $stringLength(digits) || compared < digitCount); index++) {
    const unit = index < $stringLength(digits) ? $charCode(digits, index) : 0x30;
    if (isDigit(unit)) order = unit - 0x30 - expandedDigit(compared++);
  }
  return order;
}
