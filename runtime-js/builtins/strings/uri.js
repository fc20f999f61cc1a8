// https://tc39.es/ecma262/#sec-uri-handling-functions, and `escape` and `unescape` of Annex B.

import { defineMethod } from '../objects/define.js';
import { throwURIError } from '../objects/errors.js';
import { appendPoint, appendString, appendUnit, createBuilder, finish } from './builder.js';
import {
  codePointAt,
  hexDigits,
  hexValue,
  isAsciiLetter,
  isDigit,
  isSurrogate,
  unitAt,
  unitCount,
} from './characters.js';
import { continuationCount, isContinuation, utf8Byte, utf8Length } from './utf8.js';

const PERCENT = 0x25;

/**
 * @param {number} point
 * @param {string} marks
 */
function isUnescaped(point, marks) {
  return point < 0x80 && (isAsciiLetter(point) || isDigit(point) || $indexOfUnit(marks, point, 0) >= 0);
}

/**
 * https://tc39.es/ecma262/#sec-encode
 * @param {string} string
 * @param {string} marks
 */
function encode(string, marks) {
  'use shared';
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string);) {
    const point = codePointAt(string, index);
    index += unitCount(point);
    if (isUnescaped(point, marks)) appendUnit(builder, point);
    else if (isSurrogate(point)) throwURIError('URI malformed');
    else {
      for (let at = 0, length = utf8Length(point); at < length; at++) {
        const byte = utf8Byte(point, length, at);
        appendUnit(builder, PERCENT);
        appendUnit(builder, $charCode('0123456789ABCDEF', byte >> 4));
        appendUnit(builder, $charCode('0123456789ABCDEF', byte & 15));
      }
    }
  }
  return finish(builder);
}

/**
 * @param {string} string
 * @param {number} index
 */
function escapedByte(string, index) {
  const byte = unitAt(string, index) === PERCENT ? hexValue(string, index + 1, 2) : -1;
  return byte < 0 ? throwURIError('URI malformed') : byte;
}

/**
 * https://tc39.es/ecma262/#sec-decode
 * @param {string} string
 * @param {string} preserved
 */
function decode(string, preserved) {
  'use shared';
  if ($indexOfUnit(string, PERCENT, 0) < 0) return string;
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string); index++) {
    let point = $charCode(string, index);
    if (point === PERCENT) {
      const lead = escapedByte(string, index);
      if (lead >= 0x80) {
        const count = continuationCount(lead);
        if (count === 0) throwURIError('URI malformed');
        point = lead & (0x3f >> count);
        for (let at = 1; at <= count; at++) {
          const byte = escapedByte(string, index + at * 3);
          if (!isContinuation(lead, at, byte)) throwURIError('URI malformed');
          point = (point << 6) | (byte & 0x3f);
        }
        index += count * 3 + 2;
      } else if ($indexOfUnit(preserved, lead, 0) < 0) {
        point = lead;
        index += 2;
      }
    }
    appendPoint(builder, point);
  }
  return finish(builder);
}

defineMethod($Global, 'decodeURI', 1, (uri) => decode($toString(uri), ';/?:@&=+$,#'));
defineMethod($Global, 'decodeURIComponent', 1, (component) => decode($toString(component), ''));
defineMethod($Global, 'encodeURI', 1, (uri) => encode($toString(uri), "-_.!~*'();/?:@&=+$,#"));
defineMethod($Global, 'encodeURIComponent', 1, (component) => encode($toString(component), "-_.!~*'()"));

// https://tc39.es/ecma262/#sec-escape-string
defineMethod($Global, 'escape', 1, (value) => {
  const string = $toString(value);
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string); index++) {
    const unit = $charCode(string, index);
    if (isUnescaped(unit, '@*_+-./')) appendUnit(builder, unit);
    else appendString(builder, unit < 0x100 ? `%${hexDigits(unit, 2, true)}` : `%u${hexDigits(unit, 4, true)}`);
  }
  return finish(builder);
});

// https://tc39.es/ecma262/#sec-unescape-string
defineMethod($Global, 'unescape', 1, (value) => {
  const string = $toString(value);
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string); index++) {
    let unit = $charCode(string, index);
    if (unit === PERCENT) {
      const isLong = unitAt(string, index + 1) === 0x75;
      const escaped = isLong ? hexValue(string, index + 2, 4) : hexValue(string, index + 1, 2);
      if (escaped >= 0) {
        unit = escaped;
        index += isLong ? 5 : 2;
      }
    }
    appendUnit(builder, unit);
  }
  return finish(builder);
});
