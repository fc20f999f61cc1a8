// Atomics in a memory that threads share. An element of 32 bits has an instruction for each operation; the others are
// built on compare-and-exchange. `core/atomics.js` has the same numbers.

import { BIGINT64_ARRAY, INT16_ARRAY, INT32_ARRAY, UINT32_ARRAY } from '../kinds.js';
import { setElement } from './exotic.js';
import { createScratch, elementSize } from './scratch.js';

/** The compiler sets it before the program runs. */
export let hasThreads = false;

const LOAD = 0;
export const STORE = 1;
export const ADD = 2;
export const SUB = 3;
export const AND = 4;
export const OR = 5;
export const XOR = 6;
export const EXCHANGE = 7;
const COMPARE_EXCHANGE = 8;
const COMPARE_EXCHANGE_8 = 9;
const COMPARE_EXCHANGE_16 = 10;
const COMPARE_EXCHANGE_64 = 11;
const WAIT = 12;
const WAIT_64 = 13;
const NOTIFY = 14;

/** Operands and results of 64 bits. */
const wide = createScratch(BIGINT64_ARRAY, 2);

/** @param {View} view */
function hasWords(view) {
  'use inline';
  return $kind(view) === INT32_ARRAY || $kind(view) === UINT32_ARRAY;
}

/**
 * @param {number} operation
 * @param {View} view One that `hasWords`.
 * @param {number} index
 * @param {number} x
 */
function onWord(operation, view, index, x, y = 0) {
  'use inline';
  const word = $atomic(operation, view, index << 2, x, y);
  return $kind(view) === UINT32_ARRAY ? word >>> 0 : word;
}

/**
 * @param {View} view
 * @param {number} index
 * @param {any} expected
 * @param {any} replacement
 * @returns {any}
 */
export function compareExchangeShared(view, index, expected, replacement) {
  const kind = $kind(view);
  if ($kind(view) >= BIGINT64_ARRAY) {
    setElement(wide, 0, expected);
    setElement(wide, 1, replacement);
    $atomic(COMPARE_EXCHANGE_64, view, index << 3, $address(wide), 0);
    const low = $read(wide, 0, INT32_ARRAY);
    const high = $read(wide, 4, INT32_ARRAY);
    return $joinBigInt(low, high, kind === BIGINT64_ARRAY);
  }
  if (hasWords(view)) return onWord(COMPARE_EXCHANGE, view, index, expected, replacement | 0);
  const operation = kind < INT16_ARRAY ? COMPARE_EXCHANGE_8 : COMPARE_EXCHANGE_16;
  $write(wide, 0, INT32_ARRAY, $atomic(operation, view, index * elementSize(kind), expected, replacement | 0));
  return $read(wide, 0, kind);
}

/**
 * @param {View} view
 * @param {number} index
 */
export function loadShared(view, index) {
  if (hasWords(view)) return onWord(LOAD, view, index, 0);
  const zero = $kind(view) >= BIGINT64_ARRAY ? 0n : 0;
  return compareExchangeShared(view, index, zero, zero);
}

/**
 * Returns the old element.
 * @param {number} operation
 * @param {View} view
 * @param {number} index
 * @param {any} operand A BigInt or an int32.
 * @param {(old: any, operand: any) => any} combine What the operation does.
 */
export function updateShared(operation, view, index, operand, combine) {
  if (hasWords(view)) return onWord(operation, view, index, operand);
  for (;;) {
    const old = loadShared(view, index);
    if (compareExchangeShared(view, index, old, combine(old, operand)) === old) return old;
  }
}

/**
 * @param {View} view
 * @param {number} index
 * @param {any} expected
 * @param {number} milliseconds
 */
export function waitShared(view, index, expected, milliseconds) {
  if (typeof expected === 'bigint') setElement(wide, 0, expected);
  const outcome =
    typeof expected === 'bigint'
      ? $atomic(WAIT_64, view, index << 3, $address(wide), milliseconds)
      : $atomic(WAIT, view, index << 2, expected, milliseconds);
  return outcome === 0 ? 'ok' : outcome === 1 ? 'not-equal' : 'timed-out';
}

/**
 * @param {View} view
 * @param {number} index
 * @param {number} limit
 */
export function notifyShared(view, index, limit) {
  return $atomic(NOTIFY, view, index * elementSize($kind(view)), $max(0, $min(limit, 0x7fffffff)), 0);
}
