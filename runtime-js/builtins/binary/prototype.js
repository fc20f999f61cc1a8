// https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object
// Converting an argument or calling back may shrink the buffer, so the length is read again after either.

import { createTypedArrayIterator, ENTRIES, KEYS, typedArrayValues } from '../arrays/iterator.js';
import { mergeSort } from '../arrays/merge-sort.js';
import { arrayToString } from '../arrays/prototype.js';
import { defineScanningMethods } from '../arrays/scanning.js';
import { DATA_VIEW, INT8_ARRAY, UINT8_ARRAY } from '../kinds.js';
import { toIntegerOrInfinity, toObject, toRelativeIndex } from '../objects/conversions.js';
import { defineGetter, defineMethod, defineValue } from '../objects/define.js';
import { throwRangeError } from '../objects/errors.js';
import { lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { symbolIterator, symbolToStringTag } from '../objects/symbols.js';
import { getElement, setElement, toElement, typedArrayHas, typedArraySet } from './exotic.js';
import { elementSize } from './scratch.js';
import { reverseElements, sortNumerically } from './sort.js';
import {
  constructorOfKind,
  convertElements,
  createSameType,
  requireSameContent,
  speciesCreate,
  TypedArrayPrototype,
  typedArraySpecies,
} from './typed-arrays.js';
import { checkedLength, copyElements, isOutOfBounds, requireTypedArray } from './views.js';

defineScanningMethods(TypedArrayPrototype, true);
defineValue(TypedArrayPrototype, 'toString', arrayToString);

defineGetter(TypedArrayPrototype, 'buffer', function () {
  return $viewBuffer(requireTypedArray(this));
});

defineGetter(TypedArrayPrototype, 'byteLength', function () {
  const view = requireTypedArray(this);
  return $viewLength(view) * elementSize($kind(view));
});

defineGetter(TypedArrayPrototype, 'byteOffset', function () {
  const view = requireTypedArray(this);
  return isOutOfBounds(view) ? 0 : $viewOffset(view);
});

defineGetter(TypedArrayPrototype, 'length', function () {
  'use inline';
  return $viewLength(requireTypedArray(this));
});

export const getTypedArrayLength = $ownGetter(TypedArrayPrototype, 'length');

defineGetter(TypedArrayPrototype, symbolToStringTag, function () {
  const value = this;
  return $kind(value) >= INT8_ARRAY && $kind(value) < DATA_VIEW ? constructorOfKind($kind(value)).$typeName : undefined;
});

defineMethod(TypedArrayPrototype, 'entries', 0, function () {
  return createTypedArrayIterator(this, ENTRIES);
});

defineMethod(TypedArrayPrototype, 'keys', 0, function () {
  return createTypedArrayIterator(this, KEYS);
});

defineValue(TypedArrayPrototype, 'values', typedArrayValues);
defineValue(TypedArrayPrototype, symbolIterator, typedArrayValues);

defineMethod(TypedArrayPrototype, 'copyWithin', 2, function (target, start, end) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  const to = toRelativeIndex(target, length);
  const from = toRelativeIndex(start, length);
  const count = $min((end === undefined ? length : toRelativeIndex(end, length)) - from, length - to);
  if (count > 0) copyElements(view, to, view, from, $min(count, checkedLength(view) - $max(to, from)));
  return view;
});

/** Up to this many elements are stored one by one, and the rest as copies of those. */
const SHORT_FILL = 64;

defineMethod(TypedArrayPrototype, 'fill', 1, function (value, start, end) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  const element = toElement(view, value);
  const first = toRelativeIndex(start, length) | 0;
  const last = end === undefined ? length : toRelativeIndex(end, length);
  const count = ($min(last, checkedLength(view)) - first) | 0;
  for (let index = 0; index < count && index < SHORT_FILL; index++) setElement(view, first + index, element);
  if (count <= SHORT_FILL) return view;
  const size = elementSize($kind(view));
  if (size === 1 || (element === 0 && 1 / element > 0)) {
    $fillBytes(
      $viewBuffer(view),
      $viewOffset(view) + first * size,
      count * size,
      $read(view, first * size, UINT8_ARRAY),
    );
  } else {
    for (let done = SHORT_FILL; done < count; done *= 2)
      copyElements(view, first + done, view, first, $min(done, count - done));
  }
  return view;
});

defineMethod(TypedArrayPrototype, 'filter', 1, function (predicate, thisArg) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  requireCallable(predicate);
  /** @type {any[]} */
  const kept = [];
  for (let index = 0; index < length; index++) {
    const value = view[index];
    if ($call(predicate, thisArg, value, index, view)) $append(kept, value);
  }
  const result = speciesCreate(view, $arrayLength(kept));
  for (let index = 0; index < $arrayLength(kept); index++) typedArraySet(result, index, $item(kept, index));
  return result;
});

