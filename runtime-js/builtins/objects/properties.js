// The internal methods of objects, and the operations on objects that are built from them.
//
// Every `object` here is an object and every `key` is canonical (`$toKey`). Arrays and typed arrays are told by their
// kind, and other exotic objects by their slot `$exotic`. The lookups recurse where they could loop, so that inference
// sees each object of a prototype chain by itself.

import { typedArrayGet, typedArrayHas, typedArrayIsFixedLength, typedArraySet } from '../binary/exotic.js';
import { ARRAY, DATA_VIEW, INT8_ARRAY, OBJECT, PROXY } from '../kinds.js';
import { arrayDefineOwnProperty, arrayLengthFlags, defineArrayLength } from './array-objects.js';
import { ACCESSOR, ACCESSOR_FIELDS, ENUMERABLE, FULL_DATA, HAS_VALUE, PLAIN, WRITABLE } from './attributes.js';
import { toLength, toObject } from './conversions.js';
import { throwRangeError, throwTypeError } from './errors.js';
import {
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGetOwnProperty,
  ordinaryIsExtensible,
  ordinaryPreventExtensions,
  ordinarySetPrototypeOf,
} from './ordinary.js';
import { ordinaryOwnKeys } from './own-keys.js';
import { symbolSpecies } from './symbols.js';

/**
 * The element of a typed array that the key names, valid or not; undefined for any other object or key.
 * @param {any} object
 * @param {Key} key
 */
function elementIndex(object, key) {
  if ($kind(object) < INT8_ARRAY || $kind(object) >= DATA_VIEW) return undefined;
  if (typeof key === 'number') return key;
  // The one canonical numeric string that no number prints as.
  return key === '-0' ? -1 : undefined;
}

/** @param {any} object */
export function getPrototypeOf(object) {
  const exotic = object?.$exotic;
  return exotic === undefined ? $getProto(object) : exotic.getPrototypeOf(object);
}

/**
 * @param {any} object
 * @param {any} proto
 * @returns {boolean}
 */
export function setPrototypeOf(object, proto) {
  const exotic = object?.$exotic;
  return exotic === undefined ? ordinarySetPrototypeOf(object, proto) : exotic.setPrototypeOf(object, proto);
}

/**
 * @param {any} object
 * @returns {boolean}
 */
export function isExtensible(object) {
  const exotic = object?.$exotic;
  return exotic === undefined ? ordinaryIsExtensible(object) : exotic.isExtensible(object);
}

/**
 * @param {any} object
 * @returns {boolean}
 */
export function preventExtensions(object) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.preventExtensions(object);
  if ($kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW && !typedArrayIsFixedLength(object)) return false;
  return ordinaryPreventExtensions(object);
}

/**
 * @param {any} object
 * @param {Key} key
 * @returns {import('./ordinary.js').Property | undefined}
 */
export function getOwnProperty(object, key) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.getOwnProperty(object, key);
  if ($kind(object) === ARRAY && key === 'length') {
    return { flags: arrayLengthFlags(object), value: $arrayLength(object), setter: undefined };
  }
  const index = elementIndex(object, key);
  if (index === undefined) return ordinaryGetOwnProperty(object, key);
  if (!typedArrayHas(object, index)) return undefined;
  return { flags: PLAIN, value: typedArrayGet(object, index), setter: undefined };
}

/**
 * [[GetOwnProperty]] for a caller that needs only the flags: -1 if there is no such property.
 * @param {any} object
 * @param {Key} key
 * @returns {number}
 */
export function getOwnFlags(object, key) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.getOwnProperty(object, key)?.flags ?? -1;
  if ($kind(object) === ARRAY && key === 'length') return arrayLengthFlags(object);
  const index = elementIndex(object, key);
  if (index === undefined) return $ownFlags(object, key);
  return typedArrayHas(object, index) ? PLAIN : -1;
}

