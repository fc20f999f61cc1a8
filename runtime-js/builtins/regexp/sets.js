// Sets of characters while a pattern is compiled: sorted lists of the points at which membership changes, starting
// outside the set. They are never modified once made.

/** @typedef {number[]} CharacterSet */

const POINT_LIMIT = 0x110000;
/** From this many bounds on, a set is worth looking up rather than making again. */
export const LARGE_SET = 64;

// The rows of a truth table for `combine`.
const ONLY_FIRST = 0b0010;
const ONLY_SECOND = 0b0100;
const BOTH = 0b1000;
export const UNION = ONLY_FIRST | ONLY_SECOND | BOTH;
export const INTERSECTION = BOTH;
export const DIFFERENCE = ONLY_FIRST;
export const SYMMETRIC_DIFFERENCE = ONLY_FIRST | ONLY_SECOND;

/**
 * @param {CharacterSet} a
 * @param {CharacterSet} b
 * @param {number} table
 */
export function combine(a, b, table) {
  'use shared';
  if (table === UNION && $arrayLength(a) === 0) return b;
  if (table === UNION && $arrayLength(b) === 0) return a;
  /** @type {CharacterSet} */
  const result = [];
  const countA = $arrayLength(a);
  const countB = $arrayLength(b);
  let i = 0;
  let j = 0;
  let isInside = 0;
  while (i < countA && j < countB) {
    const nextA = $item(a, i);
    const nextB = $item(b, j);
    if (nextA <= nextB) i++;
    if (nextB <= nextA) j++;
    if (((table >> ((i & 1) | ((j & 1) << 1))) & 1) === isInside) continue;
    isInside ^= 1;
    $append(result, $min(nextA, nextB));
  }
  if (table & ONLY_FIRST) for (; i < countA; i++) $append(result, $item(a, i));
  if (table & ONLY_SECOND) for (; j < countB; j++) $append(result, $item(b, j));
  return result;
}

/** @param {CharacterSet} set */
export function complement(set) {
  'use shared';
  return combine([0, POINT_LIMIT], set, DIFFERENCE);
}

/**
 * The union of ranges in any order, each a start and an end, by merge sort.
 * @param {number[]} ranges
 * @returns {CharacterSet}
 */
export function setOfRanges(ranges, start = 0, end = $arrayLength(ranges)) {
  'use shared';
  if (end - start <= 2) return end === start ? [] : [$item(ranges, start), $item(ranges, start + 1)];
  const middle = ((start + end) >> 2) << 1;
  return combine(setOfRanges(ranges, start, middle), setOfRanges(ranges, middle, end), UNION);
}

/**
 * @param {number[]} ranges
 * @param {number} first
 * @param {number} last
 */
export function appendRange(ranges, first, last) {
  'use shared';
  $append(ranges, first);
  $append(ranges, last + 1);
}

/**
 * How many of the set's bounds are at most `point`, which is odd for a member.
 * @param {CharacterSet} set
 * @param {number} point
 */
export function rank(set, point) {
  'use shared';
  let low = 0;
  let high = $arrayLength(set);
  while (low < high) {
    const middle = (low + high) >> 1;
    if ($item(set, middle) <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {CharacterSet} set
 * @param {number} point
 */
export function contains(set, point) {
  'use shared';
  return (rank(set, point) & 1) === 1;
}

/**
 * Whether any point from `first` to `last` is a member.
 * @param {CharacterSet} set
 * @param {number} first
 * @param {number} last
 */
export function overlaps(set, first, last) {
  'use shared';
  const index = rank(set, first);
  return (index & 1) === 1 || (index < $arrayLength(set) && $item(set, index) <= last);
}

/**
 * The set's one member, or -1.
 * @param {CharacterSet} set
 */
export function soleMember(set) {
  'use shared';
  return $arrayLength(set) === 2 && $item(set, 1) === $item(set, 0) + 1 ? $item(set, 0) : -1;
}

/**
 * Whether every point from `first` to `last` is a member.
 * @param {CharacterSet} set
 * @param {number} first
 * @param {number} last
 */
export function covers(set, first, last) {
  'use shared';
  const index = rank(set, first);
  return (index & 1) === 1 && $item(set, index) > last;
}

export const DIGITS = [0x30, 0x3a];
export const LINE_TERMINATORS = [10, 11, 13, 14, 0x2028, 0x202a];
export const WORD_CHARACTERS = [0x30, 0x3a, 0x41, 0x5b, 0x5f, 0x60, 0x61, 0x7b];
/** With the long s and the Kelvin sign, which fold to ASCII letters. */
export const FOLDED_WORD_CHARACTERS = combine(WORD_CHARACTERS, [0x17f, 0x180, 0x212a, 0x212b], UNION);
export const SPACES = [
  9, 14, 0x20, 0x21, 0xa0, 0xa1, 0x1680, 0x1681, 0x2000, 0x200b, 0x2028, 0x202a, 0x202f, 0x2030, 0x205f, 0x2060, 0x3000,
  0x3001, 0xfeff, 0xff00,
];
