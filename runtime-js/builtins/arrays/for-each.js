// Consuming an iterator inside a built-in.

import { ARRAY } from '../kinds.js';
import { getIteratorFromMethod, iteratorCloseOnThrow, iteratorStep } from '../language/iteration.js';
import { isPlainIteration, plainLength } from '../language/plain-iteration.js';
import { symbolIterator } from '../objects/symbols.js';
import { isPlainArray } from './elements.js';

/** @typedef {import('../language/iteration.js').IteratorRecord} IteratorRecord */

/**
 * Calls `action`, and closes the iterator if it throws.
 * @template T
 * @param {IteratorRecord} record
 * @param {(value: any, index: number) => T} action
 * @param {any} value
 * @param {number} index
 */
export function callOrClose(record, action, value, index) {
  'use inline';
  try {
    return action(value, index);
  } catch (error) {
    iteratorCloseOnThrow(record);
    throw error;
  }
}

/**
 * Visits the values of an iterable, and returns their count.
 * @param {any} iterable
 * @param {(value: any, index: number) => void} visit
 * @param {any} method Its `Symbol.iterator`, if that has been read.
 */
export function forEachValue(iterable, visit, method = iterable[symbolIterator]) {
  'use inline';
  let index = 0;
  if (isPlainIteration(iterable, method)) {
    for (; index < plainLength(iterable); index++) visit(iterable[index], index);
    return index;
  }
  const record = getIteratorFromMethod(iterable, method);
  for (let step; (step = iteratorStep(record)) !== undefined; index++) callOrClose(record, visit, step.value, index);
  return index;
}

/**
 * Whether the value is an array that iterating reads without running any of the program's code.
 * @param {any} value
 * @param {any} method Its `Symbol.iterator`.
 */
export function isPlainlyIterated(value, method) {
  'use inline';
  return $kind(value) === ARRAY && isPlainIteration(value, method) && isPlainArray(value, $arrayLength(value));
}
