// https://tc39.es/ecma262/#sec-number-objects, and the global functions on numbers.

import { bigToNumber } from '../bigint/operations.js';
import { NUMBER_OBJECT } from '../kinds.js';
import { MAX_SAFE_INTEGER, toIntegerOrInfinity } from '../objects/conversions.js';
import { defineConstant, defineConstructor, defineMethod, defineValue } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor } from '../objects/properties.js';
import { skipLeadingSpace, unitAt } from '../strings/characters.js';
import { formatFixed, formatGrouped, formatPrecision, formatRadix, formatWord } from './format.js';
import { scanDecimal, scanInteger, scanSignedDecimal, scannedEnd } from './parse.js';
import { nonFiniteToString, numberToString } from './print.js';

/** @param {number} x */
function isFiniteNumber(x) {
  'use inline';
  return $abs(x) < Infinity;
}

defineMethod($Global, 'isFinite', 1, (value) => isFiniteNumber(+value));

defineMethod($Global, 'isNaN', 1, (value) => {
  const number = +value;
  return number !== number;
});

// https://tc39.es/ecma262/#sec-parsefloat-string
export const parseFloatFunction = defineMethod($Global, 'parseFloat', 1, (value) => {
  // Every number reads back as itself, except that -0 prints as "0".
  if (typeof value === 'number') return value + 0;
  const string = $toString(value);
  return scanSignedDecimal(string, skipLeadingSpace(string));
});

/**
 * @param {string} string
 * @param {number} radix
 */
function parseInteger(string, radix) {
  'use shared';
  if (radix !== 0 && (radix < 2 || radix > 36)) return NaN;
  let start = skipLeadingSpace(string);
  const sign = unitAt(string, start);
  if (sign === 0x2b || sign === 0x2d) start++;
  if ((radix === 0 || radix === 16) && unitAt(string, start) === 0x30 && (unitAt(string, start + 1) | 0x20) === 0x78) {
    start += 2;
    radix = 16;
  } else if (radix === 0) radix = 10;
  let value = scanInteger(string, start, radix);
  if (radix === 10 && value > MAX_SAFE_INTEGER) value = scanDecimal($slice(string, start, scannedEnd), 0);
  return sign === 0x2d ? -value : value;
}

// https://tc39.es/ecma262/#sec-parseint-string-radix
export const parseIntFunction = defineMethod($Global, 'parseInt', 2, (value, radix) => {
  if (typeof value === 'number' && (radix === undefined || radix === 10)) {
    // These print without an exponent.
    if (value === 0 || ($abs(value) >= 1e-6 && $abs(value) < 1e21)) return $trunc(value + 0);
  }
  return parseInteger($toString(value), +radix | 0);
});

$NumberPrototype.$primitive = 0;

const NumberConstructor = defineConstructor(
  'Number',
  1,
  function (value) {
    'use constructor';
    const numeric = $argumentCount() === 0 ? 0 : $toNumeric(value);
    const number = typeof numeric === 'bigint' ? bigToNumber(numeric) : numeric;
    if (new.target === undefined) return number;
    const wrapper = $create(NUMBER_OBJECT, prototypeFromConstructor(new.target, $NumberPrototype));
    wrapper.$primitive = number;
    return wrapper;
  },
  $NumberPrototype,
);

