// Operations on primitive strings that several built-ins share.

import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { isDigit, unitAt } from './characters.js';

/** The same as V8's, so that a program that runs in Node fits. */
const MAX_LENGTH = 0x1fffffe8;

/**
 * The receiver of a method of `String.prototype`.
 * @param {any} value
 * @returns {string}
 */
export function thisString(value) {
  'use inline';
  if (typeof value === 'string') return value;
  return value == null ? throwTypeError('String.prototype method called on null or undefined') : $toString(value);
}

/**
 * Whether `search` occurs at an index where it fits.
 * @param {string} string
 * @param {string} search
 * @param {number} index
 */
export function occursAt(string, search, index) {
  'use inline';
  return $matchLength(string, index, search, 0, $stringLength(search)) === $stringLength(search);
}

/**
 * Knuth, Morris and Pratt's search, which is linear on any input.
 * @param {string} string
 * @param {string} search
 * @param {number} start
 */
function indexOfRepetitive(string, search, start) {
  'use cold';
  const length = $stringLength(search);
  const borders = [-1];
  for (let index = 0, border = -1; index < length; index++) {
    while (border >= 0 && $charCode(search, border) !== $charCode(search, index)) border = $item(borders, border);
    $append(borders, ++border);
  }
  for (let index = start, matched = 0; index < $stringLength(string); index++) {
    while (matched >= 0 && $charCode(search, matched) !== $charCode(string, index)) matched = $item(borders, matched);
    if (++matched === length) return index + 1 - length;
  }
  return -1;
}

/**
 * @param {string} string
 * @param {string} search At least two units.
 * @param {number} start
 */
function indexOfLong(string, search, start) {
  'use shared';
  const length = $stringLength(search);
  const last = $stringLength(string) - length;
  let compared = 0;
  for (let index = start | 0; index <= last; index++) {
    index = $indexOfPair(string, $charCode(search, 0), $charCode(search, length - 1), length - 1, index);
    if (index < 0) break;
    const matched = $matchLength(string, index, search, 0, length);
    if (matched === length) return index;
    compared += matched;
    if (compared > 4 * (index - start + length)) return indexOfRepetitive(string, search, index);
  }
  return -1;
}

/**
 * https://tc39.es/ecma262/#sec-stringindexof
 * @param {string} string
 * @param {string} search
 * @param {number} start At most the length.
 */
export function indexOf(string, search, start) {
  'use inline';
  if ($stringLength(search) === 1) return $indexOfUnit(string, $charCode(search, 0), start);
  return $stringLength(search) === 0 ? start : indexOfLong(string, search, start);
}

/**
 * https://tc39.es/ecma262/#sec-stringlastindexof
 * @param {string} string
 * @param {string} search
 * @param {number} start An index at which it fits.
 */
export function lastIndexOf(string, search, start) {
  'use shared';
  const gap = $stringLength(search) - 1;
  if (gap < 0) return start;
  for (let index = (start + 1) | 0; ; ) {
    index = $lastIndexOfPair(string, $charCode(search, 0), $charCode(search, gap), gap, index);
    if (index < 0 || gap < 2 || occursAt(string, search, index)) return index;
  }
}

/**
 * Repeats a string that is not empty, up to exactly `length` units.
 * @param {string} string
 * @param {number} length
 */
export function repeatToLength(string, length) {
  'use shared';
  if (length > MAX_LENGTH) throwRangeError('Invalid string length');
  let result = string;
  while ($stringLength(result) < length) {
    result += $slice(result, 0, $min($stringLength(result), length - $stringLength(result)));
  }
  return $slice(result, 0, length);
}

/**
 * @param {string} digits
 * @param {number} length
 */
export function padWithZeros(digits, length) {
  'use shared';
  while ($stringLength(digits) < length) digits = `0${digits}`;
  return digits;
}

/**
 * https://tc39.es/ecma262/#sec-getsubstitution
 * @param {string} string
 * @param {number} position
 * @param {(string | undefined)[]} captures The whole match first.
 * @param {any} groups
 * @param {string} template
 */
export function getSubstitution(string, position, captures, groups, template) {
  'use shared';
  const matched = /** @type {string} */ ($item(captures, 0));
  const length = $stringLength(string);
  let result = '';
  let copied = 0;
  for (let index = $indexOfUnit(template, 0x24, 0); index >= 0;) {
    const unit = unitAt(template, index + 1);
    let end = index + 2;
    let piece;
    if (unit === 0x24) piece = '$';
    else if (unit === 0x26) piece = matched;
    else if (unit === 0x60) piece = $slice(string, 0, position);
    else if (unit === 0x27) piece = $slice(string, $min(position + $stringLength(matched), length), length);
    else if (isDigit(unit)) {
      let group = unit - 0x30;
      const second = unitAt(template, end);
      if (isDigit(second) && group * 10 + second - 0x30 < $arrayLength(captures)) {
        group = group * 10 + second - 0x30;
        end++;
      }
      if (group > 0 && group < $arrayLength(captures)) piece = $item(captures, group) ?? '';
    } else if (unit === 0x3c && groups !== undefined) {
      end = $indexOfUnit(template, 0x3e, end) + 1;
      if (end > 0) {
        const capture = groups[$slice(template, index + 2, end - 1)];
        piece = capture === undefined ? '' : $toString(capture);
      }
    }
    if (piece === undefined) end = index + 1;
    else {
      result = result + $slice(template, copied, index) + piece;
      copied = end;
    }
    index = $indexOfUnit(template, 0x24, end);
  }
  return result + $slice(template, copied, $stringLength(template));
}
