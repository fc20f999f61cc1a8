// The default case conversion of the Unicode Standard, section 3.13.

import { INT32_ARRAY } from '../kinds.js';
import { appendPoint, appendUnit, createBuilder, finish } from '../strings/builder.js';
import { codePointAt, codePointBefore, unitCount } from '../strings/characters.js';
import { createBytes } from '../strings/units.js';
import { cell, findExactRow, findRow, isInTable } from './decode.js';
import { CASED, CASE_FOLDING, CASE_IGNORABLE, LONG_UPPER_CASE, LOWER_CASE, UPPER_CASE } from './tables/cases.js';

/**
 * @param {string} table
 * @param {number} point
 */
function mapPoint(table, point) {
  'use shared';
  const row = findRow(table, 3, point);
  if (row < 0) return point;
  const offset = point - cell(table, row);
  const shape = cell(table, row + 2);
  return offset <= shape >> 1 && (offset & shape & 1) === 0 ? cell(table, row + 1) + offset : point;
}

/** @param {number} point */
export function lowerCasePoint(point) {
  if (point < 0x80) return (point - 0x41) >>> 0 < 26 ? point | 0x20 : point;
  return mapPoint(LOWER_CASE, point);
}

/**
 * A point whose upper case is several stays as it is.
 * @param {number} point
 */
export function upperCasePoint(point) {
  if (point < 0x80) return (point - 0x61) >>> 0 < 26 ? point ^ 0x20 : point;
  return mapPoint(UPPER_CASE, point);
}

/** @param {number} point */
export function foldPoint(point) {
  return mapPoint(CASE_FOLDING, point);
}

const ASCII_CHUNK = 128;
const asciiChunk = createBytes(ASCII_CHUNK);

/**
 * Flips the case of the 26 letters from `first`, four units at a time. Undefined unless the string is narrow and ASCII.
 * @param {string} string
 * @param {number} first
 */
function flipAscii(string, first) {
  if ($isWide(string)) return undefined;
  const length = $stringLength(string);
  const bytes = length + 4 <= ASCII_CHUNK ? asciiChunk : createBytes(length + 4);
  $copyUnits(bytes, 0, string, 0, length);
  $write(bytes, length, INT32_ARRAY, 0);
  // Adding these carries into the top bit of each byte that is at least `first`, and that is past the letters.
  const toFirst = $imul(0x80 - first, 0x01010101);
  const toEnd = $imul(0x80 - first - 26, 0x01010101);
  let seen = 0;
  let flipped = 0;
  for (let index = 0; index < length; index += 4) {
    const four = $read(bytes, index, INT32_ARRAY);
    const letters = (four + toFirst) & ~(four + toEnd) & 0x80808080;
    $write(bytes, index, INT32_ARRAY, four ^ (letters >>> 2));
    seen |= four;
    flipped |= letters;
  }
  if ((seen & 0x80808080) !== 0) return undefined;
  return flipped === 0 ? string : $stringFromUnits(bytes, 0, length);
}

/**
 * Whether a cased letter comes next in that direction, past any that case ignores.
 * @param {string} string
 * @param {number} index
 * @param {number} direction
 */
function isCasedBeside(string, index, direction) {
  'use shared';
  while (direction < 0 ? index > 0 : index < $stringLength(string)) {
    const point = direction < 0 ? codePointBefore(string, index) : codePointAt(string, index);
    if (!isInTable(CASE_IGNORABLE, point)) return isInTable(CASED, point);
    index += direction * unitCount(point);
  }
  return false;
}

/** @param {string} string */
export function toLowerCase(string) {
  'use shared';
  const ascii = flipAscii(string, 0x41);
  if (ascii !== undefined) return ascii;
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string);) {
    const point = codePointAt(string, index);
    const isFinalSigma = point === 0x3a3 && isCasedBeside(string, index, -1) && !isCasedBeside(string, index + 1, 1);
    appendPoint(builder, isFinalSigma ? 0x3c2 : lowerCasePoint(point));
    // The dot of İ stays, as a combining mark.
    if (point === 0x130) appendUnit(builder, 0x307);
    index += unitCount(point);
  }
  return finish(builder);
}

/** @param {string} string */
export function toUpperCase(string) {
  'use shared';
  const ascii = flipAscii(string, 0x61);
  if (ascii !== undefined) return ascii;
  const builder = createBuilder($stringLength(string));
  for (let index = 0; index < $stringLength(string);) {
    const point = codePointAt(string, index);
    const upper = upperCasePoint(point);
    const row = upper !== point || point < 0x80 ? -1 : findExactRow(LONG_UPPER_CASE, 4, point);
    if (row < 0) appendPoint(builder, upper);
    else {
      for (let at = row + 1; at < row + 4 && cell(LONG_UPPER_CASE, at) !== 0; at++) {
        appendUnit(builder, cell(LONG_UPPER_CASE, at));
      }
    }
    index += unitCount(point);
  }
  return finish(builder);
}
