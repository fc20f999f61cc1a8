// The methods that only read, which are the same for arrays and typed arrays but for how they find the length, and
// that a typed array has no holes.

import { checkedLength, requireTypedArray } from '../binary/views.js';
import { ARRAY } from '../kinds.js';
import { sameValueZero, toIntegerOrInfinity, toObject, toRelativeIndex } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { isPlainArray } from './elements.js';

/**
 * The text of an element that is an object. An array that contains itself is empty there, as in every engine.
 * @param {any} object
 * @param {any} element
 * @param {boolean} isLocal
 */
function nestedText(object, element, isLocal) {
  object.$joining = true;
  try {
    return $toString(isLocal ? element.toLocaleString() : element);
  } finally {
    object.$joining = false;
  }
}

/**
 * @param {any} object
 * @param {number} length
 * @param {string} separator
 * @param {boolean} isLocal
 */
function join(object, length, separator, isLocal) {
  if (object?.$joining === true) return '';
  let text = '';
  for (let index = 0; index < length; index++) {
    if (index > 0) text = $concat(text, separator);
    const element = object[index];
    if ($isObject(element)) text = $concat(text, nestedText(object, element, isLocal));
    else if (element != null) text = $concat(text, $toString(isLocal ? element.toLocaleString() : element));
  }
  return text;
}

/**
 * @param {any} object
 * @param {number} length
 * @param {any} predicate
 * @param {any} thisArg
 * @param {boolean} backwards
 * @param {boolean} wantsIndex
 */
function find(object, length, predicate, thisArg, backwards, wantsIndex) {
  'use inline';
  requireCallable(predicate);
  for (let step = 0; step < length; step++) {
    const index = backwards ? length - 1 - step : step;
    const value = object[index];
    if ($call(predicate, thisArg, value, index, object)) return wantsIndex ? index : value;
  }
  return wantsIndex ? -1 : undefined;
}

/**
 * @param {any} object
 * @param {number} length
 * @param {boolean} isTyped
 * @param {any} reducer
 * @param {boolean} hasInitial
 * @param {any} accumulator
 * @param {boolean} backwards
 */
function reduce(object, length, isTyped, reducer, hasInitial, accumulator, backwards) {
  'use inline';
  requireCallable(reducer);
  let step = 0;
  if (!hasInitial) {
    while (step < length && !isTyped && !((backwards ? length - 1 - step : step) in object)) step++;
    if (step === length) throwTypeError('Reduce of empty array with no initial value');
    accumulator = object[backwards ? length - 1 - step : step];
    step++;
  }
  for (; step < length; step++) {
    const index = backwards ? length - 1 - step : step;
    if (isTyped || index in object) accumulator = reducer(accumulator, object[index], index, object);
  }
  return accumulator;
}

/**
 * Whether comparing items with `===` is all that a search for the value takes.
 * @param {any} object
 * @param {number} length
 * @param {boolean} isTyped
 * @param {any} wanted
 */
function isSimpleSearch(object, length, isTyped, wanted) {
  'use inline';
  if (wanted === undefined || (typeof wanted === 'number' && wanted !== wanted)) return false;
  return isTyped || isPlainArray(object, length);
}

/**
 * The first index from `start` on, or the last up to it, in a simple search; or -1.
 * @param {any} object
 * @param {number} length
 * @param {any} wanted
 * @param {number} start
 * @param {boolean} backwards
 */
function searchItems(object, length, wanted, start, backwards) {
  'use inline';
  const end = $min(length, $kind(object) === ARRAY ? $denseLength(object) : $viewLength(object)) | 0;
  if (backwards) {
    for (let index = $max($min(start, end - 1), -1) | 0; index >= 0; index--)
      if (object[index] === wanted) return index;
  } else {
    for (let index = start | 0; index < end; index++) if (object[index] === wanted) return index;
  }
  return -1;
}

/**
 * The `this` of a method, as an object.
 * @param {any} value
 * @param {boolean} isTyped
 */
function receiver(value, isTyped) {
  'use inline';
  return isTyped ? requireTypedArray(value) : toObject(value);
}

/**
 * @param {any} object
 * @param {boolean} isTyped
 */
function lengthOf(object, isTyped) {
  'use inline';
  return isTyped ? checkedLength(object) : lengthOfArrayLike(object);
}

/**
 * The first index from `start` on that the object has, with that very value; or -1.
 * @param {any} object
 * @param {number} length
 * @param {any} wanted
 * @param {number} start
 */
function searchPresent(object, length, wanted, start) {
  for (let index = start; index < length; index++) {
    if (index in object && object[index] === wanted) return index;
  }
  return -1;
}

/**
 * @param {any} prototype
 * @param {boolean} isTyped
 */
