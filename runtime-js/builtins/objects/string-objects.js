// https://tc39.es/ecma262/#sec-string-exotic-objects
// `length` is an ordinary property, so the wrapper of an empty string, like `String.prototype`, is not exotic.

import { STRING_OBJECT } from '../kinds.js';
import { ENUMERABLE } from './attributes.js';
import {
  isCompatibleDescriptor,
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGetOwnProperty,
} from './ordinary.js';
import { ordinaryOwnKeys } from './own-keys.js';
import { exoticMethods, makeExotic } from './exotic.js';

/**
 * The code unit that the key names, as a string.
 * @param {any} object
 * @param {Key} key
 */
function unitAt(object, key) {
  const string = object.$primitive;
  if (typeof key !== 'number' || key >>> 0 !== key || key >= $stringLength(string)) return undefined;
  return $charString($charCode(string, key));
}

const stringMethods = exoticMethods({
  getOwnProperty(object, key) {
    const value = unitAt(object, key);
    return value === undefined ? ordinaryGetOwnProperty(object, key) : { flags: ENUMERABLE, value, setter: undefined };
  },
  defineOwnProperty(object, key, fields, value, setter) {
    const unit = unitAt(object, key);
    if (unit === undefined) return ordinaryDefineOwnProperty(object, key, fields, value, setter);
    return isCompatibleDescriptor(fields, value, setter, ENUMERABLE, unit, undefined);
  },
  deleteProperty: (object, key) => unitAt(object, key) === undefined && ordinaryDelete(object, key),
  ownKeys: (object) => ordinaryOwnKeys(object, $stringLength(object.$primitive)),
});

/**
 * https://tc39.es/ecma262/#sec-stringcreate
 * @param {string} string
 * @param {any} proto
 */
export function createStringObject(string, proto) {
  const wrapper = $create(STRING_OBJECT, proto);
  wrapper.$primitive = string;
  $define(wrapper, 'length', $stringLength(string), 0);
  return makeExotic(wrapper, stringMethods);
}
