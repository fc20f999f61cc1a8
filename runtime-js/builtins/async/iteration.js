// Async iterators, and https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects

import { OBJECT } from '../kinds.js';
import {
  getIterator,
  getIteratorDirect,
  iteratorClose,
  iteratorCloseOnThrow,
  iteratorResult,
  openIterator,
  requireIteratorResult,
} from '../language/iteration.js';
import { AsyncIteratorPrototype } from '../language/iterator-prototypes.js';
import { createObject, defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { getMethod } from '../objects/properties.js';
import { symbolAsyncDispose, symbolAsyncIterator } from '../objects/symbols.js';

/** @typedef {import('../language/iteration.js').IteratorRecord} IteratorRecord */

const AsyncFromSyncIteratorPrototype = createObject(AsyncIteratorPrototype);

/** @param {IteratorRecord} record */
export function createAsyncFromSyncIterator(record) {
  const iterator = $create(OBJECT, AsyncFromSyncIteratorPrototype);
  iterator.$syncRecord = record;
  return iterator;
}

/**
 * The iterator of a `for await`.
 * @param {any} iterable
 */
export function openAsyncIterator(iterable) {
  const method = getMethod(iterable, symbolAsyncIterator);
  return method === undefined ? createAsyncFromSyncIterator(getIterator(iterable)) : openIterator(iterable, method);
}

/** @param {any} iterable */
export function getAsyncIterator(iterable) {
  return getIteratorDirect(openAsyncIterator(iterable));
}

/**
 * Calls a method of the sync iterator, then https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation
 * @param {IteratorRecord} record
 * @param {'next' | 'return' | 'throw'} name
 * @param {boolean} hasValue
 * @param {any} value
 */
async function forward(record, name, hasValue, value) {
  const iterator = record.$iterator;
  const method = name === 'next' ? record.$next : getMethod(iterator, name);
  if (method === undefined && name === 'return') return iteratorResult(value, true);
  if (method === undefined && name === 'throw') {
    iteratorClose(record);
    throwTypeError("The iterator does not have a 'throw' method");
  }
  const result = requireIteratorResult(hasValue ? $call(method, iterator, value) : $call(method, iterator));
  const done = !!result.done;
  const pending = result.value;
  try {
    return iteratorResult(await pending, done);
  } catch (error) {
    if (!done && name !== 'return') iteratorCloseOnThrow(record);
    throw error;
  }
}

defineMethod(AsyncFromSyncIteratorPrototype, 'next', 1, function (value) {
  return forward(this.$syncRecord, 'next', $argumentCount() > 0, value);
});

defineMethod(AsyncFromSyncIteratorPrototype, 'return', 1, function (value) {
  return forward(this.$syncRecord, 'return', $argumentCount() > 0, value);
});

defineMethod(AsyncFromSyncIteratorPrototype, 'throw', 1, function (value) {
  return forward(this.$syncRecord, 'throw', $argumentCount() > 0, value);
});

defineMethod(AsyncIteratorPrototype, symbolAsyncDispose, 0, async function () {
  const close = getMethod(this, 'return');
  if (close !== undefined) await $call(close, this);
});
