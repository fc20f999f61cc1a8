// The normalization forms of Unicode Standard Annex 15.
//
// Text is worked on as a list of *items*: a code point, with its combining class above bit 21.

import { appendPoint, createBuilder, finish } from '../strings/builder.js';
import { codePointAt, unitCount } from '../strings/characters.js';
import { cell, cellCount, findExactRow, findRow } from './decode.js';
import {
  COMBINING_CLASSES,
  COMPATIBLE,
  COMPATIBLE_PARTS,
  COMPOSITIONS,
  DECOMPOSITIONS,
} from './tables/normalization.js';

const CLASS_SHIFT = 21;
export const POINT_MASK = 0x1fffff;

/** Spans that need work are taken together unless this many stable units lie between them. */
const STABLE_GAP = 8;

// Hangul syllables are composed by arithmetic.
const SYLLABLES = 0xac00;
const SYLLABLE_COUNT = 11172;
const LEADS = 0x1100;
const VOWELS = 0x1161;
const TRAILS = 0x11a7;

/** @param {number} item */
export function combiningClass(item) {
  return item >> CLASS_SHIFT;
}

/**
 * @param {number[]} items
 * @param {number} point
 * @param {boolean} compatible
 */
function decomposePoint(items, point, compatible) {
  if (point < 0xa0) return $append(items, point);
  const syllable = point - SYLLABLES;
  if (syllable >= 0 && syllable < SYLLABLE_COUNT) {
    $append(items, LEADS + ((syllable / 588) | 0));
    $append(items, VOWELS + (((syllable % 588) / 28) | 0));
    if (syllable % 28 !== 0) $append(items, TRAILS + (syllable % 28));
    return;
  }
  const row = findExactRow(DECOMPOSITIONS, 3, point);
  if (row >= 0) {
    decomposePoint(items, cell(DECOMPOSITIONS, row + 1), compatible);
    if (cell(DECOMPOSITIONS, row + 2) !== 0) decomposePoint(items, cell(DECOMPOSITIONS, row + 2), compatible);
    return;
  }
  if (compatible) {
    // The last row only marks where the parts end.
    const parts = point === 0x3ffff ? -1 : findExactRow(COMPATIBLE, 2, point);
    if (parts >= 0) {
      for (let at = cell(COMPATIBLE, parts + 1); at < cell(COMPATIBLE, parts + 3); at++) {
        decomposePoint(items, cell(COMPATIBLE_PARTS, at), compatible);
      }
      return;
    }
  }
  $append(items, point | (cell(COMBINING_CLASSES, findRow(COMBINING_CLASSES, 2, point) + 1) << CLASS_SHIFT));
}

/**
 * Sorts a run of marks stably, with one pass for each class in it, so that a long run takes linear time.
 * @param {number[]} items
 * @param {number} start
 * @param {number} end
 */
function sortMarks(items, start, end) {
  'use shared';
  /** @type {number[]} */
  const sorted = [];
  for (let current = 0; current < 256;) {
    let next = 256;
    for (let index = start; index < end; index++) {
      const value = combiningClass($item(items, index));
      if (value === current) $append(sorted, $item(items, index));
      else if (value > current && value < next) next = value;
    }
    current = next;
  }
  $copyItems(items, start, sorted, 0, end - start);
}

/**
 * @param {string} string
 * @param {boolean} compatible
 */
function decompose(string, compatible) {
  /** @type {number[]} */
  const items = [];
  for (let index = 0; index < $stringLength(string);) {
    const point = codePointAt(string, index);
    decomposePoint(items, point, compatible);
    index += unitCount(point);
  }
  for (let start = 0; start < $arrayLength(items);) {
    let end = start;
    while (end < $arrayLength(items) && combiningClass($item(items, end)) !== 0) end++;
    if (end - start > 1) sortMarks(items, start, end);
    start = end + 1;
  }
  return items;
}

/** @param {string} string */
export function decomposeCanonically(string) {
  'use shared';
  return decompose(string, false);
}

/**
 * Kept apart, since its tables are the larger.
 * @param {string} string
 */
function decomposeCompatibly(string) {
  'use shared';
  return decompose(string, true);
}

/**
 * The primary composite of two code points, or -1.
 * @param {number} first
 * @param {number} second
 */
function composePair(first, second) {
  'use shared';
  if (second < 0x300) return -1;
  if ((first - LEADS) >>> 0 < 19 && (second - VOWELS) >>> 0 < 21) {
    return SYLLABLES + (first - LEADS) * 588 + (second - VOWELS) * 28;
  }
  if (
    (first - SYLLABLES) >>> 0 < SYLLABLE_COUNT &&
    (first - SYLLABLES) % 28 === 0 &&
    (second - TRAILS - 1) >>> 0 < 27
  ) {
    return first + second - TRAILS;
  }
  for (let low = 0, high = (cellCount(COMPOSITIONS) / 3) | 0; low < high;) {
    const middle = (low + high) >> 1;
    const order = cell(COMPOSITIONS, middle * 3) - second || cell(COMPOSITIONS, middle * 3 + 1) - first;
    if (order === 0) return cell(COMPOSITIONS, middle * 3 + 2);
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** @param {number[]} items */
function compose(items) {
  'use shared';
  let starter = -1;
  let length = 0;
  for (let index = 0; index < $arrayLength(items); index++) {
    const item = $item(items, index);
    const reaches =
      starter >= 0 && (starter === length - 1 || combiningClass($item(items, length - 1)) < combiningClass(item));
    const composite = reaches ? composePair($item(items, starter), item & POINT_MASK) : -1;
    if (composite >= 0) $setItem(items, starter, composite);
    else {
      if (combiningClass(item) === 0) starter = length;
      $setItem(items, length++, item);
    }
  }
  $shorten(items, length);
}

/**
 * @param {string} string
 * @param {boolean} composed
 * @param {boolean} compatible
 */
export function normalize(string, composed, compatible) {
  // A unit below this stays as it is unless a mark follows, and never joins what comes before it.
  const firstUnstable = compatible ? 0xa0 : composed ? 0x300 : 0xc0;
  const length = $stringLength(string);
  let result = '';
  let copied = 0;
  for (let index = 0; (index = $indexOfRange(string, firstUnstable, 0xffff, index)) >= 0;) {
    const start = $max(index - 1, 0);
    let end = index + 1;
    for (; index < length && index < end + STABLE_GAP; index++) {
      if ($charCode(string, index) >= firstUnstable) end = index + 1;
    }
    index = end;

    const span = $slice(string, start, end);
    const items = compatible ? decomposeCompatibly(span) : decomposeCanonically(span);
    if (composed) compose(items);
    result = result + $slice(string, copied, start) + stringOfItems(items);
    copied = end;
  }
  return result + $slice(string, copied, length);
}

/** @param {number[]} items */
function stringOfItems(items) {
  'use shared';
  const builder = createBuilder($arrayLength(items));
  for (let index = 0; index < $arrayLength(items); index++) appendPoint(builder, $item(items, index) & POINT_MASK);
  return finish(builder);
}
