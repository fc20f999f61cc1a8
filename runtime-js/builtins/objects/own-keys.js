// https://tc39.es/ecma262/#sec-ordinaryownpropertykeys

import { ARRAY } from '../kinds.js';
import { PRIVATE_NAME } from './symbols.js';

/** @param {number} key */
export function isArrayIndex(key) {
  return key >>> 0 === key && key !== 0xffffffff;
}

/**
 * Indices in ascending order, then strings and then symbols in order of creation.
 * @param {any} object
 * @param {number} elements How many indices from 0 the object has outside its storage.
 */
export function ordinaryOwnKeys(object, elements) {
  const stored = $ownKeys(object);
  const count = $arrayLength(stored);
  /** @type {Key[]} */
  const keys = [];
  for (let index = 0; index < elements; index++) $append(keys, index);
  let last = -1;
  let sorted = true;
  for (let index = 0; index < count; index++) {
    const key = $item(stored, index);
    if (typeof key !== 'number' || !isArrayIndex(key)) continue;
    if (key < last) sorted = false;
    last = key;
    $append(keys, key);
  }
  if (!sorted) heapSort(keys);
  if ($kind(object) === ARRAY) $append(keys, 'length');
  for (let index = 0; index < count; index++) {
    const key = $item(stored, index);
    if (typeof key === 'string' || (typeof key === 'number' && !isArrayIndex(key))) $append(keys, key);
  }
  for (let index = 0; index < count; index++) {
    const key = $item(stored, index);
    if (typeof key === 'symbol' && $symbolTag(key) !== PRIVATE_NAME) $append(keys, key);
  }
  return keys;
}

/** @param {Key[]} indices Numbers. */
function heapSort(indices) {
  'use cold';
  let end = $arrayLength(indices);
  for (let start = end >> 1; end > 1;) {
    const sinking = numberAt(indices, start > 0 ? --start : --end);
    if (start === 0 && end < $arrayLength(indices)) $setItem(indices, end, numberAt(indices, 0));
    let parent = start;
    for (let child = 2 * parent + 1; child < end; child = 2 * parent + 1) {
      if (child + 1 < end && numberAt(indices, child + 1) > numberAt(indices, child)) child++;
      if (sinking >= numberAt(indices, child)) break;
      $setItem(indices, parent, numberAt(indices, child));
      parent = child;
    }
    $setItem(indices, parent, sinking);
  }
}

/**
 * The test spares inference from converting the other keys that the list holds later.
 * @param {Key[]} keys
 * @param {number} index
 */
function numberAt(keys, index) {
  const key = $item(keys, index);
  return typeof key === 'number' ? key : 0;
}
