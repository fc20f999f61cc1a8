// Symbols and BigInts, and the tests that take any value.

import { allocate } from './allocator.js';
import {
  BIGINT, DESCRIPTION, DETAIL, DIGITS, DIGIT_BYTES, DIGIT_COUNT, HEADER, KIND_SHIFT, LAYOUT, OWNER, OWN_UNITS, STRING,
  STRING_LENGTH, SYMBOL,
} from './cells.js';
import { stringEqual } from './strings.js';

/** @param {ref} description @param {u32} tag @returns {ref} */
export function createSymbol(description, tag) {
  'use quiet';
  const symbol = allocate(OWN_UNITS - HEADER);
  $storeU32(symbol, LAYOUT, 0);
  $storeU32(symbol, DETAIL, (SYMBOL << KIND_SHIFT) | tag);
  $storeU32(symbol, STRING_LENGTH, 0);
  $storeU32(symbol, DESCRIPTION, description);
  return $ref_at(symbol);
}

/** @param {ref} symbol @returns {ref} */
export function symbolDescription(symbol) {
  'use quiet';
  'use inline';
  return $ref_at($loadU32(symbol, DESCRIPTION));
}

/** @param {ref} symbol @returns {u32} */
export function symbolTag(symbol) {
  'use quiet';
  'use inline';
  return $loadU8(symbol, DETAIL);
}

/** @param {u32} digits @returns {ref} */
export function createBigInt(digits) {
  'use quiet';
  const bytes = ((digits + 1) & -2) << 2;
  const value = allocate(DIGITS - HEADER + bytes);
  $storeU32(value, LAYOUT, 0);
  $storeU32(value, DETAIL, BIGINT << KIND_SHIFT);
  $storeU32(value, DIGIT_COUNT, digits);
  $storeU32(value, DIGIT_BYTES, bytes);
  $storeU32(value, OWNER, 0);
  for (let at = 0; at !== bytes; at += 8) $storeU64(value + at, DIGITS, 0n);
  return $ref_at(value);
}

/** @param {ref} value @param {boolean} negative @returns {ref} */
export function finishBigInt(value, negative) {
  'use quiet';
  let count = digitCount(value);
  while (count !== 0 && digit(value, count - 1) === 0) count--;
  $storeU32(value, DIGIT_COUNT, count);
  $storeU8(value, DETAIL, negative && count !== 0);
  return value;
}

/** @param {ref} value @returns {u32} */
export function digitCount(value) {
  'use quiet';
  'use inline';
  return $loadU32(value, DIGIT_COUNT);
}

/** @param {ref} value @returns {boolean} */
export function isNegative(value) {
  'use quiet';
  'use inline';
  return $loadU8(value, DETAIL) !== 0;
}

/** @param {ref} value @param {u32} index @returns {u32} */
export function digit(value, index) {
  'use quiet';
  'use inline';
  return $loadWord(value, value + DIGITS, index);
}

/** @param {ref} value @param {u32} index @param {u32} bits */
export function setDigit(value, index, bits) {
  'use inline';
  $storeWord(value, value + DIGITS, index, bits);
}

/** @param {any} a @param {any} b @returns {boolean} */
export function strictEqual(a, b) {
  'use quiet';
  if ($is_number(a)) return $is_number(b) && $unbox_f64(a) === $unbox_f64(b);
  if ($is_number(b)) return false;
  const left = $unbox_ref(a);
  const right = $unbox_ref(b);
  if (left === right) return true;
  const kind = left.$Kind;
  if (kind !== right.$Kind) return false;
  if (kind === STRING) return stringEqual(left, right);
  if (kind !== BIGINT || digitCount(left) !== digitCount(right) || isNegative(left) !== isNegative(right)) return false;
  for (let index = 0; index !== digitCount(left); index++) {
    if (digit(left, index) !== digit(right, index)) return false;
  }
  return true;
}

/** @param {any} value @returns {boolean} */
export function isTruthy(value) {
  'use quiet';
  if ($is_number(value)) return $f64_truthy($unbox_f64(value));
  const cell = $unbox_ref(value);
  if (cell.$Kind === STRING) return cell.$StringLength !== 0;
  return cell.$Kind === BIGINT ? digitCount(cell) !== 0 : $ref_is_truthy(cell);
}
