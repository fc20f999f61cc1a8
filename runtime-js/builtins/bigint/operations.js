// https://tc39.es/ecma262/#sec-ecmascript-language-types-bigint-type: what the rest of the runtime needs of BigInts.

import { toPrimitive } from '../objects/conversions.js';
import { throwSyntaxError, throwTypeError } from '../objects/errors.js';
import { stringToBigInt } from './text.js';

export { bigAdd, bigNegate, bigNot, bigSubtract } from './add.js';
export { bigAnd, bigOr, bigShiftLeft, bigShiftRight, bigXor } from './bits.js';
export { bigCompare } from './digits.js';
export { bigDivide, bigRemainder } from './divide.js';
export { bigMultiply, bigPower } from './multiply.js';
export { bigCompareNumber, bigToNumber, numberToBigInt } from './numbers.js';
export { bigToString, stringToBigInt } from './text.js';

/**
 * https://tc39.es/ecma262/#sec-tobigint
 * @param {any} value
 * @returns {bigint}
 */
export function toBigInt(value) {
  if (typeof value === 'bigint') return value;
  const primitive = toPrimitive(value, 'number');
  if (typeof primitive === 'bigint') return primitive;
  if (typeof primitive === 'boolean') return primitive ? 1n : 0n;
  if (typeof primitive !== 'string') return throwTypeError('Cannot convert the value to a BigInt');
  return stringToBigInt(primitive) ?? throwSyntaxError('Cannot convert the string to a BigInt');
}
