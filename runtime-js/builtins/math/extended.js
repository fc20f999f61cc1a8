// Arithmetic on the sum of two doubles, a head and a tail, which is how the functions of Math round only once.
//
// Nothing in this folder but `random` and `sumPrecise` uses a table, an object or a variable, so each function is pure
// and a module that calls one needs no memory.

import { productError } from '../numbers/binary.js';

/** Adding this to a number below 2^51 rounds it to an integer, which is then the low word of the sum. */
export const ROUNDER = 6755399441055744;

/**
 * What rounding took from `a + b`, where `a` is 0 or has no smaller exponent than `b`.
 * @param {number} a
 * @param {number} b
 */
export function orderedSumError(a, b) {
  'use inline';
  return a - (a + b) + b;
}

/**
 * What rounding took from `a + b`.
 * @param {number} a
 * @param {number} b
 */
export function sumError(a, b) {
  'use inline';
  const sum = a + b;
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/**
 * `head + middle + tail` with one rounding that matters; the three are in order of size.
 * @param {number} head
 * @param {number} middle
 * @param {number} tail
 */
export function sumOfThree(head, middle, tail) {
  'use inline';
  return head + middle + (orderedSumError(head, middle) + tail);
}

/**
 * The nearest multiple of 2^-25. Below 1, half its square is exact, and so is the sum of both with 1.
 * @param {number} x
 */
export function coarse(x) {
  'use inline';
  return x + 201326592 - 201326592;
}

/**
 * The leading 17 bits, whose cube is exact.
 * @param {number} x
 */
export function leadingThird(x) {
  'use inline';
  const spread = x * 68719476737;
  return spread - (spread - x);
}

/**
 * What `top / bottom` lacks of the quotient of the two sums. The tail of `bottom` is at most an ulp of it.
 * @param {number} top
 * @param {number} topTail
 * @param {number} bottom
 * @param {number} bottomTail
 */
export function quotientError(top, topTail, bottom, bottomTail) {
  const quotient = top / bottom;
  return (top - quotient * bottom - productError(quotient, bottom) + (topTail - quotient * bottomTail)) / bottom;
}

/**
 * The quotient of two sums, whose tails need only be smaller than their heads.
 * @param {number} top
 * @param {number} topTail
 * @param {number} bottom
 * @param {number} bottomTail
 */
export function divideSums(top, topTail, bottom, bottomTail) {
  const dividend = top + topTail;
  const divisor = bottom + bottomTail;
  const error = quotientError(dividend, orderedSumError(top, topTail), divisor, orderedSumError(bottom, bottomTail));
  return dividend / divisor + error;
}

/**
 * What `root`, the rounded square root of a positive `square`, lacks of the root of `square + tail`.
 * @param {number} root
 * @param {number} square
 * @param {number} tail
 */
export function rootError(root, square, tail) {
  'use inline';
  return (square - root * root - productError(root, root) + tail) / (root + root);
}
