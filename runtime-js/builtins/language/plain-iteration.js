// Spread and array patterns, and the test that lets them and `for…of` step through an array by index.

import { isPlainArray } from '../arrays/elements.js';
import { ArrayIteratorPrototype, arrayIteratorNext, arrayValues, typedArrayValues } from '../arrays/iterator.js';
import { checkedLength } from '../binary/views.js';
import { ARRAY, DATA_VIEW, INT8_ARRAY } from '../kinds.js';
import { HIDDEN } from '../objects/attributes.js';
import { throwTypeError } from '../objects/errors.js';
import { symbolIterator } from '../objects/symbols.js';
import { IteratorPrototype } from './iterator-prototypes.js';
import {
  appendRemaining,
  getIteratorFromMethod,
  iteratorClose,
  iteratorCloseOnThrow,
  iteratorStep,
  iteratorStepValue,
} from './iteration.js';

/** @typedef {import('./iteration.js').IteratorRecord} IteratorRecord */

/** Up to this many items are appended one by one, which the optimizer can see through. */
const SHORT_SPREAD = 4;

/**
 * Whether iterating would only read the length and the elements in turn. It runs none of the program's code.
 * @param {any} iterable
 * @param {any} method its `Symbol.iterator`
 */
export function isPlainIteration(iterable, method) {
  'use inline';
  if ($kind(iterable) === ARRAY) {
    if (method !== arrayValues) return false;
  } else if (!($kind(iterable) >= INT8_ARRAY && $kind(iterable) < DATA_VIEW) || method !== typedArrayValues) {
    return false;
  }
  return (
    $ownFlags(ArrayIteratorPrototype, 'next') === HIDDEN &&
    $ownValue(ArrayIteratorPrototype, 'next') === arrayIteratorNext &&
    $getProto(ArrayIteratorPrototype) === IteratorPrototype &&
    $getProto(IteratorPrototype) === $ObjectPrototype &&
    !('return' in ArrayIteratorPrototype)
  );
}

/** @param {any} iterable an array or a typed array */
export function plainLength(iterable) {
  'use inline';
  return $kind(iterable) === ARRAY ? $arrayLength(iterable) : checkedLength(iterable);
}

/**
 * @param {any[]} list
 * @param {any} iterable an array or a typed array
 * @param {number} start
 */
function appendPlain(list, iterable, start) {
  const length = plainLength(iterable);
  if (length - start > SHORT_SPREAD && isPlainArray(iterable, length) && $denseLength(list) === $arrayLength(list)) {
    $appendItems(list, iterable, start);
  } else for (let index = start; index < plainLength(iterable); index++) $append(list, iterable[index]);
  return list;
}

/**
 * @param {any} iterable an array or a typed array
 * @param {number} start
 */
export function plainRest(iterable, start) {
  return appendPlain([], iterable, start);
}

/**
 * @param {any[]} list
 * @param {any} iterable
 */
export function appendSpread(list, iterable) {
  if (iterable == null) return throwTypeError('Value is not iterable');
  const method = iterable[symbolIterator];
  if (isPlainIteration(iterable, method)) appendPlain(list, iterable, 0);
  else appendRemaining(list, getIteratorFromMethod(iterable, method));
}

/** @param {any[]} list */
export function appendHole(list) {
  $setArrayLength(list, $arrayLength(list) + 1);
}

// https://tc39.es/ecma262/#sec-runtime-semantics-iteratorbindinginitialization

/** @param {IteratorRecord} record */
export function takeElement(record) {
  return record.$done ? undefined : iteratorStepValue(record);
}

/** @param {IteratorRecord} record */
export function skipElement(record) {
  if (!record.$done) iteratorStep(record);
}

/** @param {IteratorRecord} record */
export function takeRest(record) {
  return record.$done ? [] : appendRemaining([], record);
}

/** @param {IteratorRecord} record */
export function finishElements(record) {
  if (!record.$done) iteratorClose(record);
}

/** @param {IteratorRecord} record */
export function abandonElements(record) {
  if (!record.$done) iteratorCloseOnThrow(record);
}
