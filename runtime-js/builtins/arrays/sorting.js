// https://tc39.es/ecma262/#sec-array.prototype.sort

import { toObject } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { compareStrings } from '../objects/operators.js';
import { deletePropertyOrThrow, lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { arrayCreate } from './create.js';
import { fillResult } from './elements.js';
import { mergeSort } from './merge-sort.js';

/**
 * The default order. Each value is converted once, not once for each comparison.
 * @param {any[]} list
 */
function sortAsStrings(list) {
  const length = $arrayLength(list);
  if (length < 2) return;
  let areStrings = true;
  for (let index = 0; index < length; index++) if (typeof $item(list, index) !== 'string') areStrings = false;
  if (areStrings) {
    mergeSort(list, (a, b) => (typeof a === 'string' && typeof b === 'string' ? compareStrings(a, b) : 0));
    return;
  }
  /** @type {{ value: any, text: string }[]} */
  const entries = [];
  for (let index = 0; index < length; index++) {
    const value = $item(list, index);
    $append(entries, { value, text: $toString(value) });
  }
  mergeSort(entries, (a, b) => compareStrings(a.text, b.text));
  for (let index = 0; index < length; index++) $setItem(list, index, $item(entries, index).value);
}

/**
 * https://tc39.es/ecma262/#sec-sortindexedproperties. Stores the values, and returns their count.
 * @param {any} object
 * @param {number} length
 * @param {any} comparator
 * @param {any[] | undefined} copy Where they go, if not back into the object. Holes then count as undefined.
 */
function sortElements(object, length, comparator, copy) {
  /** @type {any[]} */
  const list = [];
  let undefinedCount = 0;
  for (let index = 0; index < length; index++) {
    if (copy === undefined && !(index in object)) continue;
    const value = object[index];
    if (value === undefined) undefinedCount++;
    else $append(list, value);
  }
  if (comparator === undefined) sortAsStrings(list);
  else mergeSort(list, comparator);
  const count = $arrayLength(list);
  for (let index = 0; index < count + undefinedCount; index++) {
    const value = index < count ? $item(list, index) : undefined;
    if (copy === undefined) object[index] = value;
    else fillResult(undefined, copy, length, index, value);
  }
  return count + undefinedCount;
}

defineMethod($ArrayPrototype, 'sort', 1, function (comparator) {
  if (comparator !== undefined) requireCallable(comparator);
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const count = sortElements(object, length, comparator, undefined);
  for (let index = count; index < length; index++) deletePropertyOrThrow(object, index);
  return object;
});

defineMethod($ArrayPrototype, 'toSorted', 1, function (comparator) {
  if (comparator !== undefined) requireCallable(comparator);
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const result = arrayCreate(length);
  sortElements(object, length, comparator, result);
  return result;
});
