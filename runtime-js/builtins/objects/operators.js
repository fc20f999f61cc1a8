// The operators, for operands that the compiler does not handle directly. Each converts its operands and then uses the
// operator itself on numbers, where it is direct.

import {
  bigAdd,
  bigAnd,
  bigCompare,
  bigCompareNumber,
  bigDivide,
  bigMultiply,
  bigNegate,
  bigNot,
  bigOr,
  bigPower,
  bigRemainder,
  bigShiftLeft,
  bigShiftRight,
  bigSubtract,
  bigXor,
} from '../bigint/operations.js';
import { bigToString, stringToBigInt } from '../bigint/text.js';
import { pow } from '../math/pow.js';
import { stringToNumber } from '../numbers/parse.js';
import { numberToString } from '../numbers/print.js';
import { toPrimitive } from './conversions.js';
import { throwTypeError } from './errors.js';

/** @typedef {(operand: any) => any} Unary */
/** @typedef {(left: any, right: any) => any} Binary */

/**
 * https://tc39.es/ecma262/#sec-tonumber
 * @type {Unary}
 */
export function toNumber(operand) {
  const value = toPrimitive(operand, 'number');
  if (typeof value === 'string') return stringToNumber(value);
  if (typeof value === 'symbol') return throwTypeError('Cannot convert a Symbol value to a number');
  if (typeof value === 'bigint') return throwTypeError('Cannot convert a BigInt value to a number');
  return +value;
}

/**
 * https://tc39.es/ecma262/#sec-tonumeric
 * @type {Unary}
 */
export function toNumeric(operand) {
  const value = toPrimitive(operand, 'number');
  return typeof value === 'bigint' ? value : +value;
}

/**
 * https://tc39.es/ecma262/#sec-tostring
 * @param {any} operand
 * @returns {string}
 */
export function toString(operand) {
  const value = toPrimitive(operand, 'string');
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return numberToString(value);
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  if (typeof value === 'bigint') return bigToString(value, 10);
  if (typeof value === 'symbol') return throwTypeError('Cannot convert a Symbol value to a string');
  return value === null ? 'null' : 'undefined';
}

/** @type {Unary} */
export function typeOf(value) {
  if (typeof value === 'number') return 'number';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'function') return 'function';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'symbol') return 'symbol';
  if (typeof value === 'bigint') return 'bigint';
  return value === undefined ? 'undefined' : 'object';
}

/** @type {Unary} */
export function negate(operand) {
  const value = $toNumeric(operand);
  return typeof value === 'number' ? -value : bigNegate(value);
}

/** @type {Unary} */
export function bitNot(operand) {
  const value = $toNumeric(operand);
  return typeof value === 'number' ? ~value : bigNot(value);
}

/** @type {Unary} */
export function increment(operand) {
  const value = $toNumeric(operand);
  return typeof value === 'number' ? value + 1 : bigAdd(value, 1n);
}

/** @type {Unary} */
export function decrement(operand) {
  const value = $toNumeric(operand);
  return typeof value === 'number' ? value - 1 : bigSubtract(value, 1n);
}

/** @returns {never} */
function throwMixed() {
  return throwTypeError('Cannot mix BigInt and other types, use explicit conversions');
}

/**
 * https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator
 * @type {Binary}
 */
export function add(left, right) {
  const first = toPrimitive(left, 'default');
  const second = toPrimitive(right, 'default');
  if (typeof first === 'string') return $concat(first, $toString(second));
  if (typeof second === 'string') return $concat($toString(first), second);
  const x = $toNumeric(first);
  const y = $toNumeric(second);
  if (typeof x === 'number') return typeof y === 'number' ? x + y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigAdd(x, y);
}

/** @type {Binary} */
export function subtract(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x - y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigSubtract(x, y);
}

/** @type {Binary} */
export function multiply(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x * y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigMultiply(x, y);
}

/** @type {Binary} */
export function divide(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x / y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigDivide(x, y);
}

/** @type {Binary} */
export function remainder(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x % y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigRemainder(x, y);
}

/** @type {Binary} */
export function power(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? pow(x, y) : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigPower(x, y);
}

