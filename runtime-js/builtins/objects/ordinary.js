// https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots
// These see an object's own storage only. An object that is not extensible has the slot `$inextensible`.

import {
  ACCESSOR,
  ACCESSOR_FIELDS,
  CONFIGURABLE,
  DATA_FIELDS,
  ENUMERABLE,
  HAS_ENUMERABLE,
  HAS_GET,
  HAS_SET,
  HAS_VALUE,
  PLAIN,
  WRITABLE,
} from './attributes.js';
import { sameValue } from './conversions.js';

/**
 * An existing property. `value` is the getter if `flags` has ACCESSOR.
 * @typedef {{ flags: number, value: any, setter: any }} Property
 */

/** @param {any} object */
export function ordinaryIsExtensible(object) {
  return object?.$inextensible === undefined;
}

/** @param {any} object */
export function ordinaryPreventExtensions(object) {
  object.$inextensible = true;
  $intercept(object, 2);
  return true;
}

/**
 * https://tc39.es/ecma262/#sec-ordinarysetprototypeof
 * @param {any} object
 * @param {any} proto
 */
export function ordinarySetPrototypeOf(object, proto) {
  if (proto === $getProto(object)) return true;
  if (object?.$inextensible !== undefined || object === $ObjectPrototype) return false;
  // A proxy's stored prototype is null, which ends the search as the specification asks.
  for (let ancestor = proto; ancestor !== null; ancestor = $getProto(ancestor)) {
    if (ancestor === object) return false;
  }
  $setProto(object, proto);
  return true;
}

/**
 * @param {any} object
 * @param {Key} key
 * @returns {Property | undefined}
 */
export function ordinaryGetOwnProperty(object, key) {
  const flags = $ownFlags(object, key);
  if (flags < 0) return undefined;
  if (flags & ACCESSOR) return { flags, value: $ownGetter(object, key), setter: $ownSetter(object, key) };
  return { flags, value: $ownValue(object, key), setter: undefined };
}

/**
 * https://tc39.es/ecma262/#sec-iscompatiblepropertydescriptor, for a property that exists.
 * @param {number} fields
 * @param {any} value
 * @param {any} setter
 * @param {number} oldFlags
 * @param {any} oldValue
 * @param {any} oldSetter
 */
export function isCompatibleDescriptor(fields, value, setter, oldFlags, oldValue, oldSetter) {
  if (oldFlags & CONFIGURABLE) return true;
  if (fields & CONFIGURABLE) return false;
  if (fields & HAS_ENUMERABLE && (fields ^ oldFlags) & ENUMERABLE) return false;
  if (oldFlags & ACCESSOR) {
    if (fields & DATA_FIELDS) return false;
    return (!(fields & HAS_GET) || value === oldValue) && (!(fields & HAS_SET) || setter === oldSetter);
  }
  if (fields & ACCESSOR_FIELDS) return false;
  if (oldFlags & WRITABLE) return true;
  return !(fields & WRITABLE) && (!(fields & HAS_VALUE) || sameValue(value, oldValue));
}

/**
 * https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor
 * The value and setter are undefined if their fields are absent.
 * @param {any} object
 * @param {Key} key
 * @param {number} fields
 * @param {any} value
 * @param {any} setter
 */
export function ordinaryDefineOwnProperty(object, key, fields, value, setter) {
  const oldFlags = $ownFlags(object, key);
  if (oldFlags < 0) {
    if (object?.$inextensible !== undefined) return false;
    if (fields & ACCESSOR_FIELDS) $defineAccessor(object, key, value, setter, fields & (ENUMERABLE | CONFIGURABLE));
    else $define(object, key, value, fields & PLAIN);
    return true;
  }
  const oldValue = oldFlags & ACCESSOR ? $ownGetter(object, key) : $ownValue(object, key);
  const oldSetter = oldFlags & ACCESSOR ? $ownSetter(object, key) : undefined;
  if (!isCompatibleDescriptor(fields, value, setter, oldFlags, oldValue, oldSetter)) return false;
  // Each attribute's HAS bit is four places above it.
  const flags = (fields | (oldFlags & ~(fields >> 4))) & PLAIN;
  if (fields & ACCESSOR_FIELDS || (oldFlags & ACCESSOR && !(fields & DATA_FIELDS))) {
    const getter = fields & HAS_GET || !(oldFlags & ACCESSOR) ? value : oldValue;
    $defineAccessor(object, key, getter, fields & HAS_SET ? setter : oldSetter, flags & ~WRITABLE);
  } else {
    $define(object, key, fields & HAS_VALUE || oldFlags & ACCESSOR ? value : oldValue, flags);
  }
  return true;
}

/**
 * https://tc39.es/ecma262/#sec-ordinarydelete
 * @param {any} object
 * @param {Key} key
 */
export function ordinaryDelete(object, key) {
  const flags = $ownFlags(object, key);
  if (flags < 0) return true;
  if (!(flags & CONFIGURABLE)) return false;
  $remove(object, key);
  return true;
}
