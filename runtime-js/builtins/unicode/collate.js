// The order of `localeCompare`: base characters first, then accents, then case, as in the Unicode Collation Algorithm.
// It has the root locale's order for ASCII and the common accents, and takes other characters by code point.

import { isAsciiLetter, isDigit, unitAt } from '../strings/characters.js';
import { lowerCasePoint } from './cases.js';
import { POINT_MASK, combiningClass, decomposeCanonically } from './normalize.js';

const PUNCTUATION = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$';
const ACCENTS = '\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304';
/** Letters with a stroke, which do not decompose, and their bases. */
const STROKED = '\xf8\u0111\u0127\u0142';
const UNSTROKED = 'odhl';

/** A character outside those lists weighs its code point plus this. */
const LETTERS = 64;

/**
 * @param {string} order
 * @param {number} point
 */
function weightIn(order, point) {
  'use shared';
  const rank = point > 0xffff ? -1 : $indexOfUnit(order, point, 0);
  return rank < 0 ? LETTERS + point : rank + 1;
}

/**
 * The weights of a string at the three levels.
 * @param {string} string
 * @param {boolean} numeric Whether runs of digits are ordered by value.
 */
function sortKey(string, numeric) {
  'use shared';
  const items = decomposeCanonically(string);
  /** @type {{ bases: number[], accents: number[], cases: number[] }} */
  const key = { bases: [], accents: [], cases: [] };
  /** Where the length of the current run of digits is kept, which is compared before the digits are. */
  let run = -1;
  for (let index = 0; index < $arrayLength(items); index++) {
    const point = $item(items, index) & POINT_MASK;
    if (combiningClass($item(items, index)) !== 0) {
      $append(key.accents, weightIn(ACCENTS, point));
      continue;
    }
    if (!numeric || !isDigit(point)) run = -1;
    else {
      if (run < 0) {
        $append(key.bases, LETTERS + 0x30);
        run = $arrayLength(key.bases);
        $append(key.bases, 0);
      }
      if (point === 0x30 && $item(key.bases, run) === 0) continue;
      $setItem(key.bases, run, $item(key.bases, run) + 1);
    }
    const lower = lowerCasePoint(point);
    const stroked = lower < 0xf8 || lower > 0xffff ? -1 : $indexOfUnit(STROKED, lower, 0);
    const base = stroked >= 0 ? $charCode(UNSTROKED, stroked) : lower === 0xdf ? 0x73 : lower;
    $append(key.bases, weightIn(PUNCTUATION, base));
    if (lower === 0xdf) $append(key.bases, LETTERS + base);
    $append(key.accents, 0);
    if (base !== lower) $append(key.accents, weightIn(ACCENTS, 0x338));
    $append(key.cases, lower === point ? 0 : 1);
  }
  return key;
}

/**
 * @param {number[]} left
 * @param {number[]} right
 */
function compareWeights(left, right) {
  'use shared';
  const length = $min($arrayLength(left), $arrayLength(right));
  for (let index = 0; index < length; index++) {
    if ($item(left, index) !== $item(right, index)) return $item(left, index) - $item(right, index);
  }
  return $arrayLength(left) - $arrayLength(right);
}

/** @param {number} unit ASCII, and not a capital. */
function asciiWeight(unit) {
  return isAsciiLetter(unit) || isDigit(unit) ? LETTERS + unit : weightIn(PUNCTUATION, unit);
}

/**
 * The order if it shows before a character that is not ASCII does, and otherwise NaN.
 * @param {string} left
 * @param {string} right
 * @param {boolean} byCase
 */
function compareAscii(left, right, byCase) {
  const length = $min($stringLength(left), $stringLength(right));
  let caseOrder = 0;
  for (let index = 0; index < length; index++) {
    const a = $charCode(left, index);
    const b = $charCode(right, index);
    if ((a | b) >= 0x80) return NaN;
    if (a === b) continue;
    const order = asciiWeight(isAsciiLetter(a) ? a | 0x20 : a) - asciiWeight(isAsciiLetter(b) ? b | 0x20 : b);
    if (order !== 0) return order;
    if (byCase && caseOrder === 0) caseOrder = b - a;
  }
  if (unitAt(left, length) >= 0x80 || unitAt(right, length) >= 0x80) return NaN;
  return $stringLength(left) - $stringLength(right) || caseOrder;
}

/**
 * @param {string} left
 * @param {string} right
 * @param {boolean} numeric
 * @param {boolean} byAccent
 * @param {boolean} byCase
 */
export function collate(left, right, numeric, byAccent, byCase) {
  'use shared';
  if (left === right) return 0;
  let order = numeric ? NaN : compareAscii(left, right, byCase);
  if (order !== order) {
    const a = sortKey(left, numeric);
    const b = sortKey(right, numeric);
    order = compareWeights(a.bases, b.bases);
    if (order === 0 && byAccent) order = compareWeights(a.accents, b.accents);
    if (order === 0 && byCase) order = compareWeights(a.cases, b.cases);
  }
  return order < 0 ? -1 : order > 0 ? 1 : 0;
}