/**
 * `attributes.js` describes `fields`. The value, which may be a getter, and the setter are undefined if absent.
 * @param {any} object
 * @param {Key} key
 * @param {number} fields
 * @param {any} value
 * @param {any} [setter]
 * @returns {boolean}
 */
export function defineOwnProperty(object, key, fields, value, setter) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.defineOwnProperty(object, key, fields, value, setter);
  if ($kind(object) === ARRAY) return arrayDefineOwnProperty(object, key, fields, value, setter);
  const index = elementIndex(object, key);
  if (index === undefined) return ordinaryDefineOwnProperty(object, key, fields, value, setter);
  // No attribute may be present and false.
  if (!typedArrayHas(object, index) || fields & ACCESSOR_FIELDS || (fields >> 4) & ~fields & PLAIN) return false;
  if (fields & HAS_VALUE) typedArraySet(object, index, value);
  return true;
}

/**
 * @param {any} object
 * @param {Key} key
 * @returns {boolean}
 */
export function hasProperty(object, key) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.hasProperty(object, key);
  if ($kind(object) === ARRAY && key === 'length') return true;
  const index = elementIndex(object, key);
  if (index !== undefined) return typedArrayHas(object, index);
  if ($ownFlags(object, key) >= 0) return true;
  const parent = $getProto(object);
  return parent !== null && hasProperty(parent, key);
}

/**
 * `object[key]` is cheaper where the receiver is the object.
 * @param {any} object
 * @param {Key} key
 * @param {any} receiver
 * @returns {any}
 */
export function get(object, key, receiver) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.get(object, key, receiver);
  if ($kind(object) === ARRAY && key === 'length') return $arrayLength(object);
  const index = elementIndex(object, key);
  if (index !== undefined) return typedArrayGet(object, index);
  const flags = $ownFlags(object, key);
  if (flags < 0) {
    const parent = $getProto(object);
    return parent === null ? undefined : get(parent, key, receiver);
  }
  if (!(flags & ACCESSOR)) return $ownValue(object, key);
  const getter = $ownGetter(object, key);
  return getter === undefined ? undefined : $call(getter, receiver);
}

/**
 * `object[key] = value` is cheaper where the receiver is the object and failure throws.
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 * @param {any} receiver
 * @returns {boolean}
 */
export function set(object, key, value, receiver) {
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.set(object, key, value, receiver);
  if ($kind(object) === ARRAY && key === 'length') {
    return arrayLengthFlags(object) === WRITABLE && setOnReceiver(receiver, key, value);
  }
  const index = elementIndex(object, key);
  if (index !== undefined) {
    if (object !== receiver) return !typedArrayHas(object, index) || setOnReceiver(receiver, key, value);
    typedArraySet(object, index, value);
    return true;
  }
  const flags = $ownFlags(object, key);
  if (flags < 0) {
    const parent = $getProto(object);
    return parent === null ? setOnReceiver(receiver, key, value) : set(parent, key, value, receiver);
  }
  if (!(flags & ACCESSOR)) return (flags & WRITABLE) !== 0 && setOnReceiver(receiver, key, value);
  const setter = $ownSetter(object, key);
  if (setter === undefined) return false;
  $call(setter, receiver, value);
  return true;
}

/**
 * The end of https://tc39.es/ecma262/#sec-ordinarysetwithowndescriptor, once the chain has allowed the write.
 * @param {any} receiver
 * @param {Key} key
 * @param {any} value
 */
export function setOnReceiver(receiver, key, value) {
  if (!$isObject(receiver)) return false;
  const flags = getOwnFlags(receiver, key);
  if (flags < 0) return createDataProperty(receiver, key, value);
  if (!(flags & WRITABLE)) return false;
  if ($kind(receiver) === ARRAY && key === 'length') return defineArrayLength(receiver, HAS_VALUE, value);
  const exotic = receiver?.$exotic;
  if (exotic !== undefined) return exotic.defineOwnProperty(receiver, key, HAS_VALUE, value, undefined);
  const index = elementIndex(receiver, key);
  if (index === undefined) $put(receiver, key, value);
  else typedArraySet(receiver, index, value);
  return true;
}

