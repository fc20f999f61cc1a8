// https://tc39.es/ecma262/#sec-string-constructor

import { STRING_OBJECT } from '../kinds.js';
import { toObject } from '../objects/conversions.js';
import { defineConstructor, defineMethod } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { lengthOfArrayLike, prototypeFromConstructor } from '../objects/properties.js';
import { createStringObject } from '../objects/string-objects.js';
import { symbolDescriptiveString } from '../objects/symbols.js';
import { appendPoint, createBuilder, finish } from './builder.js';
import { codePointString } from './characters.js';
import { createUnits } from './units.js';

$StringPrototype.$primitive = '';
$define($StringPrototype, 'length', 0, 0);

const StringConstructor = defineConstructor(
  'String',
  1,
  function (value) {
    'use constructor';
    if (new.target === undefined && typeof value === 'symbol') return symbolDescriptiveString(value);
    const string = $argumentCount() === 0 ? '' : $toString(value);
    if (new.target === undefined) return string;
    return createStringObject(string, prototypeFromConstructor(new.target, $StringPrototype));
  },
  $StringPrototype,
);

// https://tc39.es/ecma262/#sec-string.fromcharcode
defineMethod(StringConstructor, 'fromCharCode', 1, function (first, ...more) {
  const count = $argumentCount();
  if (count === 1) return $charString(+first & 0xffff);
  if (count === 0) return '';
  const units = createUnits(count);
  $setElement(units, 0, +first);
  for (let index = 1; index < count; index++) $setElement(units, index, +$item(more, index - 1));
  return $stringFromUnits(units, 0, count);
});

/** @param {any} value */
function toCodePoint(value) {
  const number = +value;
  return (number | 0) === number && number >>> 0 <= 0x10ffff ? number | 0 : throwRangeError('Invalid code point');
}

// https://tc39.es/ecma262/#sec-string.fromcodepoint
defineMethod(StringConstructor, 'fromCodePoint', 1, function (first, ...more) {
  const count = $argumentCount();
  if (count === 1) return codePointString(toCodePoint(first));
  const builder = createBuilder(count);
  for (let index = 0; index < count; index++) {
    appendPoint(builder, toCodePoint(index === 0 ? first : $item(more, index - 1)));
  }
  return finish(builder);
});

// https://tc39.es/ecma262/#sec-string.raw
defineMethod(StringConstructor, 'raw', 1, function (template, ...substitutions) {
  const literals = toObject(toObject(template).raw);
  const count = lengthOfArrayLike(literals);
  let result = '';
  for (let index = 0; index < count; index++) {
    result += $toString(literals[index]);
    if (index + 1 < count && index < $arrayLength(substitutions)) result += $toString($item(substitutions, index));
  }
  return result;
});

/** @param {any} value */
function thisStringValue(value) {
  if (typeof value === 'string') return value;
  return $kind(value) === STRING_OBJECT ? value.$primitive : throwTypeError('Receiver is not a string');
}

defineMethod($StringPrototype, 'toString', 0, function () {
  return thisStringValue(this);
});

defineMethod($StringPrototype, 'valueOf', 0, function () {
  return thisStringValue(this);
});
