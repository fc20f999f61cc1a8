// https://tc39.es/ecma262/#sec-bigint-objects

import { BIGINT_OBJECT } from '../kinds.js';
import { toIndex, toIntegerOrInfinity, toPrimitive } from '../objects/conversions.js';
import { defineConstructor, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { asIntN, asUintN } from './bits.js';
import { bigToString, numberToBigInt, toBigInt } from './operations.js';

const BigIntConstructor = defineConstructor(
  'BigInt',
  1,
  function (value) {
    'use constructor';
    if (new.target !== undefined) throwTypeError('BigInt is not a constructor');
    const primitive = toPrimitive(value, 'number');
    return typeof primitive === 'number' ? numberToBigInt(primitive) : toBigInt(primitive);
  },
  $BigIntPrototype,
);

defineMethod(BigIntConstructor, 'asIntN', 2, (bits, value) => asIntN(toIndex(bits), toBigInt(value)));
defineMethod(BigIntConstructor, 'asUintN', 2, (bits, value) => asUintN(toIndex(bits), toBigInt(value)));

/**
 * @param {any} value
 * @returns {bigint}
 */
function thisBigIntValue(value) {
  if (typeof value === 'bigint') return value;
  return $kind(value) === BIGINT_OBJECT ? value.$primitive : throwTypeError('The receiver is not a BigInt');
}

defineMethod($BigIntPrototype, 'toLocaleString', 0, function () {
  return bigToString(thisBigIntValue(this), 10);
});

defineMethod($BigIntPrototype, 'toString', 0, function (radix) {
  const x = thisBigIntValue(this);
  const base = radix === undefined ? 10 : toIntegerOrInfinity(radix);
  if (base < 2 || base > 36) throwRangeError('toString() radix must be between 2 and 36');
  return bigToString(x, base);
});

defineMethod($BigIntPrototype, 'valueOf', 0, function () {
  return thisBigIntValue(this);
});

defineToStringTag($BigIntPrototype, 'BigInt');
