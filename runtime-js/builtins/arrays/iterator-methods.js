// https://tc39.es/ecma262/#sec-%iterator.prototype%-object

import {
  closeIteratorOnThrow,
  getIteratorDirect,
  iteratorClose,
  iteratorCloseOnThrow,
  IteratorPrototype,
  iteratorStep,
  iteratorToList,
} from '../language/iteration.js';
import { MAX_SAFE_INTEGER, sameValueZero } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { getMethod, requireCallable, requireObject } from '../objects/properties.js';
import { symbolDispose } from '../objects/symbols.js';
import { MAX_ARRAY_LENGTH } from './create.js';
import { callOrClose } from './for-each.js';
import { createHelper, getIteratorFlattenable, yielding } from './helper-objects.js';

/** @typedef {import('../language/iteration.js').IteratorRecord} IteratorRecord */

/**
 * Checks a method's argument, and closes its receiver if that throws.
 * @template T
 * @param {any} receiver
 * @param {(argument: any) => T} check
 * @param {any} argument
 */
function checkOrClose(receiver, check, argument) {
  requireObject(receiver);
  try {
    return check(argument);
  } catch (error) {
    closeIteratorOnThrow(receiver);
    throw error;
  }
}

/**
 * @param {any} receiver
 * @param {any} callback
 */
function openWithCallback(receiver, callback) {
  checkOrClose(receiver, requireCallable, callback);
  return getIteratorDirect(receiver);
}

/** @param {any} value */
function toLimit(value) {
  const limit = $trunc(+value);
  return limit === Infinity || (limit >= 0 && limit <= MAX_SAFE_INTEGER) ? limit : throwRangeError('Invalid limit');
}

/** @param {any} value */
function requireWholeNumber(value) {
  return typeof value === 'number' && $trunc(value) === value ? value : throwTypeError('Argument is not an integer');
}

/** @param {any} value */
function requireSize(value) {
  if (requireWholeNumber(value) - value !== 0) throwTypeError('Argument is not an integer');
  return value >= 1 && value <= MAX_ARRAY_LENGTH ? value : throwRangeError('Invalid size');
}

/**
 * @param {IteratorRecord} record
 * @param {() => { value: any, done: boolean } | undefined} advance
 */
function helperOver(record, advance) {
  return createHelper(advance, () => iteratorClose(record));
}

defineMethod(IteratorPrototype, 'map', 1, function (mapper) {
  const record = openWithCallback(this, mapper);
  let count = 0;
  return helperOver(record, () => {
    const step = iteratorStep(record);
    return step === undefined ? undefined : yielding(callOrClose(record, mapper, step.value, count++));
  });
});

defineMethod(IteratorPrototype, 'filter', 1, function (predicate) {
  const record = openWithCallback(this, predicate);
  let count = 0;
  return helperOver(record, () => {
    for (let step; (step = iteratorStep(record)) !== undefined;) {
      const value = step.value;
      if (callOrClose(record, predicate, value, count++)) return yielding(value);
    }
    return undefined;
  });
});

defineMethod(IteratorPrototype, 'take', 1, function (limit) {
  let remaining = checkOrClose(this, toLimit, limit);
  const record = getIteratorDirect(this);
  return helperOver(record, () => {
    if (remaining-- === 0) return void iteratorClose(record);
    const step = iteratorStep(record);
    return step === undefined ? undefined : yielding(step.value);
  });
});

defineMethod(IteratorPrototype, 'drop', 1, function (limit) {
  let remaining = checkOrClose(this, toLimit, limit);
  const record = getIteratorDirect(this);
  return helperOver(record, () => {
    for (let step; (step = iteratorStep(record)) !== undefined; remaining--) {
      if (remaining === 0) return yielding(step.value);
    }
    return undefined;
  });
});

defineMethod(IteratorPrototype, 'flatMap', 1, function (mapper) {
  const record = openWithCallback(this, mapper);
  let count = 0;
  /** @type {IteratorRecord | undefined} */
  let inner = undefined;
  const advance = () => {
    for (;;) {
      try {
        const step = inner === undefined ? undefined : iteratorStep(inner);
        if (step !== undefined) return yielding(step.value);
      } catch (error) {
        iteratorCloseOnThrow(record);
        throw error;
      }
      const step = iteratorStep(record);
      if (step === undefined) return undefined;
      inner = callOrClose(record, (value, index) => getIteratorFlattenable(mapper(value, index)), step.value, count++);
    }
  };
  return createHelper(advance, () => {
    if (inner !== undefined) callOrClose(record, iteratorClose, inner, 0);
    iteratorClose(record);
  });
});