defineConstant(NumberConstructor, 'EPSILON', 2.220446049250313e-16);
defineConstant(NumberConstructor, 'MAX_SAFE_INTEGER', MAX_SAFE_INTEGER);
defineConstant(NumberConstructor, 'MAX_VALUE', 1.7976931348623157e308);
defineConstant(NumberConstructor, 'MIN_SAFE_INTEGER', -MAX_SAFE_INTEGER);
defineConstant(NumberConstructor, 'MIN_VALUE', 5e-324);
defineConstant(NumberConstructor, NaN, NaN);
defineConstant(NumberConstructor, 'NEGATIVE_INFINITY', -Infinity);
defineConstant(NumberConstructor, 'POSITIVE_INFINITY', Infinity);
defineMethod(NumberConstructor, 'isFinite', 1, (x) => typeof x === 'number' && isFiniteNumber(x));
defineMethod(NumberConstructor, 'isInteger', 1, (x) => typeof x === 'number' && $trunc(x) === x && isFiniteNumber(x));
defineMethod(NumberConstructor, 'isNaN', 1, (x) => typeof x === 'number' && x !== x);
defineMethod(NumberConstructor, 'isSafeInteger', 1, (x) => {
  return typeof x === 'number' && $trunc(x) === x && $abs(x) <= MAX_SAFE_INTEGER;
});
defineValue(NumberConstructor, 'parseFloat', parseFloatFunction);
defineValue(NumberConstructor, 'parseInt', parseIntFunction);

/**
 * @param {any} value
 * @returns {number}
 */
function thisNumberValue(value) {
  'use inline';
  if (typeof value === 'number') return value;
  return $kind(value) === NUMBER_OBJECT ? value.$primitive : throwTypeError('Receiver is not a number');
}

/**
 * @param {number} x
 * @param {string} magnitude
 */
function withSign(x, magnitude) {
  return x < 0 ? `-${magnitude}` : magnitude;
}

// https://tc39.es/ecma262/#sec-number.prototype.toexponential
defineMethod($NumberPrototype, 'toExponential', 1, function (fractionDigits) {
  const x = thisNumberValue(this);
  const places = toIntegerOrInfinity(fractionDigits);
  if (!isFiniteNumber(x)) return nonFiniteToString(x);
  if (places < 0 || places > 100) throwRangeError('toExponential() argument must be between 0 and 100');
  return withSign(x, formatPrecision($abs(x), fractionDigits === undefined ? 0 : places + 1, true));
});

// https://tc39.es/ecma262/#sec-number.prototype.tofixed
defineMethod($NumberPrototype, 'toFixed', 1, function (fractionDigits) {
  const x = thisNumberValue(this);
  const places = toIntegerOrInfinity(fractionDigits);
  if (places < 0 || places > 100) throwRangeError('toFixed() digits argument must be between 0 and 100');
  return $abs(x) < 1e21 ? withSign(x, formatFixed($abs(x), places)) : numberToString(x);
});

defineMethod($NumberPrototype, 'toLocaleString', 0, function () {
  const x = thisNumberValue(this);
  if (x !== x) return 'NaN';
  return withSign($copySign(1, x), isFiniteNumber(x) ? formatGrouped($abs(x)) : '\u221e');
});

// https://tc39.es/ecma262/#sec-number.prototype.toprecision
defineMethod($NumberPrototype, 'toPrecision', 1, function (precision) {
  const x = thisNumberValue(this);
  if (precision === undefined) return numberToString(x);
  const count = toIntegerOrInfinity(precision);
  if (!isFiniteNumber(x)) return nonFiniteToString(x);
  if (count < 1 || count > 100) throwRangeError('toPrecision() argument must be between 1 and 100');
  return withSign(x, formatPrecision($abs(x), count, false));
});

// https://tc39.es/ecma262/#sec-number.prototype.tostring
/**
 * @param {number} x
 * @param {number} radix Whole, from 2 to 36.
 */
export function numberInRadix(x, radix) {
  'use inline';
  if (radix === 10) return numberToString(x);
  if (x >>> 0 === x) return formatWord(x, radix | 0);
  return isFiniteNumber(x) ? withSign(x, formatRadix($abs(x), radix)) : nonFiniteToString(x);
}

defineMethod($NumberPrototype, 'toString', 1, function (radix) {
  const x = thisNumberValue(this);
  if (radix === undefined) return numberToString(x);
  const base = toIntegerOrInfinity(radix);
  if (base < 2 || base > 36) throwRangeError('toString() radix must be between 2 and 36');
  return numberInRadix(x, base);
});

defineMethod($NumberPrototype, 'valueOf', 0, function () {
  return thisNumberValue(this);
});
