// https://tc39.es/ecma262/#sec-object-constructor

import { forEachValue } from '../arrays/for-each.js';
import { OBJECT } from '../kinds.js';
import { CONFIGURABLE, HAS_CONFIGURABLE, HAS_WRITABLE, PLAIN, WRITABLE, ACCESSOR } from './attributes.js';
import { keyToValue, requireObjectCoercible, sameValue, toObject } from './conversions.js';
import { defineConstructor, defineMethod } from './define.js';
import { describeProperty, toPropertyDescriptor } from './descriptors.js';
import { throwTypeError } from './errors.js';
import {
  definePropertyOrThrow,
  getOwnFlags,
  getOwnProperty,
  getPrototypeOf,
  hasOwnProperty,
  isExtensible,
  isOwnEnumerable,
  isRecord,
  ownKeys,
  preventExtensions,
  prototypeFromConstructor,
  requireCallable,
  requireObject,
  requirePrototype,
  setPrototypeOfOrThrow,
} from './properties.js';

const ObjectConstructor = defineConstructor(
  'Object',
  1,
  /** @returns {any} */
  function (value) {
    'use constructor';
    if (new.target !== undefined && new.target !== ObjectConstructor) {
      return $create(OBJECT, prototypeFromConstructor(new.target, $ObjectPrototype));
    }
    return value == null ? {} : toObject(value);
  },
  $ObjectPrototype,
);

/**
 * @param {any} target
 * @param {any} source
 */
function assignFrom(target, source) {
  if (source == null) return;
  const from = toObject(source);
  const keys = ownKeys(from);
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (isOwnEnumerable(from, key)) target[key] = from[key];
  }
}

defineMethod(ObjectConstructor, 'assign', 2, function (target, first, second, ...more) {
  const to = toObject(target);
  assignFrom(to, first);
  assignFrom(to, second);
  if ($argumentCount() > 3) for (let index = 0; index < $arrayLength(more); index++) assignFrom(to, $item(more, index));
  return to;
});

/**
 * https://tc39.es/ecma262/#sec-objectdefineproperties
 * @param {any} object
 * @param {any} properties
 */
function defineProperties(object, properties) {
  const from = toObject(properties);
  const keys = ownKeys(from);
  /** @type {{ key: Key, descriptor: ReturnType<typeof toPropertyDescriptor> }[]} */
  const pending = [];
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (isOwnEnumerable(from, key)) $append(pending, { key, descriptor: toPropertyDescriptor(from[key]) });
  }
  for (let index = 0; index < $arrayLength(pending); index++) {
    const entry = $item(pending, index);
    definePropertyOrThrow(object, entry.key, entry.descriptor.fields, entry.descriptor.value, entry.descriptor.setter);
  }
  return object;
}

defineMethod(ObjectConstructor, 'create', 2, function (proto, properties) {
  const object = $create(OBJECT, requirePrototype(proto));
  return properties === undefined ? object : defineProperties(object, properties);
});

defineMethod(ObjectConstructor, 'defineProperties', 2, (object, properties) =>
  defineProperties(requireObject(object), properties),
);

defineMethod(ObjectConstructor, 'defineProperty', 3, function (object, name, attributes) {
  const target = requireObject(object);
  const key = $toKey(name);
  const descriptor = toPropertyDescriptor(attributes);
  definePropertyOrThrow(target, key, descriptor.fields, descriptor.value, descriptor.setter);
  return target;
});

/**
 * https://tc39.es/ecma262/#sec-enumerableownproperties
 * @param {any} value
 * @param {(object: any, key: string | number) => any} select
 */
function mapEnumerable(value, select) {
  const object = toObject(value);
  const keys = ownKeys(object);
  /** @type {any[]} */
  const results = [];
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key !== 'symbol' && isOwnEnumerable(object, key)) $append(results, select(object, key));
  }
  return results;
}

defineMethod(ObjectConstructor, 'entries', 1, function (value) {
  if (!isRecord(value)) return mapEnumerable(value, (object, key) => [keyToValue(key), object[key]]);
  const keys = $ownNames(value);
  const values = $ownValues(value);
  /** @type {any[]} */
  const entries = [];
  for (let index = 0; index < $arrayLength(keys); index++) $append(entries, [$item(keys, index), $item(values, index)]);
  return entries;
});

defineMethod(ObjectConstructor, 'keys', 1, (value) =>
  isRecord(value) ? $ownNames(value) : mapEnumerable(value, (_object, key) => keyToValue(key)),
);

defineMethod(ObjectConstructor, 'values', 1, (value) =>
  isRecord(value) ? $ownValues(value) : mapEnumerable(value, (object, key) => object[key]),
);