/** @type {Binary} */
export function bitAnd(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x & y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigAnd(x, y);
}

/** @type {Binary} */
export function bitOr(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x | y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigOr(x, y);
}

/** @type {Binary} */
export function bitXor(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x ^ y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigXor(x, y);
}

/** @type {Binary} */
export function shiftLeft(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x << y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigShiftLeft(x, y);
}

/** @type {Binary} */
export function shiftRight(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x >> y : throwMixed();
  return typeof y === 'number' ? throwMixed() : bigShiftRight(x, y);
}

/** @type {Binary} */
export function shiftRightUnsigned(left, right) {
  const x = $toNumeric(left);
  const y = $toNumeric(right);
  if (typeof x === 'number') return typeof y === 'number' ? x >>> y : throwMixed();
  return throwTypeError('BigInts have no unsigned right shift, use >> instead');
}

/**
 * By code units: negative, zero or positive.
 * @param {string} x
 * @param {string} y
 */
export function compareStrings(x, y) {
  const shared = $min($stringLength(x), $stringLength(y));
  const same = $matchLength(x, 0, y, 0, shared);
  return same < shared ? $charCode(x, same) - $charCode(y, same) : $stringLength(x) - $stringLength(y);
}

/**
 * Negative, zero, positive, or NaN if they have no order.
 * @param {bigint} x
 * @param {any} y A primitive.
 */
function compareWithBigInt(x, y) {
  const other = typeof y === 'string' ? stringToBigInt(y) : y;
  return typeof other === 'bigint' ? bigCompare(x, other) : bigCompareNumber(x, +other);
}

/**
 * https://tc39.es/ecma262/#sec-islessthan
 * @type {Binary}
 */
export function less(left, right) {
  const x = toPrimitive(left, 'number');
  const y = toPrimitive(right, 'number');
  if (typeof x === 'string' && typeof y === 'string') return compareStrings(x, y) < 0;
  if (typeof x === 'bigint') return compareWithBigInt(x, y) < 0;
  return typeof y === 'bigint' ? compareWithBigInt(y, x) > 0 : +x < +y;
}

/** @type {Binary} */
export function lessOrEqual(left, right) {
  const x = toPrimitive(left, 'number');
  const y = toPrimitive(right, 'number');
  if (typeof x === 'string' && typeof y === 'string') return compareStrings(x, y) <= 0;
  if (typeof x === 'bigint') return compareWithBigInt(x, y) <= 0;
  return typeof y === 'bigint' ? compareWithBigInt(y, x) >= 0 : +x <= +y;
}

/** @type {Binary} */
export function greater(left, right) {
  const x = toPrimitive(left, 'number');
  const y = toPrimitive(right, 'number');
  if (typeof x === 'string' && typeof y === 'string') return compareStrings(x, y) > 0;
  if (typeof x === 'bigint') return compareWithBigInt(x, y) > 0;
  return typeof y === 'bigint' ? compareWithBigInt(y, x) < 0 : +x > +y;
}

/** @type {Binary} */
export function greaterOrEqual(left, right) {
  const x = toPrimitive(left, 'number');
  const y = toPrimitive(right, 'number');
  if (typeof x === 'string' && typeof y === 'string') return compareStrings(x, y) >= 0;
  if (typeof x === 'bigint') return compareWithBigInt(x, y) >= 0;
  return typeof y === 'bigint' ? compareWithBigInt(y, x) <= 0 : +x >= +y;
}

/**
 * https://tc39.es/ecma262/#sec-islooselyequal
 * @type {Binary}
 */
export function looseEqual(left, right) {
  if (left == null || right == null) return left == null && right == null;
  if ($isObject(left) && $isObject(right)) return left === right;
  const x = toPrimitive(left, 'default');
  const y = toPrimitive(right, 'default');
  if (x == null || y == null) return false;
  if (typeof x === 'symbol' || typeof y === 'symbol' || (typeof x === 'string' && typeof y === 'string'))
    return x === y;
  if (typeof x === 'bigint') return compareWithBigInt(x, y) === 0;
  return typeof y === 'bigint' ? compareWithBigInt(y, x) === 0 : +x === +y;
}
