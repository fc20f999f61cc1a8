// The methods of arrays that change their receiver, but for `sort`.

import { toIntegerOrInfinity, toObject, toRelativeIndex } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { deletePropertyOrThrow, lengthOfArrayLike } from '../objects/properties.js';
import {
  canAppend,
  canPop,
  dropLast,
  isPlainArray,
  moveElements,
  pushItem,
  requireSafeLength,
  setLength,
  sliceElements,
} from './elements.js';

// https://tc39.es/ecma262/#sec-array.prototype.push
defineMethod($ArrayPrototype, 'push', 1, function (item, ...more) {
  'use inline';
  const object = toObject(this);
  const count = $argumentCount();
  if (canAppend(object, count)) {
    if (count > 0) pushItem(object, item);
    if (count > 1) for (let index = 0; index < count - 1; index++) $append(object, $item(more, index));
    return $arrayLength(object);
  }
  const length = lengthOfArrayLike(object);
  requireSafeLength(length + count);
  if (count > 0) object[length] = item;
  if (count > 1) for (let index = 1; index < count; index++) object[length + index] = $item(more, index - 1);
  setLength(object, length + count);
  return length + count;
});

// https://tc39.es/ecma262/#sec-array.prototype.pop
defineMethod($ArrayPrototype, 'pop', 0, function () {
  'use inline';
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  if (length === 0) {
    setLength(object, 0);
    return undefined;
  }
  const isPlain = canPop(object, length - 1);
  const last = object[length - 1];
  if (isPlain) $shorten(object, length - 1);
  else dropLast(object, length - 1);
  return last;
});

// https://tc39.es/ecma262/#sec-array.prototype.shift
defineMethod($ArrayPrototype, 'shift', 0, function () {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  if (length === 0) {
    setLength(object, 0);
    return undefined;
  }
  const first = object[0];
  if (isPlainArray(object, length)) {
    $copyItems(object, 0, object, 1, length - 1);
    $shorten(object, length - 1);
  } else {
    moveElements(object, 0, 1, length - 1, false);
    dropLast(object, length - 1);
  }
  return first;
});

/**
 * Puts the items in the place of `removed` elements, and returns the new length.
 * @param {any} object
 * @param {number} length
 * @param {number} start
 * @param {number} removed
 * @param {any[]} items
 */
function replaceElements(object, length, start, removed, items) {
  const added = $arrayLength(items);
  const newLength = length - removed + added;
  const following = length - start - removed;
  if (isPlainArray(object, length, $max(length, newLength))) {
    // Any values will do to make room.
    for (let index = removed; index < added; index++) $append(object, $item(items, index));
    if (added !== removed) $copyItems(object, start + added, object, start + removed, following);
    if (added < removed) $shorten(object, newLength);
    for (let index = 0; index < added; index++) $setItem(object, start + index, $item(items, index));
    return newLength;
  }
  if (added !== removed) moveElements(object, start + added, start + removed, following, added > removed);
  for (let index = length - 1; index >= newLength; index--) deletePropertyOrThrow(object, index);
  for (let index = 0; index < added; index++) object[start + index] = $item(items, index);
  setLength(object, newLength);
  return newLength;
}

// https://tc39.es/ecma262/#sec-array.prototype.unshift
defineMethod($ArrayPrototype, 'unshift', 1, function (...items) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  requireSafeLength(length + $arrayLength(items));
  return replaceElements(object, length, 0, 0, items);
});

/**
 * How many elements `splice` and `toSpliced` take out.
 * @param {number} argumentCount
 * @param {any} wanted
 * @param {number} available
 */
export function removedCount(argumentCount, wanted, available) {
  if (argumentCount < 2) return argumentCount === 0 ? 0 : available;
  return $min($max(toIntegerOrInfinity(wanted), 0), available);
}

// https://tc39.es/ecma262/#sec-array.prototype.splice
defineMethod($ArrayPrototype, 'splice', 2, function (position, deleteCount, ...items) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const start = toRelativeIndex(position, length);
  const removed = removedCount($argumentCount(), deleteCount, length - start);
  requireSafeLength(length - removed + $arrayLength(items));
  const result = sliceElements(object, length, start, removed);
  replaceElements(object, length, start, removed, items);
  return result;
});

// https://tc39.es/ecma262/#sec-array.prototype.copywithin
defineMethod($ArrayPrototype, 'copyWithin', 2, function (target, start, end) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const to = toRelativeIndex(target, length);
  const from = toRelativeIndex(start, length);
  const count = $min((end === undefined ? length : toRelativeIndex(end, length)) - from, length - to);
  if (count <= 0) return object;
  if (isPlainArray(object, length)) $copyItems(object, to, object, from, count);
  else moveElements(object, to, from, count, from < to && to < from + count);
  return object;
});

// https://tc39.es/ecma262/#sec-array.prototype.fill
defineMethod($ArrayPrototype, 'fill', 1, function (value, start, end) {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  const first = toRelativeIndex(start, length);
  const last = end === undefined ? length : toRelativeIndex(end, length);
  if (isPlainArray(object, length))
    for (let index = first | 0; index < (last | 0); index++) $setItem(object, index, value);
  else for (let index = first; index < last; index++) object[index] = value;
  return object;
});

// https://tc39.es/ecma262/#sec-array.prototype.reverse
defineMethod($ArrayPrototype, 'reverse', 0, function () {
  const object = toObject(this);
  const length = lengthOfArrayLike(object);
  let done = 0;
  if (isPlainArray(object, length)) {
    // This stops at what may be a hole.
    for (let upper = (length - 1) | 0; done < upper; done++, upper--) {
      const first = object[done];
      const last = object[upper];
      if (first === undefined || last === undefined) break;
      $setItem(object, done, last);
      $setItem(object, upper, first);
    }
  }
  for (let lower = done, upper = length - 1 - done; lower < upper; lower++, upper--) {
    const hasLower = lower in object;
    const lowerValue = hasLower ? object[lower] : undefined;
    if (upper in object) object[lower] = object[upper];
    else if (hasLower) deletePropertyOrThrow(object, lower);
    else continue;
    if (hasLower) object[upper] = lowerValue;
    else deletePropertyOrThrow(object, upper);
  }
  return object;
});
