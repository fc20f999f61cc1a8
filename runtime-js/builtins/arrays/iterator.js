// https://tc39.es/ecma262/#sec-array-iterator-objects

import { checkedLength, requireTypedArray } from '../binary/views.js';
import { ARRAY, ARRAY_ITERATOR, DATA_VIEW, INT8_ARRAY } from '../kinds.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { toLength, toObject } from '../objects/conversions.js';
import { builtinFunction, createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';

// What an iterator yields.
export const KEYS = 0;
export const VALUES = 1;
export const ENTRIES = 2;

export const ArrayIteratorPrototype = createObject(IteratorPrototype);

/**
 * @param {any} object
 * @param {number} mode
 */
export function createArrayIterator(object, mode) {
  'use inline';
  const iterator = $create(ARRAY_ITERATOR, ArrayIteratorPrototype);
  iterator.$iterated = object;
  iterator.$mode = mode;
  iterator.$index = 0;
  iterator.$finished = false;
  return iterator;
}

/** @param {any} object */
function currentLength(object) {
  'use inline';
  if ($kind(object) === ARRAY) return $arrayLength(object);
  return $kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW ? checkedLength(object) : toLength(object.length);
}

export const arrayIteratorNext = defineMethod(ArrayIteratorPrototype, 'next', 0, function () {
  'use inline';
  const iterator = this;
  if ($kind(iterator) !== ARRAY_ITERATOR) return throwTypeError('The receiver is not an array iterator');
  const object = iterator.$iterated;
  const index = iterator.$index;
  if (iterator.$finished || index >= currentLength(object)) {
    iterator.$finished = true;
    return { value: undefined, done: true };
  }
  iterator.$index = index + 1;
  const mode = iterator.$mode;
  return { value: mode === VALUES ? object[index] : mode === KEYS ? index : [index, object[index]], done: false };
});

defineToStringTag(ArrayIteratorPrototype, 'Array Iterator');

/** `Array.prototype.values` */
export const arrayValues = builtinFunction(
  'values',
  0,
  /** @this {any} */
  function () {
    'use inline';
    return createArrayIterator(toObject(this), VALUES);
  },
);

/**
 * @param {any} receiver
 * @param {number} mode
 */
export function createTypedArrayIterator(receiver, mode) {
  'use inline';
  const view = requireTypedArray(receiver);
  checkedLength(view);
  return createArrayIterator(view, mode);
}

/** `TypedArray.prototype.values` */
export const typedArrayValues = builtinFunction(
  'values',
  0,
  /** @this {any} */
  function () {
    'use inline';
    return createTypedArrayIterator(this, VALUES);
  },
);
