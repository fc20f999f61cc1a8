// The methods of arrays that return a new one, but for `toSorted`.

import { ARRAY } from '../kinds.js';
import { toIntegerOrInfinity, toObject, toRelativeIndex } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { throwRangeError } from '../objects/errors.js';
import { isArray, lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { symbolIsConcatSpreadable } from '../objects/symbols.js';
import { arrayCreate } from './create.js';
import {
  appendResult,
  arraySpecies,
  copyToResult,
  copyValues,
  createResult,
  defineResult,
  fillResult,
  isPlainArray,
  MAX_DENSE_LENGTH,
  requireSafeLength,
  setLength,
  sliceElements,
} from './elements.js';
import { removedCount } from './mutating.js';

// https://tc39.es/ecma262/#sec-array.prototype.map
defineMethod($ArrayPrototype, 'map', 1, function (mapper, thisArg) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  requireCallable(mapper);
  const species = arraySpecies(object);
  const result = createResult(species, length);
  for (let index = 0; index < length; index++) {
    if (index in object)
      fillResult(species, result, length, index, $call(mapper, thisArg, object[index], index, object));
  }
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.filter
defineMethod($ArrayPrototype, 'filter', 1, function (predicate, thisArg) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  requireCallable(predicate);
  const species = arraySpecies(object);
  const result = createResult(species, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (!(index in object)) continue;
    const value = object[index];
    if ($call(predicate, thisArg, value, index, object)) appendResult(species, result, count++, value);
  }
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.slice
defineMethod($ArrayPrototype, 'slice', 2, function (start, end) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const first = toRelativeIndex(start, length);
  const last = end === undefined ? length : toRelativeIndex(end, length);
  return sliceElements(object, length, first, $max(last - first, 0));
});

/**
 * https://tc39.es/ecma262/#sec-isconcatspreadable
 * @param {any} object
 */
function isSpreadable(object) {
  'use inline';
  const spreadable = object[symbolIsConcatSpreadable];
  return spreadable === undefined ? isArray(object) : !!spreadable;
}

/**
 * Adds one operand of `concat`, and returns the new length.
 * @param {any} species
 * @param {any} result
 * @param {number} length
 * @param {any} item
 */
function concatenate(species, result, length, item) {
  if (!$isObject(item) || !isSpreadable(item)) {
    requireSafeLength(length + 1);
    defineResult(species, result, length, item);
    return length + 1;
  }
  const count = lengthOfArrayLike(item);
  requireSafeLength(length + count);
  const hasRoom = species === undefined && length + count <= $denseLength(result);
  if (hasRoom && isPlainArray(item, count)) $copyItems(result, length, item, 0, count);
  else copyToResult(species, result, Infinity, length, item, 0, count);
  return length + count;
}

/**
 * Room to reserve for an operand of `concat`, found without running any of the program's code.
 * @param {any} item
 */
function expectedLength(item) {
  'use inline';
  return $kind(item) === ARRAY ? $denseLength(item) : 1;
}

// https://tc39.es/ecma262/#sec-array.prototype.concat
defineMethod($ArrayPrototype, 'concat', 1, function (item, ...more) {
  const object = toObject(this);
  const count = $argumentCount();
  let room = expectedLength(object) + (count > 0 ? expectedLength(item) : 0);
  if (count > 1) for (let index = 0; index < count - 1; index++) room += expectedLength($item(more, index));
  const species = arraySpecies(object);
  const result = createResult(species, species === undefined ? $min(room, MAX_DENSE_LENGTH) : 0);
  let length = concatenate(species, result, 0, object);
  if (count > 0) length = concatenate(species, result, length, item);
  if (count > 1) {
    for (let index = 0; index < count - 1; index++) length = concatenate(species, result, length, $item(more, index));
  }
  setLength(result, length);
  return result;
});

/**
 * Adds an element, or what it holds to some depth: https://tc39.es/ecma262/#sec-flattenintoarray
 * @param {any} species
 * @param {any} result
 * @param {number} count
 * @param {any} element
 * @param {number} depth
 * @returns {number} The new count.
 */
function flatten(species, result, count, element, depth) {
  if (depth <= 0 || !isArray(element)) {
    appendResult(species, result, count, element);
    return count + 1;
  }
  const length = lengthOfArrayLike(element);
  for (let index = 0; index < length; index++) {
    if (!(index in element)) continue;
    // The last level is spelled out, so that inference sees that a depth of 1 goes no further.
    if (depth === 1) appendResult(species, result, count++, element[index]);
    else count = flatten(species, result, count, element[index], depth - 1);
  }
  return count;
}

// https://tc39.es/ecma262/#sec-array.prototype.flat
defineMethod($ArrayPrototype, 'flat', 0, function (levels) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const depth = levels === undefined ? 1 : toIntegerOrInfinity(levels);
  const species = arraySpecies(object);
  const result = createResult(species, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (index in object) count = flatten(species, result, count, object[index], depth);
  }
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.flatmap
defineMethod($ArrayPrototype, 'flatMap', 1, function (mapper, thisArg) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  requireCallable(mapper);
  const species = arraySpecies(object);
  const result = createResult(species, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (index in object)
      count = flatten(species, result, count, $call(mapper, thisArg, object[index], index, object), 1);
  }
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.toreversed
defineMethod($ArrayPrototype, 'toReversed', 0, function () {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const result = arrayCreate(length);
  for (let index = 0; index < length; index++) fillResult(undefined, result, length, index, object[length - 1 - index]);
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.tospliced
defineMethod($ArrayPrototype, 'toSpliced', 2, function (position, skipCount, ...items) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const start = toRelativeIndex(position, length);
  const removed = removedCount($argumentCount(), skipCount, length - start);
  const added = $arrayLength(items);
  const total = length - removed + added;
  requireSafeLength(total);
  const result = arrayCreate(total);
  copyValues(result, total, 0, object, length, 0, start);
  for (let index = 0; index < added; index++) fillResult(undefined, result, total, start + index, $item(items, index));
  copyValues(result, total, start + added, object, length, start + removed, length - start - removed);
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.with
defineMethod($ArrayPrototype, 'with', 2, function (position, value) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const relative = toIntegerOrInfinity(position);
  const replaced = relative < 0 ? length + relative : relative;
  if (replaced < 0 || replaced >= length) throwRangeError('Invalid index');
  const result = arrayCreate(length);
  copyValues(result, length, 0, object, length, 0, replaced);
  fillResult(undefined, result, length, replaced, value);
  copyValues(result, length, replaced + 1, object, length, replaced + 1, length - replaced - 1);
  return result;
});
