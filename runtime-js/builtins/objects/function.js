// https://tc39.es/ecma262/#sec-function-objects
//
// Arguments are passed on one by one where there are few. Inference knows their count at each call, so one branch
// remains and no list is built.

import { CONFIGURABLE } from './attributes.js';
import { toIntegerOrInfinity } from './conversions.js';
import { builtinFunction, defineConstant, defineConstructor, defineMethod } from './define.js';
import { throwEvalError, throwTypeError } from './errors.js';
import { ordinaryPreventExtensions } from './ordinary.js';
import { createListFromArrayLike, getPrototypeOf, hasOwnProperty, isList } from './properties.js';
import { symbolHasInstance } from './symbols.js';

builtinFunction('', 0, $FunctionPrototype);

/** Calls with constant strings never get here: they are compiled ahead of time. */
export const FunctionConstructor = defineConstructor(
  'Function',
  1,
  function () {
    'use constructor';
    throwEvalError('Code cannot be generated at run time; only constant strings are compiled');
  },
  $FunctionPrototype,
);

/** https://tc39.es/ecma262/#sec-%throwtypeerror% */
export function throwRestricted() {
  throwTypeError("'caller', 'callee' and 'arguments' are not available in strict mode");
}
defineConstant(throwRestricted, 'length', 0);
defineConstant(throwRestricted, 'name', '');
ordinaryPreventExtensions(throwRestricted);
$defineAccessor($FunctionPrototype, 'arguments', throwRestricted, throwRestricted, CONFIGURABLE);
$defineAccessor($FunctionPrototype, 'caller', throwRestricted, throwRestricted, CONFIGURABLE);

/**
 * @param {any} value
 * @returns {any}
 */
function thisFunction(value) {
  return typeof value === 'function' ? value : throwTypeError('The receiver is not a function');
}

/**
 * Calls with the first `count` of four arguments.
 * @type {(callee: any, receiver: any, count: number, a: any, b: any, c: any, d: any) => any}
 */
function callWithFew(callee, receiver, count, a, b, c, d) {
  'use inline';
  if (count <= 0) return $call(callee, receiver);
  if (count === 1) return $call(callee, receiver, a);
  if (count === 2) return $call(callee, receiver, a, b);
  return count === 3 ? $call(callee, receiver, a, b, c) : $call(callee, receiver, a, b, c, d);
}

/**
 * @param {any[]} first
 * @param {any[]} second
 */
function joinLists(first, second) {
  /** @type {any[]} */
  const list = [];
  for (let index = 0; index < $arrayLength(first); index++) $append(list, $item(first, index));
  for (let index = 0; index < $arrayLength(second); index++) $append(list, $item(second, index));
  return list;
}

defineMethod($FunctionPrototype, 'apply', 2, function (receiver, args) {
  'use inline';
  const callee = thisFunction(this);
  if (args == null) return $call(callee, receiver);
  return $apply(callee, receiver, isList(args) ? args : createListFromArrayLike(args));
});

defineMethod($FunctionPrototype, 'call', 1, function (receiver, a, b, c, d, e, f, ...more) {
  'use inline';
  if ($argumentCount() <= 5) return callWithFew(this, receiver, $argumentCount() - 1, a, b, c, d);
  if ($argumentCount() === 6) return $call(this, receiver, a, b, c, d, e);
  if ($argumentCount() === 7) return $call(this, receiver, a, b, c, d, e, f);
  return $apply(this, receiver, joinLists([a, b, c, d, e, f], more));
});

/**
 * https://tc39.es/ecma262/#sec-boundfunctioncreate
 * @param {any} target
 * @param {any} receiver
 * @param {any[] | undefined} leading Undefined if no arguments are bound.
 * @returns {any}
 */
function createBoundFunction(target, receiver, leading) {
  /** @type {(count: number, a: any, b: any, c: any, d: any, more: any[]) => any[]} */
  const listOf = (count, a, b, c, d, more) => {
    const given = joinLists([a, b, c, d], more);
    $shorten(given, count);
    return leading === undefined ? given : joinLists(leading, given);
  };
  if (!$isConstructor(target)) {
    return /** @type {(...args: any[]) => any} */ (
      function (a, b, c, d, ...more) {
        if (leading === undefined && $argumentCount() <= 4)
          return callWithFew(target, receiver, $argumentCount(), a, b, c, d);
        return $apply(target, receiver, listOf($argumentCount(), a, b, c, d, more));
      }
    );
  }
  return /** @type {(...args: any[]) => any} */ (
    function bound(a, b, c, d, ...more) {
      'use constructor';
      if (new.target === undefined && leading === undefined && $argumentCount() <= 4) {
        return callWithFew(target, receiver, $argumentCount(), a, b, c, d);
      }
      const list = listOf($argumentCount(), a, b, c, d, more);
      if (new.target === undefined) return $apply(target, receiver, list);
      return $construct(target, list, new.target === bound ? target : new.target);
    }
  );
}

defineMethod($FunctionPrototype, 'bind', 1, function (receiver, ...leading) {
  const target = thisFunction(this);
  const proto = getPrototypeOf(target);
  const bound = createBoundFunction(target, receiver, $argumentCount() > 1 ? leading : undefined);
  if (proto !== $FunctionPrototype) $setProto(bound, proto);
  bound.$boundTarget = target;
  const length = hasOwnProperty(target, 'length') ? target.length : 0;
  const remaining =
    typeof length === 'number' ? $max(toIntegerOrInfinity(length) - $max($argumentCount() - 1, 0), 0) : 0;
  const name = target.name;
  return builtinFunction(typeof name === 'string' ? $concat('bound ', name) : 'bound ', remaining, bound);
});

defineMethod($FunctionPrototype, 'toString', 0, function () {
  return thisFunction(this)?.$source ?? 'function () { [native code] }';
});

/**
 * Whether `ancestor` is in the object's prototype chain.
 * @param {any} object
 * @param {any} ancestor
 * @returns {boolean}
 */
export function inheritsFrom(object, ancestor) {
  const proto = getPrototypeOf(object);
  return proto !== null && (proto === ancestor || inheritsFrom(proto, ancestor));
}

/**
 * https://tc39.es/ecma262/#sec-ordinaryhasinstance
 * @param {any} constructor
 * @param {any} value
 * @returns {boolean}
 */
export function ordinaryHasInstance(constructor, value) {
  if (typeof constructor !== 'function') return false;
  const target = constructor?.$boundTarget;
  if (target !== undefined) return value instanceof target;
  if (!$isObject(value)) return false;
  const proto = constructor.prototype;
  if (!$isObject(proto)) return throwTypeError("The prototype in an 'instanceof' check is not an object");
  return inheritsFrom(value, proto);
}

defineMethod(
  $FunctionPrototype,
  symbolHasInstance,
  1,
  function (value) {
    return ordinaryHasInstance(this, value);
  },
  0,
);