defineMethod(IteratorPrototype, 'chunks', 1, function (chunkSize) {
  const size = checkOrClose(this, requireSize, chunkSize);
  const record = getIteratorDirect(this);
  const advance = () => {
    /** @type {any[]} */
    const chunk = [];
    for (let step; !record.$done && $arrayLength(chunk) < size && (step = iteratorStep(record)) !== undefined;) {
      $append(chunk, step.value);
    }
    return $arrayLength(chunk) === 0 ? undefined : yielding(chunk);
  };
  return createHelper(advance, () => void (record.$done || iteratorClose(record)));
});

/** @param {any} undersized */
function allowsPartial(undersized) {
  if (undersized === undefined || undersized === 'only-full') return false;
  return undersized === 'allow-partial' || throwTypeError("Expected 'only-full' or 'allow-partial'");
}

defineMethod(IteratorPrototype, 'windows', 1, function (windowSize, undersized) {
  const size = checkOrClose(this, requireSize, windowSize);
  const takesPartial = checkOrClose(this, allowsPartial, undersized);
  const record = getIteratorDirect(this);
  /** @type {any[]} */
  const latest = [];
  const advance = () => {
    for (let step; !record.$done && (step = iteratorStep(record)) !== undefined;) {
      if ($arrayLength(latest) === size) $copyItems(latest, 0, latest, 1, size - 1);
      $put(latest, $min($arrayLength(latest), size - 1), step.value);
      if ($arrayLength(latest) < size) continue;
      const copy = $createArray(size);
      $copyItems(copy, 0, latest, 0, size);
      return yielding(copy);
    }
    const length = $arrayLength(latest);
    if (!takesPartial || length === 0 || length === size) return undefined;
    const partial = $createArray(length);
    $copyItems(partial, 0, latest, 0, length);
    $shorten(latest, 0);
    return yielding(partial);
  };
  return createHelper(advance, () => void (record.$done || iteratorClose(record)));
});

defineMethod(IteratorPrototype, 'toArray', 0, function () {
  return iteratorToList(getIteratorDirect(requireObject(this)));
});

defineMethod(IteratorPrototype, 'forEach', 1, function (callback) {
  const record = openWithCallback(this, callback);
  for (let step, count = 0; (step = iteratorStep(record)) !== undefined;)
    callOrClose(record, callback, step.value, count++);
});

defineMethod(IteratorPrototype, 'reduce', 1, function (reducer, accumulator) {
  const record = openWithCallback(this, reducer);
  let count = 0;
  if ($argumentCount() < 2) {
    accumulator = (iteratorStep(record) ?? throwTypeError('Reduce of a done iterator with no initial value')).value;
    count++;
  }
  /** @type {(value: any, index: number) => any} */
  const combine = (value, index) => reducer(accumulator, value, index);
  for (let step; (step = iteratorStep(record)) !== undefined;)
    accumulator = callOrClose(record, combine, step.value, count++);
  return accumulator;
});

/**
 * Stops at the first value for which the predicate is as wanted. Returns that value, or whether there is one.
 * @param {IteratorRecord} record
 * @param {any} predicate
 * @param {boolean} wanted
 * @param {boolean} givesValue
 */
function search(record, predicate, wanted, givesValue) {
  for (let step, count = 0; (step = iteratorStep(record)) !== undefined; count++) {
    const value = step.value;
    if (!callOrClose(record, predicate, value, count) === wanted) continue;
    iteratorClose(record);
    return givesValue ? value : true;
  }
  return givesValue ? undefined : false;
}

defineMethod(IteratorPrototype, 'some', 1, function (predicate) {
  return search(openWithCallback(this, predicate), predicate, true, false);
});

defineMethod(IteratorPrototype, 'every', 1, function (predicate) {
  return !search(openWithCallback(this, predicate), predicate, false, false);
});

defineMethod(IteratorPrototype, 'find', 1, function (predicate) {
  return search(openWithCallback(this, predicate), predicate, true, true);
});

defineMethod(IteratorPrototype, 'includes', 1, function (wanted, skipped) {
  const start = checkOrClose(this, (value) => (value === undefined ? 0 : toLimit(requireWholeNumber(value))), skipped);
  const matches = (/** @type {any} */ value, /** @type {number} */ index) =>
    index >= start && sameValueZero(value, wanted);
  return search(getIteratorDirect(this), matches, true, false);
});

defineMethod(IteratorPrototype, symbolDispose, 0, function () {
  const close = getMethod(this, 'return');
  if (close !== undefined) $call(close, this);
});
