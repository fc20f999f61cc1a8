// https://tc39.es/ecma262/#sec-array-exotic-objects
//
// Optional slots record what few arrays have: `$fixedLength` if `length` is read-only, `$hasOddElements` if any element
// is not plain, and `$leastLength`, one past the last element that cannot be deleted.

import { CONFIGURABLE, HAS_VALUE, HAS_WRITABLE, PLAIN, WRITABLE } from './attributes.js';
import { throwRangeError } from './errors.js';
import { isCompatibleDescriptor, ordinaryDefineOwnProperty } from './ordinary.js';
import { isArrayIndex } from './own-keys.js';

/** @param {any} array */
export function arrayLengthFlags(array) {
  return array?.$fixedLength === undefined ? WRITABLE : 0;
}

/**
 * https://tc39.es/ecma262/#sec-arraysetlength
 * @param {any} array
 * @param {number} fields
 * @param {any} value
 */
export function defineArrayLength(array, fields, value) {
  let length = $arrayLength(array);
  if (fields & HAS_VALUE) {
    length = value >>> 0;
    if (length !== +value) throwRangeError('Invalid array length');
  }
  if (!isCompatibleDescriptor(fields, length, undefined, arrayLengthFlags(array), $arrayLength(array), undefined)) {
    return false;
  }
  const least = array?.$leastLength;
  const blocked = least !== undefined && length < least;
  if (blocked) $shorten(array, least);
  // Inference takes an array that may grow to have holes, so `length = 0` must not look like growing.
  else if (length === 0 || length <= $arrayLength(array)) $shorten(array, length);
  else $setArrayLength(array, length);
  if (fields & HAS_WRITABLE && !(fields & WRITABLE)) {
    array.$fixedLength = true;
    $intercept(array, 2);
  }
  return !blocked;
}

/**
 * https://tc39.es/ecma262/#sec-array-exotic-objects-defineownproperty-p-desc
 * @param {any} array
 * @param {Key} key
 * @param {number} fields
 * @param {any} value
 * @param {any} setter
 */
export function arrayDefineOwnProperty(array, key, fields, value, setter) {
  if (key === 'length') return defineArrayLength(array, fields, value);
  if (typeof key !== 'number' || !isArrayIndex(key))
    return ordinaryDefineOwnProperty(array, key, fields, value, setter);
  if (array?.$fixedLength !== undefined && key >= $arrayLength(array)) return false;
  if (!ordinaryDefineOwnProperty(array, key, fields, value, setter)) return false;
  const flags = (fields & PLAIN) === PLAIN ? PLAIN : $ownFlags(array, key);
  if (flags !== PLAIN) array.$hasOddElements = true;
  if (!(flags & CONFIGURABLE)) array.$leastLength = $max(array?.$leastLength ?? 0, key + 1);
  return true;
}
