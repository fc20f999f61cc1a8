// https://tc39.es/ecma262/#sec-type-conversion
// ToNumber is `+value`, and ToString, ToNumeric and ToPropertyKey are intrinsics.

import { BIGINT_OBJECT, BOOLEAN_OBJECT, NUMBER_OBJECT, SYMBOL_OBJECT } from '../kinds.js';
import { throwRangeError, throwTypeError } from './errors.js';
import { createStringObject } from './string-objects.js';
import { symbolToPrimitive } from './symbols.js';

export const MAX_SAFE_INTEGER = 9007199254740991;

/**
 * https://tc39.es/ecma262/#sec-toprimitive
 * @param {any} value
 * @param {'default' | 'number' | 'string'} hint
 */
export function toPrimitive(value, hint) {
  if (!$isObject(value)) return value;
  const convert = value[symbolToPrimitive];
  if (convert == null) return ordinaryToPrimitive(value, hint);
  const result = $call(convert, value, hint);
  return $isObject(result) ? throwTypeError('Cannot convert object to primitive value') : result;
}

/**
 * https://tc39.es/ecma262/#sec-ordinarytoprimitive
 * @param {any} object
 * @param {string} hint
 */
export function ordinaryToPrimitive(object, hint) {
  const first = hint === 'string' ? object.toString : object.valueOf;
  if (typeof first === 'function') {
    const result = $call(first, object);
    if (!$isObject(result)) return result;
  }
  const second = hint === 'string' ? object.valueOf : object.toString;
  if (typeof second === 'function') {
    const result = $call(second, object);
    if (!$isObject(result)) return result;
  }
  return throwTypeError('Cannot convert object to primitive value');
}

/**
 * https://tc39.es/ecma262/#sec-tointegerorinfinity
 * @param {any} value
 */
export function toIntegerOrInfinity(value) {
  const number = +value;
  // Adding 0 turns -0 into 0.
  return number === number ? $trunc(number) + 0 : 0;
}

/**
 * https://tc39.es/ecma262/#sec-tolength
 * @param {any} value
 */
export function toLength(value) {
  const number = +value;
  if (!(number > 0)) return 0;
  return number < MAX_SAFE_INTEGER ? $trunc(number) : MAX_SAFE_INTEGER;
}

/**
 * https://tc39.es/ecma262/#sec-toindex
 * @param {any} value
 */
export function toIndex(value, message = 'Invalid index') {
  const integer = toIntegerOrInfinity(value);
  return integer >= 0 && integer <= MAX_SAFE_INTEGER ? integer : throwRangeError(message);
}

/**
 * A position as `slice` takes it: counted from the end if negative, and clamped to `0..=length`.
 * @param {any} value
 * @param {number} length
 */
export function toRelativeIndex(value, length) {
  const relative = toIntegerOrInfinity(value);
  return relative < 0 ? $max(length + relative, 0) : $min(relative, length);
}

/**
 * https://tc39.es/ecma262/#sec-requireobjectcoercible
 * @param {any} value
 */
export function requireObjectCoercible(value) {
  return value == null ? throwTypeError('Cannot convert undefined or null to object') : value;
}

/**
 * https://tc39.es/ecma262/#sec-toobject
 * @param {any} value
 */
export function toObject(value) {
  if ($isObject(value)) return value;
  if (value == null) return throwTypeError('Cannot convert undefined or null to object');
  if (typeof value === 'string') return createStringObject(value, $StringPrototype);
  let wrapper;
  if (typeof value === 'number') wrapper = $create(NUMBER_OBJECT, $NumberPrototype);
  else if (typeof value === 'boolean') wrapper = $create(BOOLEAN_OBJECT, $BooleanPrototype);
  else if (typeof value === 'symbol') wrapper = $create(SYMBOL_OBJECT, $SymbolPrototype);
  else wrapper = $create(BIGINT_OBJECT, $BigIntPrototype);
  wrapper.$primitive = value;
  return wrapper;
}

/**
 * A canonical key as programs see it: a string or a symbol.
 * @param {Key} key
 */
export function keyToValue(key) {
  return typeof key === 'number' ? $toString(key) : key;
}

/**
 * https://tc39.es/ecma262/#sec-samevalue
 * @param {any} x
 * @param {any} y
 */
export function sameValue(x, y) {
  if (typeof x !== 'number' || typeof y !== 'number') return x === y;
  return x === y ? x !== 0 || 1 / x === 1 / y : x !== x && y !== y;
}

/**
 * https://tc39.es/ecma262/#sec-samevaluezero
 * @param {any} x
 * @param {any} y
 */
export function sameValueZero(x, y) {
  return x === y || (typeof x === 'number' && typeof y === 'number' && x !== x && y !== y);
}
