// https://tc39.es/ecma262/#sec-iterator.zip and https://tc39.es/ecma262/#sec-iterator.zipkeyed

import { OBJECT } from '../kinds.js';
import {
  getIterator,
  iteratorClose,
  iteratorCloseOnThrow,
  iteratorStep,
  iteratorStepValue,
} from '../language/iteration.js';
import { defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { isOwnEnumerable, ownKeys, requireObject } from '../objects/properties.js';
import { createHelper, getIteratorFlattenable, yielding } from './helper-objects.js';
import { IteratorConstructor } from './iterator-constructor.js';

/** @typedef {import('../language/iteration.js').IteratorRecord} IteratorRecord */

/**
 * Closes the iterators that are not done, the last first, and then throws the error.
 * @param {IteratorRecord[]} records
 * @param {any} error
 * @returns {never}
 */
function closeAllAndThrow(records, error) {
  for (let index = $arrayLength(records) - 1; index >= 0; index--) {
    if (!$item(records, index).$done) iteratorCloseOnThrow($item(records, index));
  }
  throw error;
}

/** @param {IteratorRecord[]} records */
function closeAll(records) {
  try {
    for (let index = $arrayLength(records) - 1; index >= 0; index--) {
      const record = $item(records, index);
      if (record.$done) continue;
      record.$done = true;
      iteratorClose(record);
    }
  } catch (error) {
    closeAllAndThrow(records, error);
  }
}

/** @param {any} options */
function readOptions(options) {
  const given = options === undefined ? undefined : requireObject(options).mode;
  const mode = given === undefined ? 'shortest' : given;
  if (mode !== 'shortest' && mode !== 'longest' && mode !== 'strict') throwTypeError('Invalid mode');
  const padding = mode === 'longest' ? options.padding : undefined;
  return { mode, padding: padding === undefined ? undefined : requireObject(padding) };
}

/**
 * One value from each iterator, or undefined at the end.
 * @param {IteratorRecord[]} records
 * @param {string} mode
 * @param {any[]} padding
 */
function takeRow(records, mode, padding) {
  /** @type {any[]} */
  const row = [];
  let ended = 0;
  for (let index = 0; index < $arrayLength(records); index++) {
    const record = $item(records, index);
    if (mode === 'strict' && ended > 0) {
      if (iteratorStep(record) !== undefined) throwTypeError('The iterators differ in length');
    } else {
      const value = record.$done ? undefined : iteratorStepValue(record);
      $append(row, record.$done && index < $arrayLength(padding) ? $item(padding, index) : value);
    }
    if (!record.$done) continue;
    if (mode === 'shortest') return undefined;
    if (mode === 'strict' && ended < index) throwTypeError('The iterators differ in length');
    ended++;
  }
  return ended === $arrayLength(records) ? undefined : row;
}

/**
 * https://tc39.es/ecma262/#sec-IteratorZip
 * @param {IteratorRecord[]} records
 * @param {string} mode
 * @param {any[]} padding
 * @param {(row: any[]) => any} finish
 */
function zip(records, mode, padding, finish) {
  const advance = () => {
    let row;
    try {
      row = takeRow(records, mode, padding);
    } catch (error) {
      closeAllAndThrow(records, error);
    }
    return row === undefined ? void closeAll(records) : yielding(finish(row));
  };
  return createHelper(advance, () => closeAll(records));
}

defineMethod(IteratorConstructor, 'zip', 1, function (iterables, options) {
  requireObject(iterables);
  const settings = readOptions(options);
  const input = getIterator(iterables);
  /** @type {IteratorRecord[]} */
  const records = [];
  /** @type {any[]} */
  const padding = [];
  try {
    for (let value; (value = iteratorStepValue(input)), !input.$done;) $append(records, getIteratorFlattenable(value));
    if (settings.padding !== undefined) {
      const source = getIterator(settings.padding);
      while (!source.$done && $arrayLength(padding) < $arrayLength(records))
        $append(padding, iteratorStepValue(source));
      if (!source.$done) iteratorClose(source);
    }
  } catch (error) {
    try {
      closeAllAndThrow(records, error);
    } finally {
      if (!input.$done) iteratorCloseOnThrow(input);
    }
  }
  return zip(records, settings.mode, padding, (row) => row);
});

defineMethod(IteratorConstructor, 'zipKeyed', 1, function (iterables, options) {
  requireObject(iterables);
  const settings = readOptions(options);
  const allKeys = ownKeys(iterables);
  /** @type {Key[]} */
  const keys = [];
  /** @type {IteratorRecord[]} */
  const records = [];
  /** @type {any[]} */
  const padding = [];
  try {
    for (let index = 0; index < $arrayLength(allKeys); index++) {
      const key = $item(allKeys, index);
      const value = isOwnEnumerable(iterables, key) ? iterables[key] : undefined;
      if (value === undefined) continue;
      $append(keys, key);
      $append(records, getIteratorFlattenable(value));
    }
    for (let index = 0; settings.padding !== undefined && index < $arrayLength(keys); index++) {
      $append(padding, settings.padding[$item(keys, index)]);
    }
  } catch (error) {
    closeAllAndThrow(records, error);
  }
  return zip(records, settings.mode, padding, (row) => {
    const object = $create(OBJECT, null);
    for (let index = 0; index < $arrayLength(keys); index++) $put(object, $item(keys, index), $item(row, index));
    return object;
  });
});
