// The i flag is resolved when a pattern is compiled, by adding to each set all that matches one of its members.
// https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch

import { upperCasePoint } from '../unicode/cases.js';
import { cell, cellCount } from '../unicode/decode.js';
import { CASE_FOLDING, UPPER_CASE } from '../unicode/tables/cases.js';
import { UNION, appendRange, combine, contains, covers, overlaps, setOfRanges } from './sets.js';

/** @typedef {import('./sets.js').CharacterSet} CharacterSet */

/**
 * Canonicalize without the u and v flags.
 * @param {number} unit
 */
export function canonicalUnit(unit) {
  const upper = upperCasePoint(unit);
  return unit >= 0x80 && upper < 0x80 ? unit : upper;
}

/**
 * Adds what the table maps the members to, or with `side` 1, what it maps to members.
 * @param {CharacterSet} set
 * @param {boolean} fullUnicode
 * @param {number} side
 */
function addCounterparts(set, fullUnicode, side) {
  'use shared';
  const table = fullUnicode ? CASE_FOLDING : UPPER_CASE;
  /** @type {number[]} */
  const added = [];
  for (let row = 0; row < cellCount(table); row += 3) {
    const known = cell(table, row + side);
    const shape = cell(table, row + 2);
    if (!overlaps(set, known, known + (shape >> 1))) continue;
    const other = cell(table, row + 1 - side);
    if ((!fullUnicode && known < 0x80 !== other < 0x80) || covers(set, other, other + (shape >> 1))) continue;
    for (let offset = 0; offset <= shape >> 1; offset += 1 + (shape & 1)) {
      if (contains(set, known + offset)) appendRange(added, other + offset, other + offset);
    }
  }
  return combine(set, setOfRanges(added), UNION);
}

/**
 * @param {CharacterSet} set
 * @param {boolean} fullUnicode
 */
export function closeOverCase(set, fullUnicode) {
  'use shared';
  const length = $arrayLength(set);
  if (length > 0 && $item(set, length - 1) > 0x80) {
    return addCounterparts(addCounterparts(set, fullUnicode, 0), fullUnicode, 1);
  }
  /** @type {number[]} */
  const added = [];
  for (let index = 0; index < length; index += 2) {
    for (let letters = 0x41; letters <= 0x61; letters += 0x20) {
      const first = $max($item(set, index), letters);
      const last = $min($item(set, index + 1) - 1, letters + 25);
      if (first <= last) appendRange(added, first ^ 0x20, last ^ 0x20);
    }
  }
  if ($arrayLength(added) === 0) return set;
  if (fullUnicode && (contains(set, 0x53) || contains(set, 0x73))) appendRange(added, 0x17f, 0x17f);
  if (fullUnicode && (contains(set, 0x4b) || contains(set, 0x6b))) appendRange(added, 0x212a, 0x212a);
  return combine(set, setOfRanges(added), UNION);
}