/** False, and known to be, in a program that never deletes a property with a string key. */
export let namesAreDeleted = false;

/**
 * @param {any} object
 * @param {Key} key
 * @returns {boolean}
 */
export function deleteProperty(object, key) {
  if (typeof key === 'string') namesAreDeleted = true;
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.deleteProperty(object, key);
  if ($kind(object) === ARRAY && key === 'length') return false;
  const index = elementIndex(object, key);
  return index === undefined ? ordinaryDelete(object, key) : !typedArrayHas(object, index);
}

/**
 * Whether it is an ordinary object whose properties are all enumerable data with strings for keys. `$ownNames` and
 * `$ownValues` then list them in the specified order.
 * @param {any} object
 */
export function isRecord(object) {
  'use inline';
  return $kind(object) === OBJECT && object?.$exotic === undefined && $hasOnlyNames(object);
}

/**
 * A fresh list of canonical keys in the specified order; `keyToValue` makes one fit for a program to see.
 * @param {any} object
 * @returns {Key[]}
 */
export function ownKeys(object) {
  if (isRecord(object)) return $ownNames(object);
  const exotic = object?.$exotic;
  if (exotic !== undefined) return exotic.ownKeys(object);
  return ordinaryOwnKeys(object, $kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW ? $viewLength(object) : 0);
}

/**
 * @param {any} object
 * @param {Key} key
 */
export function hasOwnProperty(object, key) {
  return getOwnFlags(object, key) >= 0;
}

/**
 * @param {any} object
 * @param {Key} key
 */
export function isOwnEnumerable(object, key) {
  const flags = getOwnFlags(object, key);
  return flags >= 0 && (flags & ENUMERABLE) !== 0;
}

/**
 * https://tc39.es/ecma262/#sec-createdataproperty
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 * @returns {boolean}
 */
export function createDataProperty(object, key, value) {
  const isPlain =
    object?.$exotic === undefined &&
    object?.$inextensible === undefined &&
    object?.$fixedLength === undefined &&
    elementIndex(object, key) === undefined &&
    ($kind(object) !== ARRAY || key !== 'length');
  if (isPlain) {
    const flags = $ownFlags(object, key);
    if (flags < 0 || flags === PLAIN) {
      $put(object, key, value);
      return true;
    }
  }
  return defineOwnProperty(object, key, FULL_DATA | PLAIN, value, undefined);
}

/**
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 */
export function createDataPropertyOrThrow(object, key, value) {
  if (!createDataProperty(object, key, value)) throwTypeError('Cannot define property');
}

/**
 * @param {any} object
 * @param {Key} key
 * @param {number} fields
 * @param {any} value
 * @param {any} [setter]
 */
export function definePropertyOrThrow(object, key, fields, value, setter) {
  if (!defineOwnProperty(object, key, fields, value, setter)) throwTypeError('Cannot define property');
}

/**
 * @param {any} object
 * @param {Key} key
 */
export function deletePropertyOrThrow(object, key) {
  if (!deleteProperty(object, key)) throwTypeError('Cannot delete property');
}

/**
 * @param {any} object
 * @param {any} proto
 */
export function setPrototypeOfOrThrow(object, proto) {
  if (!setPrototypeOf(object, proto)) throwTypeError('Cannot set the prototype');
}

/**
 * @param {any} value
 * @returns {any}
 */
export function requirePrototype(value) {
  return value === null || $isObject(value) ? value : throwTypeError('A prototype must be an object or null');
}

/**
 * https://tc39.es/ecma262/#sec-getmethod
 * @param {any} value
 * @param {Key} key
 */
export function getMethod(value, key) {
  const method = value[key];
  if (method == null) return undefined;
  return typeof method === 'function' ? method : throwTypeError('Property is not a function');
}

