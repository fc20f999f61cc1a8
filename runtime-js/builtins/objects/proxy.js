// https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots
//
// Revoking sets `$proxyHandler` to null. The target stays, so a method may read it at any time.

import { OBJECT, PROXY } from '../kinds.js';
import {
  ACCESSOR,
  ACCESSOR_FIELDS,
  CONFIGURABLE,
  FULL_ACCESSOR,
  FULL_DATA,
  HAS_CONFIGURABLE,
  HAS_WRITABLE,
  PLAIN,
  WRITABLE,
} from './attributes.js';
import { keyToValue, sameValue } from './conversions.js';
import { builtinFunction, defineGlobal, defineMethod } from './define.js';
import { fromPropertyDescriptor, toPropertyDescriptor } from './descriptors.js';
import { throwTypeError } from './errors.js';
import { exoticMethods, makeExotic } from './exotic.js';
import { isCompatibleDescriptor } from './ordinary.js';
import {
  defineOwnProperty,
  deleteProperty,
  get,
  getMethod,
  getOwnFlags,
  getOwnProperty,
  getPrototypeOf,
  hasProperty,
  isExtensible,
  lengthOfArrayLike,
  ownKeys,
  preventExtensions,
  requireObject,
  requirePrototype,
  set,
  setPrototypeOf,
} from './properties.js';

/** @param {any} proxy */
function handlerOf(proxy) {
  const handler = proxy.$proxyHandler;
  return handler === null ? throwTypeError('The proxy has been revoked') : handler;
}

/** @returns {never} */
function throwInconsistent() {
  return throwTypeError("The result of a proxy's trap is inconsistent with its target");
}

/**
 * Checks that a trap may report the property as absent.
 * @param {any} target
 * @param {Key} key
 */
function checkAbsent(target, key) {
  const flags = getOwnFlags(target, key);
  if (flags >= 0 && (!(flags & CONFIGURABLE) || !isExtensible(target))) throwInconsistent();
}

/**
 * Checks that a trap may report the descriptor for what the target has.
 * @param {import('./ordinary.js').Property | undefined} actual
 * @param {boolean} extensible
 * @param {number} fields
 * @param {any} value
 * @param {any} setter
 */
function checkDescriptor(actual, extensible, fields, value, setter) {
  const claimsFixed = fields & HAS_CONFIGURABLE && !(fields & CONFIGURABLE);
  if (actual === undefined) {
    if (!extensible || claimsFixed) throwInconsistent();
  } else if (!isCompatibleDescriptor(fields, value, setter, actual.flags, actual.value, actual.setter)) {
    throwInconsistent();
  } else if (
    actual.flags & CONFIGURABLE ? claimsFixed : actual.flags & WRITABLE && fields & HAS_WRITABLE && !(fields & WRITABLE)
  ) {
    throwInconsistent();
  }
}

/**
 * The list that an `ownKeys` trap returned, with each key also put in `seen`.
 * @param {any} list
 * @param {any} seen
 */
function toKeyList(list, seen) {
  /** @type {Key[]} */
  const keys = [];
  const length = lengthOfArrayLike(requireObject(list));
  let repeats = false;
  for (let index = 0; index < length; index++) {
    const name = list[index];
    if (typeof name !== 'string' && typeof name !== 'symbol')
      return throwTypeError('A key must be a string or a symbol');
    const key = $toKey(name);
    if ($ownFlags(seen, key) >= 0) repeats = true;
    $put(seen, key, true);
    $append(keys, key);
  }
  return repeats ? throwTypeError("The result of a proxy's ownKeys trap has duplicates") : keys;
}

