// https://tc39.es/ecma262/#sec-array-constructor

import { throwRangeError } from '../objects/errors.js';
import { defineConstructor } from '../objects/define.js';
import { prototypeFromConstructor } from '../objects/properties.js';

export const MAX_ARRAY_LENGTH = 4294967295;

/**
 * https://tc39.es/ecma262/#sec-arraycreate
 * @param {number} length
 */
export function arrayCreate(length) {
  'use inline';
  return length > MAX_ARRAY_LENGTH ? throwRangeError('Invalid array length') : $createArray(length);
}

/**
 * The arguments that a function takes as one parameter and the rest.
 * @param {number} count
 * @param {any} first
 * @param {any[]} more
 */
export function listOf(count, first, more) {
  'use inline';
  /** @type {any[]} */
  const list = [];
  if (count > 0) $append(list, first);
  if (count > 1) for (let index = 0; index < count - 1; index++) $append(list, $item(more, index));
  return list;
}

export const ArrayConstructor = defineConstructor(
  'Array',
  1,
  function (first, ...more) {
    'use constructor';
    const proto = new.target === undefined ? $ArrayPrototype : prototypeFromConstructor(new.target, $ArrayPrototype);
    let array;
    if ($argumentCount() !== 1) array = listOf($argumentCount(), first, more);
    else if (typeof first !== 'number') array = [first];
    else array = first >>> 0 === first ? $createArray(first >>> 0) : throwRangeError('Invalid array length');
    if (proto !== $ArrayPrototype) $setProto(array, proto);
    return array;
  },
  $ArrayPrototype,
);
