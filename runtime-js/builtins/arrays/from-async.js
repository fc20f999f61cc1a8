// https://tc39.es/ecma262/#sec-array.fromasync

import { createAsyncFromSyncIterator } from '../async/iteration.js';
import { getIteratorFromMethod, requireIteratorResult } from '../language/iteration.js';
import { toObject } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { getMethod, lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { symbolAsyncIterator, symbolIterator } from '../objects/symbols.js';
import { ArrayConstructor } from './create.js';
import { appendResult, createResult, defineResult, staticSpecies } from './elements.js';

/**
 * @param {any} receiver
 * @param {any} items
 * @param {any} mapper
 * @param {any} thisArg
 */
async function fromAsync(receiver, items, mapper, thisArg) {
  if (mapper !== undefined) requireCallable(mapper);
  const species = staticSpecies(receiver);
  const asyncMethod = getMethod(items, symbolAsyncIterator);
  const method = asyncMethod ?? getMethod(items, symbolIterator);
  if (method === undefined) {
    const source = toObject(items);
    const length = lengthOfArrayLike(source);
    const result = createResult(species, length);
    for (let index = 0; index < length; index++) {
      const value = await source[index];
      defineResult(species, result, index, mapper === undefined ? value : await $call(mapper, thisArg, value, index));
    }
    result.length = length;
    return result;
  }
  const result = species === undefined ? [] : new species();
  const record = getIteratorFromMethod(items, method);
  const iterator = asyncMethod === undefined ? createAsyncFromSyncIterator(record) : record.$iterator;
  const next = asyncMethod === undefined ? iterator.next : record.$next;
  for (let index = 0; ; index++) {
    const step = requireIteratorResult(await $call(next, iterator));
    if (step.done) {
      result.length = index;
      return result;
    }
    const value = step.value;
    try {
      appendResult(species, result, index, mapper === undefined ? value : await $call(mapper, thisArg, value, index));
    } catch (error) {
      try {
        const close = getMethod(iterator, 'return');
        if (close !== undefined) await $call(close, iterator);
      } catch {
        // The first exception wins.
      }
      throw error;
    }
  }
}

defineMethod(ArrayConstructor, 'fromAsync', 1, function (items, mapper, thisArg) {
  return fromAsync(this, items, mapper, thisArg);
});