export function defineScanningMethods(prototype, isTyped) {
  // https://tc39.es/ecma262/#sec-array.prototype.at
  defineMethod(prototype, 'at', 1, function (position) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    const relative = toIntegerOrInfinity(position);
    const index = relative < 0 ? length + relative : relative;
    return index >= 0 && index < length ? object[index] : undefined;
  });

  // https://tc39.es/ecma262/#sec-array.prototype.every
  defineMethod(prototype, 'every', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      if ((isTyped || index in object) && !$call(predicate, thisArg, object[index], index, object)) return false;
    }
    return true;
  });

  // https://tc39.es/ecma262/#sec-array.prototype.some
  defineMethod(prototype, 'some', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    requireCallable(predicate);
    for (let index = 0; index < length; index++) {
      if ((isTyped || index in object) && $call(predicate, thisArg, object[index], index, object)) return true;
    }
    return false;
  });

  // https://tc39.es/ecma262/#sec-array.prototype.foreach
  defineMethod(prototype, 'forEach', 1, function (callback, thisArg) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    requireCallable(callback);
    for (let index = 0; index < length; index++) {
      if (isTyped || index in object) $call(callback, thisArg, object[index], index, object);
    }
  });

  // https://tc39.es/ecma262/#sec-findviapredicate
  defineMethod(prototype, 'find', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    return find(object, lengthOf(object, isTyped), predicate, thisArg, false, false);
  });

  defineMethod(prototype, 'findIndex', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    return find(object, lengthOf(object, isTyped), predicate, thisArg, false, true);
  });

  defineMethod(prototype, 'findLast', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    return find(object, lengthOf(object, isTyped), predicate, thisArg, true, false);
  });

  defineMethod(prototype, 'findLastIndex', 1, function (predicate, thisArg) {
    const object = receiver(this, isTyped);
    return find(object, lengthOf(object, isTyped), predicate, thisArg, true, true);
  });

  // https://tc39.es/ecma262/#sec-array.prototype.includes
  defineMethod(prototype, 'includes', 1, function (wanted, from) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    // This comes first: an empty receiver must not convert the start index.
    if (length === 0) return false;
    const start = toRelativeIndex(from, length);
    if (isSimpleSearch(object, length, isTyped, wanted)) return searchItems(object, length, wanted, start, false) >= 0;
    if (isTyped && typeof wanted === 'number' && wanted === wanted) {
      return searchPresent(object, length, wanted, start) >= 0;
    }
    for (let index = start; index < length; index++) if (sameValueZero(object[index], wanted)) return true;
    return false;
  });

  // https://tc39.es/ecma262/#sec-array.prototype.indexof
  defineMethod(prototype, 'indexOf', 1, function (wanted, from) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    if (length === 0) return -1;
    const start = toRelativeIndex(from, length);
    if (isSimpleSearch(object, length, isTyped, wanted)) return searchItems(object, length, wanted, start, false);
    return searchPresent(object, length, wanted, start);
  });

  // https://tc39.es/ecma262/#sec-array.prototype.lastindexof
  defineMethod(prototype, 'lastIndexOf', 1, function (wanted, from) {
    const object = receiver(this, isTyped);
    const length = lengthOf(object, isTyped);
    if (length === 0) return -1;
    // An explicit `undefined` converts to 0, so count the arguments.
    const relative = $argumentCount() > 1 ? toIntegerOrInfinity(from) : -1;
    const start = relative < 0 ? length + relative : $min(relative, length - 1);
    if (isSimpleSearch(object, length, isTyped, wanted)) return searchItems(object, length, wanted, start, true);
    for (let index = start; index >= 0; index--) {
      if (index in object && object[index] === wanted) return index;
    }
    return -1;
  });

  // https://tc39.es/ecma262/#sec-array.prototype.reduce
  defineMethod(prototype, 'reduce', 1, function (reducer, initial) {
    const object = receiver(this, isTyped);
    return reduce(object, lengthOf(object, isTyped), isTyped, reducer, $argumentCount() > 1, initial, false);
  });

  defineMethod(prototype, 'reduceRight', 1, function (reducer, initial) {
    const object = receiver(this, isTyped);
    return reduce(object, lengthOf(object, isTyped), isTyped, reducer, $argumentCount() > 1, initial, true);
  });

  // https://tc39.es/ecma262/#sec-array.prototype.join
  defineMethod(prototype, 'join', 1, function (separator) {
    const object = receiver(this, isTyped);
    return join(object, lengthOf(object, isTyped), separator === undefined ? ',' : $toString(separator), false);
  });

  defineMethod(prototype, 'toLocaleString', 0, function () {
    const object = receiver(this, isTyped);
    return join(object, lengthOf(object, isTyped), ',', true);
  });
}
