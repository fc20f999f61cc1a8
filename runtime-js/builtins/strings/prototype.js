// The methods of `String.prototype` that index, cut and join.
// https://tc39.es/ecma262/#sec-properties-of-the-string-prototype-object

import { toIntegerOrInfinity, toLength, toRelativeIndex } from '../objects/conversions.js';
import { defineMethod, defineValue } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { isRegExp } from '../regexp/is-regexp.js';
import { codePointAt, skipLeadingSpace, skipTrailingSpace } from './characters.js';
import { indexOf, lastIndexOf, occursAt, repeatToLength, thisString } from './operations.js';

/**
 * @param {any} position
 * @param {string} string
 */
function toPosition(position, string) {
  'use inline';
  return $min($max(toIntegerOrInfinity(position), 0), $stringLength(string)) | 0;
}

/** @param {any} value */
function toSearchString(value) {
  if (typeof value === 'string') return value;
  return isRegExp(value) ? throwTypeError('The search string must not be a regular expression') : $toString(value);
}

defineMethod($StringPrototype, 'at', 1, function (position) {
  const string = thisString(this);
  const relative = toIntegerOrInfinity(position);
  const index = relative < 0 ? $stringLength(string) + relative : relative;
  return index >= 0 && index < $stringLength(string) ? $charString($charCode(string, index | 0)) : undefined;
});

defineMethod($StringPrototype, 'charAt', 1, function (position) {
  'use inline';
  const string = thisString(this);
  const index = toIntegerOrInfinity(position);
  return index >= 0 && index < $stringLength(string) ? $charString($charCode(string, index | 0)) : '';
});

defineMethod($StringPrototype, 'charCodeAt', 1, function (position) {
  'use inline';
  const string = thisString(this);
  const index = toIntegerOrInfinity(position);
  return index >= 0 && index < $stringLength(string) ? $charCode(string, index | 0) : NaN;
});

defineMethod($StringPrototype, 'codePointAt', 1, function (position) {
  const string = thisString(this);
  const index = toIntegerOrInfinity(position);
  return index >= 0 && index < $stringLength(string) ? codePointAt(string, index | 0) : undefined;
});

defineMethod($StringPrototype, 'concat', 1, function (first, ...more) {
  let result = thisString(this);
  if ($argumentCount() > 0) result += $toString(first);
  if ($argumentCount() > 1) {
    for (let index = 0; index < $arrayLength(more); index++) result += $toString($item(more, index));
  }
  return result;
});

defineMethod($StringPrototype, 'endsWith', 1, function (searchString, endPosition) {
  const string = thisString(this);
  const search = toSearchString(searchString);
  const end = endPosition === undefined ? $stringLength(string) : toPosition(endPosition, string);
  return end >= $stringLength(search) && occursAt(string, search, end - $stringLength(search));
});

defineMethod($StringPrototype, 'includes', 1, function (searchString, position) {
  const string = thisString(this);
  return indexOf(string, toSearchString(searchString), toPosition(position, string)) >= 0;
});

defineMethod($StringPrototype, 'indexOf', 1, function (searchString, position) {
  const string = thisString(this);
  return indexOf(string, $toString(searchString), toPosition(position, string));
});

defineMethod($StringPrototype, 'lastIndexOf', 1, function (searchString, position) {
  const string = thisString(this);
  const search = $toString(searchString);
  const from = +position;
  const last = $stringLength(string) - $stringLength(search);
  return last < 0 ? -1 : lastIndexOf(string, search, (from < last ? toPosition(from, string) : last) | 0);
});

/**
 * What https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl adds.
 * @param {string} string
 * @param {any} maxLength
 * @param {any} fillString
 */
function padding(string, maxLength, fillString) {
  const missing = toLength(maxLength) - $stringLength(string);
  if (missing <= 0) return '';
  const filler = fillString === undefined ? ' ' : $toString(fillString);
  return filler === '' ? '' : repeatToLength(filler, missing);
}

defineMethod($StringPrototype, 'padEnd', 1, function (maxLength, fillString) {
  const string = thisString(this);
  return string + padding(string, maxLength, fillString);
});

defineMethod($StringPrototype, 'padStart', 1, function (maxLength, fillString) {
  const string = thisString(this);
  return padding(string, maxLength, fillString) + string;
});

defineMethod($StringPrototype, 'repeat', 1, function (count) {
  const string = thisString(this);
  const times = toIntegerOrInfinity(count);
  if (times < 0 || times === Infinity) throwRangeError('Invalid count value');
  return string === '' ? '' : repeatToLength(string, $stringLength(string) * times);
});

defineMethod($StringPrototype, 'slice', 2, function (start, end) {
  const string = thisString(this);
  const length = $stringLength(string);
  const from = toRelativeIndex(start, length) | 0;
  const to = end === undefined ? length : toRelativeIndex(end, length) | 0;
  return $slice(string, from, $max(from, to));
});

defineMethod($StringPrototype, 'startsWith', 1, function (searchString, position) {
  const string = thisString(this);
  const search = toSearchString(searchString);
  const start = toPosition(position, string);
  return start + $stringLength(search) <= $stringLength(string) && occursAt(string, search, start);
});

defineMethod($StringPrototype, 'substr', 2, function (start, count) {
  const string = thisString(this);
  const length = $stringLength(string);
  const from = toRelativeIndex(start, length) | 0;
  return $slice(string, from, count === undefined ? length : $min(from + toPosition(count, string), length));
});

defineMethod($StringPrototype, 'substring', 2, function (start, end) {
  const string = thisString(this);
  const from = toPosition(start, string);
  const to = end === undefined ? $stringLength(string) : toPosition(end, string);
  return $slice(string, $min(from, to), $max(from, to));
});

defineMethod($StringPrototype, 'trim', 0, function () {
  const string = thisString(this);
  const start = skipLeadingSpace(string);
  return $slice(string, start, skipTrailingSpace(string, start));
});

const trimEnd = defineMethod($StringPrototype, 'trimEnd', 0, function () {
  const string = thisString(this);
  return $slice(string, 0, skipTrailingSpace(string, 0));
});

const trimStart = defineMethod($StringPrototype, 'trimStart', 0, function () {
  const string = thisString(this);
  return $slice(string, skipLeadingSpace(string), $stringLength(string));
});

defineValue($StringPrototype, 'trimLeft', trimStart);
defineValue($StringPrototype, 'trimRight', trimEnd);
