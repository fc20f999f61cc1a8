// https://tc39.es/ecma262/#sec-uri-handling-functions, and `escape` and `unescape` of Annex B.

import { defineMethod } from '../objects/define.js';
import { throwURIError } from '../objects/errors.js';
import { appendPoint, appendSlice, appendString, appendUnit, createBuilder, finish } from './builder.js';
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
import { createUnitSet } from './unit-sets.js';
import { continuationCount, isContinuation, utf8Byte, utf8Length } from './utf8.js';

const PERCENT = 0x25;

/**
 * The units that are neither letters, digits nor among the marks.
 * @param {string} marks
 */
function allBut(marks) {
  return createUnitSet((unit) => !isAsciiLetter(unit) && !isDigit(unit) && $indexOfUnit(marks, unit, 0) < 0);
}

const ESCAPED_IN_URI = allBut("-_.!~*'();/?:@&=+$,#");
const ESCAPED_IN_COMPONENT = allBut("-_.!~*'()");
const ESCAPED_BY_ESCAPE = allBut('@*_+-./');

/**
 * Appends the units from `start` up to the next one to escape, and returns where that is.
 * @param {import('./builder.js').Builder} builder
 * @param {string} string
 * @param {number} start
 * @param {View} escaped
 */
function appendUnescaped(builder, string, start, escaped) {
  'use inline';
  const end = $indexOfSet(string, escaped, 0, start);
  appendSlice(builder, string, start, end);
  return end;
}

/**
 * https://tc39.es/ecma262/#sec-encode
 * @param {string} string
 * @param {View} escaped
 */
function encode(string, escaped) {
  'use shared';
  const builder = createBuilder($stringLength(string) * 2);
  for (let index = 0; (index = appendUnescaped(builder, string, index, escaped)) < $stringLength(string);) {
    const point = codePointAt(string, index);
    index = (index + unitCount(point)) | 0;
    if (isSurrogate(point)) throwURIError('URI malformed');
    for (let at = 0, length = utf8Length(point); at < length; at++) {
      const byte = utf8Byte(point, length, at);
      appendUnit(builder, PERCENT);
      appendUnit(builder, $charCode('0123456789ABCDEF', byte >> 4));
      appendUnit(builder, $charCode('0123456789ABCDEF', byte & 15));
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
defineMethod($Global, 'encodeURI', 1, (uri) => encode($toString(uri), ESCAPED_IN_URI));
defineMethod($Global, 'encodeURIComponent', 1, (component) => encode($toString(component), ESCAPED_IN_COMPONENT));

// https://tc39.es/ecma262/#sec-escape-string
defineMethod($Global, 'escape', 1, (value) => {
  const string = $toString(value);
  const builder = createBuilder($stringLength(string));
  for (let index = 0; (index = appendUnescaped(builder, string, index, ESCAPED_BY_ESCAPE)) < $stringLength(string);) {
    const unit = $charCode(string, index++);
    appendString(builder, unit < 0x100 ? `%${hexDigits(unit, 2, true)}` : `%u${hexDigits(unit, 4, true)}`);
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
