// Literals, `delete`, and the names and `this` of functions.

import { ACCESSOR, ENUMERABLE, HAS_WRITABLE } from '../objects/attributes.js';
import { toObject } from '../objects/conversions.js';
import { throwTypeError } from '../objects/errors.js';
import { defineOwnProperty, deleteProperty, preventExtensions } from '../objects/properties.js';

/**
 * https://tc39.es/ecma262/#sec-delete-operator-runtime-semantics-evaluation
 * @param {any} base
 * @param {any} key
 * @param {boolean} strict
 */
export function deleteValue(base, key, strict) {
  const isDeleted = deleteProperty(toObject(base), $toKey(key));
  if (strict && !isDeleted) throwTypeError('Cannot delete the property');
  return isDeleted;
}

/**
 * Converts the key of a property that is read and then written.
 * @param {any} base
 * @param {any} key
 */
export function keyFor(base, key) {
  return base == null ? throwTypeError('Cannot read properties of null or undefined') : $toKey(key);
}

/**
 * `__proto__: value` in an object literal.
 * @param {any} object
 * @param {any} value
 */
export function setLiteralPrototype(object, value) {
  'use inline';
  if (value === null || $isObject(value)) $setProto(object, value);
}

/**
 * @param {any} object
 * @param {Key} key
 */
function isAccessor(object, key) {
  const flags = $ownFlags(object, key);
  return flags >= 0 && (flags & ACCESSOR) !== 0;
}

/** @type {(object: any, key: Key, getter: any, flags: number) => void} */
export function addGetter(object, key, getter, flags) {
  $defineAccessor(object, key, getter, isAccessor(object, key) ? $ownSetter(object, key) : undefined, flags);
}

/** @type {(object: any, key: Key, setter: any, flags: number) => void} */
export function addSetter(object, key, setter, flags) {
  $defineAccessor(object, key, isAccessor(object, key) ? $ownGetter(object, key) : undefined, setter, flags);
}

/** @param {any[]} array */
function freezeList(array) {
  for (let index = 0; index < $arrayLength(array); index++) $define(array, index, array[index], ENUMERABLE);
  defineOwnProperty(array, 'length', HAS_WRITABLE, undefined);
  preventExtensions(array);
  return array;
}

/**
 * https://tc39.es/ecma262/#sec-gettemplateobject
 * @param {any[]} cooked
 * @param {string[]} raw
 */
export function createTemplateObject(cooked, raw) {
  $define(cooked, 'raw', freezeList(raw), 0);
  return freezeList(cooked);
}

/**
 * https://tc39.es/ecma262/#sec-setfunctionname
 * @param {Key} key
 * @param {string} prefix
 */
export function functionName(key, prefix) {
  if (typeof key !== 'symbol') return `${prefix}${key}`;
  const description = $symbolDescription(key);
  return description === undefined ? prefix : `${prefix}[${description}]`;
}

/**
 * The `this` of a sloppy function that was given a primitive.
 * @param {any} primitive
 */
export function sloppyThis(primitive) {
  return primitive == null ? $Global : toObject(primitive);
}