/**
 * @param {any} value
 * @returns {any}
 */
export function requireCallable(value) {
  return typeof value === 'function' ? value : throwTypeError('Argument is not a function');
}

/**
 * @param {any} value
 * @returns {any}
 */
export function requireObject(value) {
  return $isObject(value) ? value : throwTypeError('Argument is not an object');
}

/**
 * https://tc39.es/ecma262/#sec-lengthofarraylike
 * @param {any} object
 */
export function lengthOfArrayLike(object) {
  return $kind(object) === ARRAY ? $arrayLength(object) : toLength(object.length);
}

/**
 * Whether the value is an array that `$apply` takes as it is, which lets inference keep its length and item types.
 * @param {any} value
 */
export function isList(value) {
  if ($kind(value) !== ARRAY || value?.$hasOddElements !== undefined) return false;
  const length = $arrayLength(value);
  if ($denseLength(value) !== length) return false;
  for (let index = 0; index < length; index++) if ($ownFlags(value, index) < 0) return false;
  return true;
}

/** Far more than any engine passes to one call. */
const MAX_LIST_LENGTH = 1 << 24;

/**
 * https://tc39.es/ecma262/#sec-createlistfromarraylike
 * @param {any} object
 */
export function createListFromArrayLike(object) {
  const length = lengthOfArrayLike(requireObject(object));
  if (length > MAX_LIST_LENGTH) throwRangeError('Too many arguments');
  /** @type {any[]} */
  const list = [];
  for (let index = 0; index < length; index++) $append(list, object[index]);
  return list;
}

/**
 * https://tc39.es/ecma262/#sec-isarray
 * @param {any} value
 * @returns {boolean}
 */
export function isArray(value) {
  if ($kind(value) === ARRAY) return true;
  // Only a proxy has the slot, and it may be a function.
  const handler = value?.$proxyHandler;
  if (handler === undefined) return false;
  if (handler === null) throwTypeError('The proxy has been revoked');
  return $kind(value) === PROXY && isArray(value.$proxyTarget);
}

/**
 * https://tc39.es/ecma262/#sec-speciesconstructor
 * @param {any} object
 * @param {any} fallback
 */
export function speciesConstructor(object, fallback) {
  const constructor = object.constructor;
  if (constructor === undefined) return fallback;
  if (!$isObject(constructor)) return throwTypeError('The constructor property is not an object');
  const species = constructor[symbolSpecies];
  if (species == null) return fallback;
  return $isConstructor(species) ? species : throwTypeError('The species is not a constructor');
}

/**
 * https://tc39.es/ecma262/#sec-getprototypefromconstructor
 * @param {any} constructor
 * @param {any} fallback
 */
export function prototypeFromConstructor(constructor, fallback) {
  const proto = constructor.prototype;
  if ($isObject(proto)) return proto;
  // GetFunctionRealm has no other effect where there is one realm.
  if (constructor?.$proxyHandler === null) throwTypeError('The proxy has been revoked');
  return fallback;
}

/**
 * https://tc39.es/ecma262/#sec-copydataproperties, into a fresh ordinary object.
 * @param {any} target
 * @param {any} source
 * @param {Key[]} [excluded]
 */
export function copyDataProperties(target, source, excluded) {
  if (source == null) return target;
  const from = toObject(source);
  if (excluded === undefined && isRecord(from)) {
    $defineFrom(target, from);
    return target;
  }
  const keys = ownKeys(from);
  next: for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    for (let other = 0; excluded !== undefined && other < $arrayLength(excluded); other++) {
      if (sameKey($item(excluded, other), key)) continue next;
    }
    if (isOwnEnumerable(from, key)) $define(target, key, from[key], PLAIN);
  }
  return target;
}

/**
 * NaN is a key like any other.
 * @param {Key} x
 * @param {Key} y
 */
export function sameKey(x, y) {
  return x === y || (x !== x && y !== y);
}
