// https://tc39.es/ecma262/#sec-operations-on-iterator-objects

import { OBJECT } from '../kinds.js';
import { throwTypeError } from '../objects/errors.js';
import { getMethod } from '../objects/properties.js';
import { symbolIterator } from '../objects/symbols.js';

export { AsyncIteratorPrototype, IteratorPrototype } from './iterator-prototypes.js';

/**
 * `$done` is set once the iterator has finished or thrown, and so must not be closed.
 * @typedef {{ $iterator: any, $next: any, $done: boolean }} IteratorRecord
 */

/**
 * https://tc39.es/ecma262/#sec-createiterresultobject
 * @param {any} value
 * @param {boolean} done
 */
export function iteratorResult(value, done) {
  'use inline';
  return { value, done };
}

/**
 * @param {any} result
 * @returns {any}
 */
export function requireIteratorResult(result) {
  'use inline';
  return $isObject(result) ? result : throwTypeError('Iterator result is not an object');
}

/**
 * Calls an iterable's `Symbol.iterator` or `Symbol.asyncIterator` method.
 * @param {any} iterable
 * @param {any} method
 * @returns {any}
 */
export function openIterator(iterable, method) {
  'use inline';
  if (typeof method !== 'function') throwTypeError('Value is not iterable');
  const iterator = $call(method, iterable);
  return $isObject(iterator) ? iterator : throwTypeError('Iterator is not an object');
}

/**
 * https://tc39.es/ecma262/#sec-getiteratordirect
 * @param {any} iterator
 * @returns {IteratorRecord}
 */
export function getIteratorDirect(iterator) {
  'use inline';
  const next = iterator.next;
  const record = $create(OBJECT, null);
  record.$iterator = iterator;
  record.$next = next;
  record.$done = false;
  return record;
}

/**
 * https://tc39.es/ecma262/#sec-getiteratorfrommethod
 * @param {any} iterable
 * @param {any} method
 */
export function getIteratorFromMethod(iterable, method) {
  'use inline';
  return getIteratorDirect(openIterator(iterable, method));
}

/**
 * https://tc39.es/ecma262/#sec-getiterator
 * @param {any} iterable
 */
export function getIterator(iterable) {
  'use inline';
  return getIteratorFromMethod(iterable, iterable[symbolIterator]);
}

/**
 * https://tc39.es/ecma262/#sec-iteratorstep: the result object, or undefined at the end.
 * @param {IteratorRecord} record
 */
export function iteratorStep(record) {
  'use inline';
  // Set first, so that it stays set if the iterator throws.
  record.$done = true;
  const result = requireIteratorResult($call(record.$next, record.$iterator));
  if (result.done) return undefined;
  record.$done = false;
  return result;
}

/**
 * https://tc39.es/ecma262/#sec-iteratorstepvalue. Test `record.$done` afterwards.
 * @param {IteratorRecord} record
 */
export function iteratorStepValue(record) {
  'use inline';
  const result = iteratorStep(record);
  if (result === undefined) return undefined;
  record.$done = true;
  const value = result.value;
  record.$done = false;
  return value;
}

/**
 * https://tc39.es/ecma262/#sec-iteratorclose, for any completion but a throw.
 * @param {any} iterator
 */
export function closeIterator(iterator) {
  const close = getMethod(iterator, 'return');
  if (close !== undefined) requireIteratorResult($call(close, iterator));
}

/**
 * The same while an exception is on its way, which the caller rethrows.
 * @param {any} iterator
 */
export function closeIteratorOnThrow(iterator) {
  try {
    const close = iterator.return;
    if (typeof close === 'function') $call(close, iterator);
  } catch {
    // The first exception wins.
  }
}

/** @param {IteratorRecord} record */
export function iteratorClose(record) {
  closeIterator(record.$iterator);
}

/** @param {IteratorRecord} record */
export function iteratorCloseOnThrow(record) {
  closeIteratorOnThrow(record.$iterator);
}

/**
 * Appends what the iterator has left. A built-in `next` may have a slot `$appendMany`, which takes many steps at once.
 * @param {any[]} list
 * @param {IteratorRecord} record
 */
export function appendRemaining(list, record) {
  const appendMany = record.$next?.$appendMany;
  if (appendMany !== undefined && $denseLength(list) === $arrayLength(list)) appendMany(list, record.$iterator);
  for (let result; (result = iteratorStep(record)) !== undefined; ) {
    record.$done = true;
    $append(list, result.value);
  }
  return list;
}

/**
 * https://tc39.es/ecma262/#sec-iteratortolist
 * @param {IteratorRecord} record
 */
export function iteratorToList(record) {
  return appendRemaining([], record);
}

/** @param {any} iterable */
export function iterableToList(iterable) {
  return iteratorToList(getIterator(iterable));
}
