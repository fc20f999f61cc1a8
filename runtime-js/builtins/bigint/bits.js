// The operations that see a BigInt in two's complement. They negate digit by digit as they go: a digit is inverted
// and gets a carry, which is 1 until the first digit that is not 0.

import { allocate, bitLength, digitAt, fromWords, hasBitsBelow, MAX_BITS, throwTooLarge, wordAt } from './digits.js';

const AND = 0;
const OR = 1;
const XOR = 2;

/**
 * @param {number} operator
 * @param {number} a
 * @param {number} b
 */
function combine(operator, a, b) {
  'use inline';
  return operator === AND ? a & b : operator === OR ? a | b : a ^ b;
}

/**
 * @param {number} operator
 * @param {bigint} x
 * @param {bigint} y
 */
function combineAny(operator, x, y) {
  'use shared';
  const xSign = $isNegative(x) ? -1 : 0;
  const ySign = $isNegative(y) ? -1 : 0;
  const sign = combine(operator, xSign, ySign);
  let count = $max($digitCount(x), $digitCount(y)) - sign;
  if (operator === AND && xSign === 0) count = $min(count, $digitCount(x));
  if (operator === AND && ySign === 0) count = $min(count, $digitCount(y));
  const result = $createBigInt(count);
  let xCarry = xSign & 1;
  let yCarry = ySign & 1;
  let carry = sign & 1;
  for (let index = 0; index < count; index++) {
    const a = ((digitAt(x, index) ^ xSign) + xCarry) | 0;
    const b = ((digitAt(y, index) ^ ySign) + yCarry) | 0;
    const digit = ((combine(operator, a, b) ^ sign) + carry) | 0;
    if (a !== 0) xCarry = 0;
    if (b !== 0) yCarry = 0;
    if (digit !== 0) carry = 0;
    $setDigit(result, index, digit >>> 0);
  }
  return $finishBigInt(result, sign !== 0);
}

/**
 * @param {number} operator
 * @param {bigint} x
 * @param {bigint} y
 */
function bitwise(operator, x, y) {
  'use inline';
  const isShort =
    operator === AND ? $digitCount(x) <= 2 || $digitCount(y) <= 2 : $digitCount(x) <= 2 && $digitCount(y) <= 2;
  if (!isShort || $isNegative(x) || $isNegative(y)) return combineAny(operator, x, y);
  return fromWords(
    combine(operator, digitAt(x, 0), digitAt(y, 0)),
    combine(operator, digitAt(x, 1), digitAt(y, 1)),
    false,
  );
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigAnd(x, y) {
  'use shared';
  return bitwise(AND, x, y);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigOr(x, y) {
  'use shared';
  return bitwise(OR, x, y);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigXor(x, y) {
  'use shared';
  return bitwise(XOR, x, y);
}

/**
 * @param {bigint} x
 * @param {number} distance Not negative.
 */
export function shiftLeftBy(x, distance) {
  'use shared';
  const count = $digitCount(x);
  if (count === 0) return x;
  if (bitLength(x) + distance > MAX_BITS) throwTooLarge();
  const bits = distance | 0;
  const offset = bits >> 5;
  const result = $createBigInt(count + offset + 1);
  let carry = 0;
  for (let index = 0; index < count; index++) {
    const digit = $digit(x, index);
    $setDigit(result, offset + index, ((digit << bits) | carry) >>> 0);
    carry = (digit >>> 1) >>> ~bits;
  }
  $setDigit(result, offset + count, carry);
  return $finishBigInt(result, $isNegative(x));
}

/**
 * @param {bigint} x
 * @param {number} distance Not negative.
 */
function shiftRightBy(x, distance) {
  'use shared';
  const negative = $isNegative(x);
  if (distance >= $digitCount(x) * 32) return negative ? -1n : 0n;
  const bits = distance | 0;
  if ($digitCount(x) <= 2 && !negative) {
    const high = digitAt(x, 1);
    if (bits >= 32) return fromWords(high >>> bits, 0, false);
    return fromWords(($digit(x, 0) >>> bits) | ((high << 1) << ~bits), high >>> bits, false);
  }
  // Rounding down adds one to the magnitude of a negative number.
  let carry = negative && hasBitsBelow(x, bits) ? 1 : 0;
  const count = $digitCount(x) - (bits >> 5) + carry;
  const result = $createBigInt(count);
  for (let index = 0; index < count; index++) {
    const digit = (wordAt(x, (bits + (index << 5)) | 0) + carry) >>> 0;
    if (digit !== 0) carry = 0;
    $setDigit(result, index, digit);
  }
  return $finishBigInt(result, negative);
}

/** @param {bigint} y */
function shiftDistance(y) {
  'use inline';
  return $digitCount(y) > 1 ? 0xffffffff : digitAt(y, 0);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigShiftLeft(x, y) {
  'use shared';
  return $isNegative(y) ? shiftRightBy(x, shiftDistance(y)) : shiftLeftBy(x, shiftDistance(y));
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigShiftRight(x, y) {
  'use shared';
  return $isNegative(y) ? shiftLeftBy(x, shiftDistance(y)) : shiftRightBy(x, shiftDistance(y));
}

/**
 * The lowest `bits` of the magnitude or, if `complement`, of its negation.
 * @param {bigint} x
 * @param {number} bits
 * @param {boolean} complement
 * @param {boolean} negative
 */
function truncate(x, bits, complement, negative) {
  'use shared';
  const count = $ceil(bits / 32);
  const result = allocate(count);
  const sign = complement ? -1 : 0;
  let carry = sign & 1;
  for (let index = 0; index < count; index++) {
    const digit = ((digitAt(x, index) ^ sign) + carry) | 0;
    if (digit !== 0) carry = 0;
    $setDigit(result, index, (index === count - 1 ? digit & (-1 >>> -bits) : digit) >>> 0);
  }
  return $finishBigInt(result, negative);
}

/**
 * @param {number} bits
 * @param {bigint} x
 */
export function asUintN(bits, x) {
  'use inline';
  if (bits <= 64) return bits === 0 ? 0n : $wrapBigInt(x, bits, false);
  return !$isNegative(x) && bitLength(x) <= bits ? x : truncate(x, bits, $isNegative(x), false);
}

/**
 * @param {number} bits
 * @param {bigint} x
 */
export function asIntN(bits, x) {
  'use inline';
  if (bits <= 64) return bits === 0 ? 0n : $wrapBigInt(x, bits, true);
  if (bitLength(x) < bits) return x;
  const negative = ((wordAt(x, bits - 1) & 1) !== 0) !== ($isNegative(x) && hasBitsBelow(x, bits - 1));
  return truncate(x, bits, negative !== $isNegative(x), negative);
}
