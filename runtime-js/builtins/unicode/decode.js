// Reading the Unicode tables, which are strings of base-64 digits from "(" up. They are used in place, so they cost no
// start-up time and no heap.
//
// - *Rows* have columns of three digits, most significant first, and are sorted.
// - Other tables are runs of variable-length numbers: five bits a digit, least significant first, with 32 added to all
//   but the last. A *set* is a count and then the gaps between the points at which membership changes.

const ZERO = 0x28;

/**
 * @param {string} table
 * @param {number} index Counts the columns of all rows.
 */
export function cell(table, index) {
  const at = (index * 3) | 0;
  return ($charCode(table, at) << 12) + ($charCode(table, at + 1) << 6) + $charCode(table, at + 2) - ZERO * 0x1041;
}

/** @param {string} table */
export function cellCount(table) {
  'use inline';
  return ($stringLength(table) / 3) | 0;
}

/**
 * The index of the last row whose first column is at most `key`, or a negative number.
 * @param {string} table
 * @param {number} columns
 * @param {number} key
 */
export function findRow(table, columns, key) {
  'use shared';
  let low = 0;
  let high = (cellCount(table) / columns) | 0;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cell(table, middle * columns) <= key) low = middle + 1;
    else high = middle;
  }
  return ((low - 1) * columns) | 0;
}

/**
 * The index of the row whose first column is `key`, or -1.
 * @param {string} table
 * @param {number} columns
 * @param {number} key
 */
export function findExactRow(table, columns, key) {
  const row = findRow(table, columns, key);
  return row >= 0 && cell(table, row) === key ? row : -1;
}

/** @typedef {{ table: string, offset: number }} Cursor */

/** @param {Cursor} cursor */
export function readNumber(cursor) {
  'use shared';
  let value = 0;
  for (let shift = 0; ; shift += 5) {
    const digit = $charCode(cursor.table, cursor.offset++) - ZERO;
    value |= (digit & 31) << shift;
    if (digit < 32) return value;
  }
}

/**
 * The points at which membership changes, in order.
 * @param {Cursor} cursor
 */
export function readSet(cursor) {
  'use shared';
  const { table } = cursor;
  /** @type {number[]} */
  const bounds = [];
  let bound = 0;
  let count = readNumber(cursor);
  let { offset } = cursor;
  for (let shift = 0; count > 0;) {
    const digit = $charCode(table, offset++) - ZERO;
    bound += (digit & 31) << shift;
    if (digit >= 32) shift += 5;
    else {
      $append(bounds, bound);
      shift = 0;
      count--;
    }
  }
  cursor.offset = offset;
  return bounds;
}

/**
 * @param {string} table A set.
 * @param {number} point
 */
export function isInTable(table, point) {
  'use shared';
  const cursor = { table, offset: 0 };
  let bound = 0;
  for (let count = readNumber(cursor); count > 0; count--) {
    bound += readNumber(cursor);
    if (bound > point) return (count & 1) === 1;
  }
  return false;
}
