// https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object

import { ARGUMENTS, BOOLEAN_OBJECT, DATE, ERROR, NUMBER_OBJECT, REGEXP, STRING_OBJECT } from '../kinds.js';
import {
  ACCESSOR,
  CONFIGURABLE,
  ENUMERABLE,
  HAS_CONFIGURABLE,
  HAS_ENUMERABLE,
  HAS_GET,
  HAS_SET,
} from './attributes.js';
import { requireObjectCoercible, toObject } from './conversions.js';
import { defineGetter, defineMethod } from './define.js';
import { inheritsFrom } from './function.js';
import {
  definePropertyOrThrow,
  getOwnProperty,
  getPrototypeOf,
  hasOwnProperty,
  isArray,
  isOwnEnumerable,
  requireCallable,
  setPrototypeOfOrThrow,
} from './properties.js';
import { symbolToStringTag } from './symbols.js';

defineMethod($ObjectPrototype, 'hasOwnProperty', 1, function (name) {
  const key = $toKey(name);
  return hasOwnProperty(toObject(this), key);
});

defineMethod($ObjectPrototype, 'isPrototypeOf', 1, function (value) {
  return $isObject(value) && inheritsFrom(value, toObject(this));
});

defineMethod($ObjectPrototype, 'propertyIsEnumerable', 1, function (name) {
  const key = $toKey(name);
  return isOwnEnumerable(toObject(this), key);
});

defineMethod($ObjectPrototype, 'toLocaleString', 0, function () {
  return this.toString();
});

/**
 * Whole strings, so that a type test by this method compares constants and allocates nothing.
 * @param {any} object
 */
function builtinTag(object) {
  if (isArray(object)) return '[object Array]';
  if (typeof object === 'function') return '[object Function]';
  const kind = $kind(object);
  if (kind === ARGUMENTS) return '[object Arguments]';
  if (kind === ERROR) return '[object Error]';
  if (kind === BOOLEAN_OBJECT) return '[object Boolean]';
  if (kind === NUMBER_OBJECT) return '[object Number]';
  if (kind === STRING_OBJECT) return '[object String]';
  if (kind === DATE) return '[object Date]';
  return kind === REGEXP ? '[object RegExp]' : '[object Object]';
}

/** @param {any} value */
export function objectToString(value) {
  if (value == null) return value === null ? '[object Null]' : '[object Undefined]';
  const object = toObject(value);
  const builtin = builtinTag(object);
  const tag = object[symbolToStringTag];
  return typeof tag === 'string' ? $concat($concat('[object ', tag), ']') : builtin;
}

defineMethod($ObjectPrototype, 'toString', 0, function () {
  return objectToString(this);
});

defineMethod($ObjectPrototype, 'valueOf', 0, function () {
  return toObject(this);
});

defineGetter(
  $ObjectPrototype,
  '__proto__',
  function () {
    return getPrototypeOf(toObject(this));
  },
  function (proto) {
    const object = requireObjectCoercible(this);
    if ($isObject(object) && (proto === null || $isObject(proto))) setPrototypeOfOrThrow(object, proto);
  },
);

const LEGACY_ACCESSOR = HAS_ENUMERABLE | ENUMERABLE | HAS_CONFIGURABLE | CONFIGURABLE;

defineMethod($ObjectPrototype, '__defineGetter__', 2, function (name, getter) {
  const object = toObject(this);
  requireCallable(getter);
  definePropertyOrThrow(object, $toKey(name), LEGACY_ACCESSOR | HAS_GET, getter, undefined);
});

defineMethod($ObjectPrototype, '__defineSetter__', 2, function (name, setter) {
  const object = toObject(this);
  requireCallable(setter);
  definePropertyOrThrow(object, $toKey(name), LEGACY_ACCESSOR | HAS_SET, undefined, setter);
});

/**
 * The property that the key finds in the object's chain, if it is an accessor.
 * @param {any} object
 * @param {Key} key
 */
function findAccessor(object, key) {
  for (let holder = object; holder !== null; holder = getPrototypeOf(holder)) {
    const property = getOwnProperty(holder, key);
    if (property !== undefined) return property.flags & ACCESSOR ? property : undefined;
  }
  return undefined;
}

defineMethod($ObjectPrototype, '__lookupGetter__', 1, function (name) {
  return findAccessor(toObject(this), $toKey(name))?.value;
});

defineMethod($ObjectPrototype, '__lookupSetter__', 1, function (name) {
  return findAccessor(toObject(this), $toKey(name))?.setter;
});