/** @param {any} object */
function preventExtensionsOrThrow(object) {
  if (!preventExtensions(object)) throwTypeError('Cannot prevent extensions');
  return object;
}

/**
 * https://tc39.es/ecma262/#sec-setintegritylevel
 * @param {any} object
 * @param {boolean} frozen
 */
export function setIntegrityLevel(object, frozen) {
  if (!$isObject(object)) return object;
  const keys = ownKeys(preventExtensionsOrThrow(object));
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    const flags = frozen ? getOwnFlags(object, key) : ACCESSOR;
    if (flags < 0) continue;
    if (flags & ACCESSOR) definePropertyOrThrow(object, key, HAS_CONFIGURABLE, undefined);
    else definePropertyOrThrow(object, key, HAS_CONFIGURABLE | HAS_WRITABLE, undefined);
  }
  return object;
}

/**
 * https://tc39.es/ecma262/#sec-testintegritylevel
 * @param {any} object
 * @param {number} forbidden The flags that no property may have.
 */
function testIntegrityLevel(object, forbidden) {
  if (!$isObject(object)) return true;
  if (isExtensible(object)) return false;
  const keys = ownKeys(object);
  for (let index = 0; index < $arrayLength(keys); index++) {
    const flags = getOwnFlags(object, $item(keys, index));
    if (flags >= 0 && flags & forbidden) return false;
  }
  return true;
}

defineMethod(ObjectConstructor, 'freeze', 1, (object) => setIntegrityLevel(object, true));
defineMethod(ObjectConstructor, 'seal', 1, (object) => setIntegrityLevel(object, false));
defineMethod(ObjectConstructor, 'isFrozen', 1, (object) => testIntegrityLevel(object, CONFIGURABLE | WRITABLE));
defineMethod(ObjectConstructor, 'isSealed', 1, (object) => testIntegrityLevel(object, CONFIGURABLE));
defineMethod(ObjectConstructor, 'isExtensible', 1, (object) => $isObject(object) && isExtensible(object));
defineMethod(ObjectConstructor, 'preventExtensions', 1, (object) =>
  $isObject(object) ? preventExtensionsOrThrow(object) : object,
);

defineMethod(ObjectConstructor, 'fromEntries', 1, function (entries) {
  const object = {};
  forEachValue(requireObjectCoercible(entries), (entry) => {
    const name = requireObject(entry)[0];
    const value = entry[1];
    $put(object, $toKey(name), value);
  });
  return object;
});

defineMethod(ObjectConstructor, 'groupBy', 2, function (items, callback) {
  requireObjectCoercible(items);
  requireCallable(callback);
  const groups = $create(OBJECT, null);
  forEachValue(items, (value, index) => {
    const key = $toKey(callback(value, index));
    const group = $ownValue(groups, key);
    if (group === undefined) $put(groups, key, [value]);
    else $append(group, value);
  });
  return groups;
});

defineMethod(ObjectConstructor, 'getOwnPropertyDescriptor', 2, function (object, name) {
  return describeProperty(getOwnProperty(toObject(object), $toKey(name)));
});

defineMethod(ObjectConstructor, 'getOwnPropertyDescriptors', 1, function (value) {
  const object = toObject(value);
  const keys = ownKeys(object);
  const descriptors = {};
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    const descriptor = describeProperty(getOwnProperty(object, key));
    if (descriptor !== undefined) $define(descriptors, key, descriptor, PLAIN);
  }
  return descriptors;
});

/**
 * https://tc39.es/ecma262/#sec-getownpropertykeys
 * @param {any} object
 * @param {boolean} names
 * @param {boolean} symbols
 */
export function listOwnKeys(object, names, symbols) {
  const keys = ownKeys(object);
  /** @type {(string | symbol)[]} */
  const list = [];
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key === 'symbol') {
      if (symbols) $append(list, key);
    } else if (names) $append(list, keyToValue(key));
  }
  return list;
}

defineMethod(ObjectConstructor, 'getOwnPropertyNames', 1, (object) => listOwnKeys(toObject(object), true, false));
defineMethod(ObjectConstructor, 'getOwnPropertySymbols', 1, (object) => listOwnKeys(toObject(object), false, true));
defineMethod(ObjectConstructor, 'getPrototypeOf', 1, (object) => getPrototypeOf(toObject(object)));
defineMethod(ObjectConstructor, 'hasOwn', 2, (object, name) => hasOwnProperty(toObject(object), $toKey(name)));
defineMethod(ObjectConstructor, 'is', 2, (x, y) => sameValue(x, y));

defineMethod(ObjectConstructor, 'setPrototypeOf', 2, function (object, proto) {
  requireObjectCoercible(object);
  const parent = requirePrototype(proto);
  if ($isObject(object)) setPrototypeOfOrThrow(object, parent);
  return object;
});
