// The helpers of the generic operations, which `compiler/ir/src/generic.rs` lists.

import { stringToNumber } from '../numbers/parse.js';
import { numberToString } from '../numbers/print.js';
import { toPrimitive } from './conversions.js';
import { RangeErrorPrototype, createError, throwTypeError } from './errors.js';
import { ordinaryHasInstance } from './function.js';
import { get, hasProperty, set } from './properties.js';
import { symbolHasInstance } from './symbols.js';

export {
  add,
  bitAnd,
  bitNot,
  bitOr,
  bitXor,
  decrement,
  divide,
  greater,
  greaterOrEqual,
  increment,
  less,
  lessOrEqual,
  looseEqual,
  multiply,
  negate,
  power,
  remainder,
  shiftLeft,
  shiftRight,
  shiftRightUnsigned,
  subtract,
  toNumber,
  toNumeric,
  toString,
  typeOf,
} from './operators.js';

// These are thrown when nothing more can be allocated or called.
export const outOfMemoryError = createError(RangeErrorPrototype, 'Out of memory');
export const stackOverflowError = createError(RangeErrorPrototype, 'Maximum call stack size exceeded');
export const stringTooLongError = createError(RangeErrorPrototype, 'Invalid string length');

/**
 * https://tc39.es/ecma262/#sec-topropertykey, to the canonical form.
 * @param {any} operand
 * @returns {Key}
 */
export function toKey(operand) {
  const value = toPrimitive(operand, 'string');
  if (typeof value === 'string') return stringToKey(value);
  if (typeof value === 'number') return value + 0;
  if (typeof value === 'symbol') return value;
  return typeof value === 'bigint' ? stringToKey($toString(value)) : $toString(value);
}

const MINUS = 0x2d;
const ZERO = 0x30;

/** @param {string} string */
function stringToKey(string) {
  const first = $stringLength(string) === 0 ? 0 : $charCode(string, 0);
  if (first === MINUS || (first - ZERO) >>> 0 < 10) return numberOfKey(string) ?? string;
  if (first === 0x49 && string === 'Infinity') return 1 / 0;
  return first === 0x4e && string === 'NaN' ? 0 / 0 : string;
}

/**
 * The number that prints as this string, if one does.
 * @param {string} string
 */
function numberOfKey(string) {
  'use shared';
  const length = $stringLength(string);
  let integer = 0;
  let index = 0;
  for (; index < length; index++) {
    const digit = $charCode(string, index) - ZERO;
    if (digit < 0 || digit > 9) break;
    integer = integer * 10 + digit;
  }
  if (index === length) {
    if (length > 1 && $charCode(string, 0) === ZERO) return undefined;
    if (length < 16) return integer;
  } else if (index > 0 && $charCode(string, index) !== 0x2e && $charCode(string, index) !== 0x65) {
    // Only `.` or `e` can follow the digits of a number; this spares keys such as '3,4' the conversions.
    return undefined;
  }
  const number = stringToNumber(string);
  return numberToString(number) === string ? number : undefined;
}

/**
 * Where the lookup of a property of a primitive starts, its own properties aside.
 * @param {any} primitive
 */
function prototypeOfPrimitive(primitive) {
  if (typeof primitive === 'string') return $StringPrototype;
  if (typeof primitive === 'number') return $NumberPrototype;
  if (typeof primitive === 'boolean') return $BooleanPrototype;
  return typeof primitive === 'symbol' ? $SymbolPrototype : $BigIntPrototype;
}

/**
 * @param {string} string
 * @param {Key} key
 */
function ownOfString(string, key) {
  if (typeof key !== 'number') return key === 'length' ? $stringLength(string) : undefined;
  return key >>> 0 === key && key < $stringLength(string) ? $charString($charCode(string, key)) : undefined;
}

/**
 * https://tc39.es/ecma262/#sec-getvalue
 * @param {any} base
 * @param {any} name
 */
export function getValue(base, name) {
  if (base == null) return throwTypeError('Cannot read properties of null or undefined');
  const key = $toKey(name);
  if ($isObject(base)) return get(base, key, base);
  return (typeof base === 'string' ? ownOfString(base, key) : undefined) ?? get(prototypeOfPrimitive(base), key, base);
}

/**
 * https://tc39.es/ecma262/#sec-putvalue
 * @param {any} base
 * @param {any} name
 * @param {any} value
 * @param {boolean} strict
 */
export function setValue(base, name, value, strict) {
  if (base == null) return throwTypeError('Cannot set properties of null or undefined');
  const key = $toKey(name);
  const done = $isObject(base)
    ? set(base, key, value, base)
    : (typeof base !== 'string' || ownOfString(base, key) === undefined) &&
      set(prototypeOfPrimitive(base), key, value, base);
  if (strict && !done) throwTypeError('Cannot assign to the property');
}

/**
 * @param {any} object
 * @param {any} name
 */
export function hasValue(object, name) {
  if (!$isObject(object)) return throwTypeError("Cannot use 'in' on a value that is not an object");
  return hasProperty(object, $toKey(name));
}

/**
 * @param {any} _callee
 * @param {any} newTarget
 */
export function throwNotCallable(_callee, newTarget) {
  return throwTypeError(newTarget === undefined ? 'The value is not a function' : 'The value is not a constructor');
}

/**
 * https://tc39.es/ecma262/#sec-instanceofoperator
 * @param {any} value
 * @param {any} target
 * @returns {boolean}
 */
export function instanceOf(value, target) {
  if (!$isObject(target)) return throwTypeError("The right-hand side of 'instanceof' is not an object");
  const method = target[symbolHasInstance];
  if (method != null) return !!$call(method, target, value);
  if (typeof target !== 'function') return throwTypeError("The right-hand side of 'instanceof' is not callable");
  return ordinaryHasInstance(target, value);
}
