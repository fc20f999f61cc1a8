// `extends`, `super.name` and private names. A private name is a symbol that reflection skips, stored on any object.

import { OBJECT } from '../kinds.js';
import { CONFIGURABLE, PLAIN } from '../objects/attributes.js';
import { toObject } from '../objects/conversions.js';
import { throwTypeError } from '../objects/errors.js';
import { createDataPropertyOrThrow, get, set } from '../objects/properties.js';

/** @param {any} parent */
export function prototypeToExtend(parent) {
  if (parent === null) return null;
  if (!$isConstructor(parent)) return throwTypeError('Class extends a value that is not a constructor or null');
  const prototype = parent.prototype;
  if (prototype === null || $isObject(prototype)) return prototype;
  return throwTypeError('Class extends a constructor whose prototype is not an object or null');
}

/**
 * @param {any} start the prototype of the home object
 * @param {any} key
 * @param {any} receiver
 */
export function getSuper(start, key, receiver) {
  'use inline';
  return get(toObject(start), $toKey(key), receiver);
}

/**
 * @param {any} start the prototype of the home object
 * @param {any} key
 * @param {any} value
 * @param {any} receiver
 * @param {boolean} strict
 */
export function setSuper(start, key, value, receiver, strict) {
  if (!set(toObject(start), $toKey(key), value, receiver) && strict) throwTypeError('Cannot assign to the property');
}

/**
 * Adds a field to an object that other code has had.
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 */
export function addField(object, key, value) {
  'use inline';
  if ($kind(object) !== OBJECT || object?.$exotic !== undefined || object?.$inextensible !== undefined) {
    createDataPropertyOrThrow(object, key, value);
  } else if ($ownFlags(object, key) & CONFIGURABLE) {
    // An absent property has every flag.
    $define(object, key, value, PLAIN);
  } else {
    throwTypeError('Cannot define property');
  }
}

/**
 * `#name in object`
 * @param {any} object
 * @param {symbol} name
 */
export function hasPrivate(object, name) {
  'use inline';
  if (!$isObject(object)) return throwTypeError("Cannot use 'in' on a value that is not an object");
  return $ownFlags(object, name) >= 0;
}

/**
 * @param {any} object
 * @param {symbol} name
 */
export function requirePrivate(object, name) {
  'use inline';
  if ($isObject(object) && $ownFlags(object, name) >= 0) return object;
  return throwTypeError('Cannot use a private member of an object whose class did not declare it');
}

/**
 * @param {any} object
 * @param {symbol} name
 */
export function getPrivate(object, name) {
  'use inline';
  return $ownValue(requirePrivate(object, name), name);
}

/**
 * @param {any} object
 * @param {symbol} name
 * @param {any} value
 */
export function setPrivate(object, name, value) {
  'use inline';
  $put(requirePrivate(object, name), name, value);
}

/**
 * @param {any} object
 * @param {symbol} name
 * @param {any} value
 */
export function addPrivate(object, name, value) {
  'use inline';
  if ($ownFlags(object, name) >= 0) throwTypeError('Cannot initialize a private member twice on one object');
  $define(object, name, value, PLAIN);
}

/**
 * What an instance inherits from when `new.target.prototype` is not an object.
 * @param {any} newTarget
 */
export function defaultPrototype(newTarget) {
  return newTarget?.$proxyHandler === null ? throwTypeError('The proxy has been revoked') : $ObjectPrototype;
}
