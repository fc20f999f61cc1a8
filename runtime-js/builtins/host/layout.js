// Lays out the entries of an inspected object on lines, by the rules of Node's `util.inspect`.

import { repeatToLength } from '../strings/operations.js';

export const LINE_WIDTH = 80;
/** An object with this many levels within it never goes on one line. */
const COMPACT_LEVELS = 3;
const SEPARATOR_WIDTH = 2;

/** @param {number} count */
export function spaces(count) {
  'use shared';
  return count > 0 ? repeatToLength(' ', count) : '';
}

/**
 * @param {string[]} parts
 * @param {string} separator
 */
export function join(parts, separator) {
  'use shared';
  let text = '';
  for (let index = 0; index < $arrayLength(parts); index++) text += (index > 0 ? separator : '') + $item(parts, index);
  return text;
}

/**
 * @param {string} text
 * @param {number} count
 */
export function indentLines(text, count) {
  'use shared';
  let result = '';
  let start = 0;
  for (let end; count > 0 && (end = $indexOfUnit(text, 10, start) + 1) > 0; start = end) {
    result = result + $slice(text, start, end) + spaces(count);
  }
  return result + $slice(text, start, $stringLength(text));
}

/**
 * Puts many short items in a grid that is roughly square. Returns the same list if they do not suit one.
 * @param {string[]} entries
 * @param {number} count How many of them are items.
 * @param {number} indentation
 * @param {boolean} alignRight
 */
export function groupItems(entries, count, indentation, alignRight) {
  'use shared';
  let total = 0;
  let widest = 0;
  for (let index = 0; index < count; index++) {
    const width = $stringLength($item(entries, index)) + SEPARATOR_WIDTH;
    total += width;
    widest = $max(widest, width);
  }
  if (widest * 3 + indentation >= LINE_WIDTH || (total / widest <= 5 && widest > 6 + SEPARATOR_WIDTH)) return entries;
  const biased = $max(widest - 3 - $sqrt(widest - total / $arrayLength(entries)), 1);
  // A character is about 2.5 times as high as it is wide.
  const square = $round($sqrt(2.5 * biased * count) / biased);
  const columns = $min($min(square, $floor((LINE_WIDTH - indentation) / widest)), COMPACT_LEVELS * 4);
  if (columns <= 1) return entries;

  /** @type {number[]} */
  const widths = [];
  for (let index = 0; index < count; index++) {
    if (index < columns) $append(widths, 0);
    $setItem(widths, index % columns, $max($item(widths, index % columns), $stringLength($item(entries, index))));
  }
  /** @type {string[]} */
  const rows = [];
  let row = '';
  for (let index = 0; index < count; index++) {
    const item = $item(entries, index);
    const padding = spaces($item(widths, index % columns) - $stringLength(item));
    row += alignRight ? padding + item : item;
    if ((index + 1) % columns !== 0 && index + 1 < count) row += alignRight ? ', ' : `, ${padding}`;
    else {
      $append(rows, row);
      row = '';
    }
  }
  for (let index = count; index < $arrayLength(entries); index++) $append(rows, $item(entries, index));
  return rows;
}

/**
 * @param {string} opening With any prefix.
 * @param {string[]} entries
 * @param {string} closing
 * @param {number} indentation
 * @param {number} levels How deep the last of the entries went, or Infinity to force one entry to a line.
 */
export function enclose(opening, entries, closing, indentation, levels) {
  'use shared';
  if (levels < COMPACT_LEVELS) {
    const line = join(entries, ', ');
    const width = $stringLength(line) + SEPARATOR_WIDTH + indentation + $stringLength(opening) + 10;
    if (width <= LINE_WIDTH && $indexOfUnit(opening + line, 10, 0) < 0) return `${opening} ${line} ${closing}`;
  }
  const newline = `\n${spaces(indentation)}`;
  return `${opening}${newline}  ${join(entries, `,${newline}  `)}${newline}${closing}`;
}