defineMethod(TypedArrayPrototype, 'map', 1, function (mapper, thisArg) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  requireCallable(mapper);
  const result = speciesCreate(view, length);
  for (let index = 0; index < length; index++) result[index] = $call(mapper, thisArg, view[index], index, view);
  return result;
});

defineMethod(TypedArrayPrototype, 'reverse', 0, function () {
  const view = requireTypedArray(this);
  reverseElements(view, checkedLength(view));
  return view;
});

/**
 * @param {View} view
 * @param {number} length
 */
function copyOf(view, length) {
  'use inline';
  const copy = createSameType(view, length);
  copyElements(copy, 0, view, 0, $min(length, $viewLength(view)));
  return copy;
}

defineMethod(TypedArrayPrototype, 'set', 1, function (source, position) {
  const view = requireTypedArray(this);
  const offset = toIntegerOrInfinity(position);
  if (offset < 0) throwRangeError('The offset is out of bounds');
  const length = checkedLength(view);
  if ($kind(source) >= INT8_ARRAY && $kind(source) < DATA_VIEW) {
    const count = checkedLength(source);
    requireSameContent(view, source);
    if (offset + count > length) throwRangeError('The offset is out of bounds');
    const mayOverlap = $kind(source) !== $kind(view) && $viewBuffer(source) === $viewBuffer(view);
    convertElements(view, offset, mayOverlap ? copyOf(source, count) : source, 0, count);
    return;
  }
  const values = toObject(source);
  const count = lengthOfArrayLike(values);
  if (offset + count > length) throwRangeError('The offset is out of bounds');
  for (let index = 0; index < count; index++) typedArraySet(view, offset + index, values[index]);
});

defineMethod(TypedArrayPrototype, 'slice', 2, function (start, end) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  const first = toRelativeIndex(start, length);
  const last = end === undefined ? length : toRelativeIndex(end, length);
  const result = speciesCreate(view, $max(last - first, 0));
  if (last <= first) return result;
  const count = $min($min(last, checkedLength(view)) - first, $viewLength(result));
  // A species may return a view on the same bytes, which are then copied forwards.
  const step = $viewBuffer(result) === $viewBuffer(view) ? 1 : count;
  for (let done = 0; done < count; done += step) convertElements(result, done, view, first + done, step);
  return result;
});

defineMethod(TypedArrayPrototype, 'subarray', 2, function (start, end) {
  const view = requireTypedArray(this);
  const length = $viewLength(view);
  const first = toRelativeIndex(start, length);
  const offset = $viewOffset(view) + first * elementSize($kind(view));
  let result;
  if (end === undefined && view?.$tracksLength !== undefined) {
    result = new (typedArraySpecies(view))($viewBuffer(view), offset);
  } else {
    const count = $max((end === undefined ? length : toRelativeIndex(end, length)) - first, 0);
    result = new (typedArraySpecies(view))($viewBuffer(view), offset, count);
  }
  result = requireTypedArray(result);
  checkedLength(result);
  requireSameContent(result, view);
  return result;
});

/**
 * @param {View} view
 * @param {number} length
 * @param {any} comparator
 */
function sort(view, length, comparator) {
  if (comparator === undefined) {
    sortNumerically(view, length);
    return view;
  }
  /** @type {any[]} */
  const list = [];
  for (let index = 0; index < length; index++) $append(list, getElement(view, index));
  mergeSort(list, comparator);
  const count = $min(length, $viewLength(view));
  for (let index = 0; index < count; index++) setElement(view, index, $item(list, index));
  return view;
}

defineMethod(TypedArrayPrototype, 'sort', 1, function (comparator) {
  if (comparator !== undefined) requireCallable(comparator);
  const view = requireTypedArray(this);
  return sort(view, checkedLength(view), comparator);
});

defineMethod(TypedArrayPrototype, 'toSorted', 1, function (comparator) {
  if (comparator !== undefined) requireCallable(comparator);
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  return sort(copyOf(view, length), length, comparator);
});

defineMethod(TypedArrayPrototype, 'toReversed', 0, function () {
  const view = requireTypedArray(this);
  const result = copyOf(view, checkedLength(view));
  reverseElements(result, $viewLength(result));
  return result;
});

defineMethod(TypedArrayPrototype, 'with', 2, function (position, value) {
  const view = requireTypedArray(this);
  const length = checkedLength(view);
  const relative = toIntegerOrInfinity(position);
  const replaced = relative < 0 ? length + relative : relative;
  const element = toElement(view, value);
  if (!typedArrayHas(view, replaced)) throwRangeError('Invalid typed array index');
  const result = copyOf(view, length);
  for (let index = $viewLength(view); index < length; index++) typedArraySet(result, index, undefined);
  if (replaced < length) setElement(result, replaced, element);
  return result;
});
