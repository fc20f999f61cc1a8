// https://tc39.es/ecma262/#sec-atomics-object, with plain accesses unless the memory is shared.

import { createPromise, resolvePromise } from '../async/promise.js';
import { asIntN } from '../bigint/bits.js';
import { toBigInt } from '../bigint/operations.js';
import '../host/timers.js';
import { clock } from '../host/services.js';
import { BIGINT64_ARRAY, FLOAT32_ARRAY, INT32_ARRAY, UINT8_CLAMPED_ARRAY } from '../kinds.js';
import { toIndex, toIntegerOrInfinity } from '../objects/conversions.js';
import { createObject, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { getElement, setElement } from './exotic.js';
import { elementSize } from './scratch.js';
import {
  ADD,
  AND,
  EXCHANGE,
  OR,
  STORE,
  SUB,
  XOR,
  compareExchangeShared,
  hasThreads,
  loadShared,
  notifyShared,
  updateShared,
  waitShared,
} from './threads.js';
import { checkedLength, requireTypedArray } from './views.js';

const AtomicsObject = createObject();
defineGlobal('Atomics', AtomicsObject);
defineToStringTag(AtomicsObject, 'Atomics');

/**
 * https://tc39.es/ecma262/#sec-validateintegertypedarray
 * @param {any} value
 * @param {boolean} isWaitable
 */
function requireIntegerArray(value, isWaitable) {
  const view = requireTypedArray(value);
  checkedLength(view);
  const kind = $kind(view);
  const isInteger = kind !== UINT8_CLAMPED_ARRAY && (kind < FLOAT32_ARRAY || kind >= BIGINT64_ARRAY);
  if (isWaitable ? kind === INT32_ARRAY || kind === BIGINT64_ARRAY : isInteger) return view;
  return throwTypeError('Atomics do not work on this kind of typed array');
}

/**
 * https://tc39.es/ecma262/#sec-validateatomicaccess
 * @param {View} view
 * @param {any} position
 */
function toAtomicIndex(view, position) {
  const length = $viewLength(view);
  const index = toIndex(position, 'Invalid atomic access index');
  return index < length ? index : throwRangeError('Invalid atomic access index');
}

/**
 * @param {View} view
 * @param {any} value
 * @returns {any}
 */
function toOperand(view, value) {
  return $kind(view) < BIGINT64_ARRAY ? toIntegerOrInfinity(value) : toBigInt(value);
}

/**
 * Converting the arguments may have left the index out of bounds.
 * @param {View} view
 * @param {number} index
 */
function revalidate(view, index) {
  if (index >= checkedLength(view)) throwRangeError('Invalid atomic access index');
}

/**
 * @param {View} view
 * @param {number} index
 */
function load(view, index) {
  return hasThreads ? loadShared(view, index) : getElement(view, index);
}

/**
 * Returns the old element.
 * @param {number} operation
 * @param {View} view
 * @param {number} index
 * @param {any} operand
 * @param {(old: any, operand: any) => any} combine
 */
function update(operation, view, index, operand, combine) {
  const bits = typeof operand === 'number' ? operand | 0 : operand;
  revalidate(view, index);
  if (hasThreads) return updateShared(operation, view, index, bits, combine);
  const old = getElement(view, index);
  setElement(view, index, combine(old, bits));
  return old;
}

/** @type {(old: any, operand: any) => any} */
const replace = (_, operand) => operand;

/**
 * @param {string} name
 * @param {number} operation
 * @param {(old: any, operand: any) => any} combine
 */
function defineUpdate(name, operation, combine) {
  defineMethod(AtomicsObject, name, 3, function (array, position, value) {
    const view = requireIntegerArray(array, false);
    const index = toAtomicIndex(view, position);
    return update(operation, view, index, toOperand(view, value), combine);
  });
}

defineUpdate('add', ADD, (old, operand) => old + operand);
defineUpdate('and', AND, (old, operand) => old & operand);
defineUpdate('exchange', EXCHANGE, replace);
defineUpdate('or', OR, (old, operand) => old | operand);
defineUpdate('sub', SUB, (old, operand) => old - operand);
defineUpdate('xor', XOR, (old, operand) => old ^ operand);

defineMethod(AtomicsObject, 'compareExchange', 4, function (array, position, expectedValue, replacementValue) {
  const view = requireIntegerArray(array, false);
  const index = toAtomicIndex(view, position);
  const expected = toOperand(view, expectedValue);
  const replacement = toOperand(view, replacementValue);
  revalidate(view, index);
  if (hasThreads) return compareExchangeShared(view, index, expected, replacement);
  const old = getElement(view, index);
  const differences = old ^ expected;
  const isEqual =
    typeof differences === 'bigint'
      ? asIntN(64, differences) === 0n
      : differences << (32 - 8 * elementSize($kind(view))) === 0;
  if (isEqual) setElement(view, index, replacement);
  return old;
});

defineMethod(AtomicsObject, 'load', 2, function (array, position) {
  const view = requireIntegerArray(array, false);
  const index = toAtomicIndex(view, position);
  revalidate(view, index);
  return load(view, index);
});

defineMethod(AtomicsObject, 'store', 3, function (array, position, value) {
  const view = requireIntegerArray(array, false);
  const index = toAtomicIndex(view, position);
  const operand = toOperand(view, value);
  update(STORE, view, index, operand, replace);
  return operand;
});

defineMethod(AtomicsObject, 'isLockFree', 1, function (size) {
  const bytes = toIntegerOrInfinity(size);
  return bytes === 1 || bytes === 2 || bytes === 4 || bytes === 8;
});

defineMethod(AtomicsObject, 'pause', 0, function (count) {
  if (count !== undefined && (typeof count !== 'number' || count - $trunc(count) !== 0)) {
    throwTypeError('Argument is not an integer');
  }
});

/**
 * The start of https://tc39.es/ecma262/#sec-dowait: where to wait, and for how long, which is -1 for another value.
 * @param {any} array
 * @param {any} position
 * @param {any} value
 * @param {any} timeout
 */
function prepareWait(array, position, value, timeout) {
  const view = requireIntegerArray(array, true);
  if ($viewBuffer(view)?.$shared === undefined) throwTypeError('Not a shared typed array');
  const index = toAtomicIndex(view, position);
  const expected = $kind(view) === INT32_ARRAY ? +value | 0 : asIntN(64, toBigInt(value));
  const time = +timeout;
  const duration = load(view, index) !== expected ? -1 : time === time ? $max(time, 0) : Infinity;
  const offset = $viewOffset(view) + index * elementSize($kind(view));
  return { view, index, expected, buffer: $viewBuffer(view), offset, duration };
}

defineMethod(AtomicsObject, 'wait', 4, function (array, position, value, timeout) {
  const { view, index, expected, duration } = prepareWait(array, position, value, timeout);
  if (duration < 0) return 'not-equal';
  if (hasThreads) return waitShared(view, index, expected, duration);
  if (duration === Infinity) throwTypeError('Atomics.wait would never return, as there is no other agent');
  if (duration > 0) for (const end = clock() + duration; clock() < end;);
  return 'timed-out';
});

/**
 * A buffer keeps these in its optional slot `$waiters`.
 * @typedef {{ offset: number, promise: any, timer: any }} Waiter
 */

const setTimer = $Global.setTimeout;
const clearTimer = $Global.clearTimeout;

/**
 * Ends the wait of the first `limit` waiters that match, and returns how many did.
 * @param {Waiter[]} waiters
 * @param {(waiter: Waiter) => boolean} matches
 * @param {number} limit
 * @param {string} outcome
 */
function wake(waiters, matches, limit, outcome) {
  let woken = 0;
  for (let index = 0; index < $arrayLength(waiters); index++) {
    const waiter = $item(waiters, index);
    if (woken < limit && matches(waiter)) {
      woken++;
      clearTimer(waiter.timer);
      resolvePromise(waiter.promise, outcome);
    } else {
      $setItem(waiters, index - woken, waiter);
    }
  }
  $shorten(waiters, $arrayLength(waiters) - woken);
  return woken;
}

defineMethod(AtomicsObject, 'waitAsync', 4, function (array, position, value, timeout) {
  const wait = prepareWait(array, position, value, timeout);
  if (wait.duration <= 0) return { async: false, value: wait.duration < 0 ? 'not-equal' : 'timed-out' };
  if (hasThreads) throwTypeError('WebAssembly cannot wait asynchronously; call Atomics.waitAsync in the host');
  const waiters = wait.buffer?.$waiters ?? [];
  wait.buffer.$waiters = waiters;
  /** @type {Waiter} */
  const waiter = { offset: wait.offset, promise: createPromise(), timer: undefined };
  $append(waiters, waiter);
  if (wait.duration < Infinity) {
    const expire = () => wake(waiters, (other) => other === waiter, 1, 'timed-out');
    waiter.timer = setTimer(expire, $min($ceil(wait.duration), 0x7fffffff));
  }
  return { async: true, value: waiter.promise };
});

defineMethod(AtomicsObject, 'notify', 3, function (array, position, count) {
  const view = requireIntegerArray(array, true);
  const index = toAtomicIndex(view, position);
  const offset = $viewOffset(view) + index * elementSize($kind(view));
  const limit = count === undefined ? Infinity : toIntegerOrInfinity(count);
  if (hasThreads) return $viewBuffer(view)?.$shared ? notifyShared(view, index, limit) : 0;
  const waiters = $viewBuffer(view)?.$waiters;
  return waiters === undefined ? 0 : wake(waiters, (waiter) => waiter.offset === offset, limit, 'ok');
});