const proxyMethods = exoticMethods({
  getPrototypeOf(proxy) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'getPrototypeOf');
    if (trap === undefined) return getPrototypeOf(target);
    const proto = requirePrototype($call(trap, handler, target));
    return isExtensible(target) || proto === getPrototypeOf(target) ? proto : throwInconsistent();
  },

  setPrototypeOf(proxy, proto) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'setPrototypeOf');
    if (trap === undefined) return setPrototypeOf(target, proto);
    if (!$call(trap, handler, target, proto)) return false;
    return isExtensible(target) || proto === getPrototypeOf(target) || throwInconsistent();
  },

  isExtensible(proxy) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'isExtensible');
    if (trap === undefined) return isExtensible(target);
    const result = !!$call(trap, handler, target);
    return result === isExtensible(target) ? result : throwInconsistent();
  },

  preventExtensions(proxy) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'preventExtensions');
    if (trap === undefined) return preventExtensions(target);
    return !!$call(trap, handler, target) && (!isExtensible(target) || throwInconsistent());
  },

  getOwnProperty(proxy, key) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'getOwnPropertyDescriptor');
    if (trap === undefined) return getOwnProperty(target, key);
    const result = $call(trap, handler, target, keyToValue(key));
    if (result === undefined) {
      checkAbsent(target, key);
      return undefined;
    }
    requireObject(result);
    const actual = getOwnProperty(target, key);
    const extensible = isExtensible(target);
    const descriptor = toPropertyDescriptor(result);
    const isAccessor = descriptor.fields & ACCESSOR_FIELDS;
    const fields = descriptor.fields | (isAccessor ? FULL_ACCESSOR : FULL_DATA);
    checkDescriptor(actual, extensible, fields, descriptor.value, descriptor.setter);
    return {
      flags: (fields & PLAIN) | (isAccessor ? ACCESSOR : 0),
      value: descriptor.value,
      setter: descriptor.setter,
    };
  },

  defineOwnProperty(proxy, key, fields, value, setter) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'defineProperty');
    if (trap === undefined) return defineOwnProperty(target, key, fields, value, setter);
    if (!$call(trap, handler, target, keyToValue(key), fromPropertyDescriptor(fields, value, setter))) return false;
    checkDescriptor(getOwnProperty(target, key), isExtensible(target), fields, value, setter);
    return true;
  },

  hasProperty(proxy, key) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'has');
    if (trap === undefined) return hasProperty(target, key);
    if ($call(trap, handler, target, keyToValue(key))) return true;
    checkAbsent(target, key);
    return false;
  },

  get(proxy, key, receiver) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'get');
    if (trap === undefined) return get(target, key, receiver);
    const result = $call(trap, handler, target, keyToValue(key), receiver);
    const actual = getOwnProperty(target, key);
    if (actual === undefined || actual.flags & (CONFIGURABLE | WRITABLE)) return result;
    const agrees =
      actual.flags & ACCESSOR ? actual.value !== undefined || result === undefined : sameValue(result, actual.value);
    return agrees ? result : throwInconsistent();
  },

  set(proxy, key, value, receiver) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'set');
    if (trap === undefined) return set(target, key, value, receiver);
    if (!$call(trap, handler, target, keyToValue(key), value, receiver)) return false;
    const actual = getOwnProperty(target, key);
    if (actual === undefined || actual.flags & (CONFIGURABLE | WRITABLE)) return true;
    return (
      (actual.flags & ACCESSOR ? actual.setter !== undefined : sameValue(value, actual.value)) || throwInconsistent()
    );
  },

  deleteProperty(proxy, key) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'deleteProperty');
    if (trap === undefined) return deleteProperty(target, key);
    if (!$call(trap, handler, target, keyToValue(key))) return false;
    checkAbsent(target, key);
    return true;
  },

  ownKeys(proxy) {
    const handler = handlerOf(proxy);
    const target = proxy.$proxyTarget;
    const trap = getMethod(handler, 'ownKeys');
    if (trap === undefined) return ownKeys(target);
    const reported = $create(OBJECT, null);
    const keys = toKeyList($call(trap, handler, target), reported);
    const extensible = isExtensible(target);
    const actual = ownKeys(target);
    let agrees = extensible || $arrayLength(actual) === $arrayLength(keys);
    for (let index = 0; index < $arrayLength(actual); index++) {
      const key = $item(actual, index);
      const flags = getOwnFlags(target, key);
      const isRequired = !extensible || (flags >= 0 && !(flags & CONFIGURABLE));
      if (isRequired && $ownFlags(reported, key) < 0) agrees = false;
    }
    return agrees ? keys : throwInconsistent();
  },
});

/**
 * @param {any} proxy
 * @param {any} receiver
 * @param {any[]} args
 */
function callProxy(proxy, receiver, args) {
  const handler = handlerOf(proxy);
  const target = proxy.$proxyTarget;
  const trap = getMethod(handler, 'apply');
  return trap === undefined ? $apply(target, receiver, args) : $call(trap, handler, target, receiver, args);
}

/**
 * @param {any} proxy
 * @param {any[]} args
 * @param {any} newTarget
 */
function constructProxy(proxy, args, newTarget) {
  const handler = handlerOf(proxy);
  const target = proxy.$proxyTarget;
  const trap = getMethod(handler, 'construct');
  if (trap === undefined) return $construct(target, args, newTarget);
  const result = $call(trap, handler, target, args, newTarget);
  return $isObject(result) ? result : throwTypeError("A proxy's construct trap must return an object");
}

/**
 * @param {any} target
 * @returns {(this: any, ...args: any[]) => any}
 */
function createCallableProxy(target) {
  if (!$isConstructor(target)) {
    return function proxy(...args) {
      return callProxy(proxy, this, args);
    };
  }
  return function proxy(...args) {
    'use constructor';
    return new.target === undefined ? callProxy(proxy, this, args) : constructProxy(proxy, args, new.target);
  };
}

/**
 * https://tc39.es/ecma262/#sec-proxycreate
 * @param {any} target
 * @param {any} handler
 */
function createProxy(target, handler) {
  if (!$isObject(target) || !$isObject(handler)) return throwTypeError("A proxy's target and handler must be objects");
  let proxy;
  if (typeof target === 'function') $setProto((proxy = createCallableProxy(target)), null);
  else proxy = $create(PROXY, null);
  proxy.$proxyTarget = target;
  proxy.$proxyHandler = handler;
  return makeExotic(proxy, proxyMethods);
}

const ProxyConstructor = builtinFunction('Proxy', 2, function (/** @type {any} */ target, /** @type {any} */ handler) {
  'use constructor';
  return new.target === undefined ? throwTypeError("Constructor Proxy requires 'new'") : createProxy(target, handler);
});
defineGlobal('Proxy', ProxyConstructor);

defineMethod(ProxyConstructor, 'revocable', 2, function (target, handler) {
  const proxy = createProxy(target, handler);
  const revoke = builtinFunction('', 0, function () {
    proxy.$proxyHandler = null;
  });
  return { proxy, revoke };
});
