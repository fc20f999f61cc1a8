// https://tc39.es/ecma262/#sec-properties-of-the-array-prototype-object

import { CONFIGURABLE } from '../objects/attributes.js';
import { toObject } from '../objects/conversions.js';
import { defineMethod, defineValue } from '../objects/define.js';
import { objectToString } from '../objects/object-prototype.js';
import { symbolIterator, symbolUnscopables } from '../objects/symbols.js';
import { arrayValues, createArrayIterator, ENTRIES, KEYS } from './iterator.js';
import { defineScanningMethods } from './scanning.js';

defineScanningMethods($ArrayPrototype, false);

defineMethod($ArrayPrototype, 'entries', 0, function () {
  return createArrayIterator(toObject(this), ENTRIES);
});

defineMethod($ArrayPrototype, 'keys', 0, function () {
  return createArrayIterator(toObject(this), KEYS);
});

defineValue($ArrayPrototype, 'values', arrayValues);
defineValue($ArrayPrototype, symbolIterator, arrayValues);

export const arrayToString = defineMethod($ArrayPrototype, 'toString', 0, function () {
  const object = toObject(this);
  const join = object.join;
  return typeof join === 'function' ? $call(join, object) : objectToString(object);
});

const unscopables = {
  at: true,
  copyWithin: true,
  entries: true,
  fill: true,
  find: true,
  findIndex: true,
  findLast: true,
  findLastIndex: true,
  flat: true,
  flatMap: true,
  includes: true,
  keys: true,
  toReversed: true,
  toSorted: true,
  toSpliced: true,
  values: true,
};
$setProto(unscopables, null);
defineValue($ArrayPrototype, symbolUnscopables, unscopables, CONFIGURABLE);
