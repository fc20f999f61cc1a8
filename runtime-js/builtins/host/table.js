// The table that `console.table` draws for an object or an array.

import { enumerableKeys } from '../json/stringify.js';
import { OBJECT } from '../kinds.js';
import { createListFromArrayLike, hasOwnProperty, isArray } from '../objects/properties.js';
import { repeatToLength } from '../strings/operations.js';
import { inspect } from './inspect.js';
import { spaces } from './layout.js';

/** @typedef {{ heading: string, cells: string[], width: number }} Column */

/**
 * @param {string} heading
 * @returns {Column}
 */
function createColumn(heading) {
  return { heading, cells: [], width: $stringLength(heading) };
}

/**
 * @param {Column} column
 * @param {number} row After those that it has.
 * @param {string} text
 */
function fillCell(column, row, text) {
  while ($arrayLength(column.cells) < row) $append(column.cells, '');
  $append(column.cells, text);
  column.width = $max(column.width, $stringLength(text));
}

/** @param {any} value */
function formatCell(value) {
  return inspect(value, $isObject(value) && !isArray(value) && $arrayLength(enumerableKeys(value)) > 2 ? -1 : 0);
}

/**
 * @param {Column[]} columns
 * @param {string} borders The left, inner and right one.
 * @param {(column: Column) => string} draw
 */
function drawLine(columns, borders, draw) {
  let line = '';
  for (let index = 0; index < $arrayLength(columns); index++) {
    line = line + $charString($charCode(borders, index === 0 ? 0 : 1)) + draw($item(columns, index));
  }
  return line + $charString($charCode(borders, 2));
}

/**
 * @param {Column[]} columns
 * @param {number} rowCount
 */
function drawTable(columns, rowCount) {
  'use shared';
  /** @param {string} borders */
  const rule = (borders) => drawLine(columns, borders, ({ width }) => repeatToLength('─', width + 2));
  /** @param {number} row -1 for the headings. */
  const texts = (row) =>
    drawLine(columns, '│││', ({ heading, cells, width }) => {
      const text = row < 0 ? heading : row < $arrayLength(cells) ? $item(cells, row) : '';
      return ` ${text}${spaces(width + 1 - $stringLength(text))}`;
    });
  let table = `${rule('┌┬┐')}\n${texts(-1)}\n${rule('├┼┤')}\n`;
  for (let row = 0; row < rowCount; row++) table += `${texts(row)}\n`;
  return table + rule('└┴┘');
}

/**
 * @param {any} data An object.
 * @param {any} wanted The keys of the columns, or undefined for all.
 */
export function formatTable(data, wanted) {
  const chosen = wanted === undefined ? undefined : createListFromArrayLike(wanted);
  const rows = enumerableKeys(data);
  const indices = createColumn('(index)');
  const values = createColumn('Values');
  const byKey = $create(OBJECT, null);
  for (let row = 0; row < $arrayLength(rows); row++) {
    fillCell(indices, row, $toString($item(rows, row)));
    const item = data[$item(rows, row)];
    if (chosen === undefined && !$isObject(item)) {
      fillCell(values, row, formatCell(item));
      continue;
    }
    const keys = chosen ?? enumerableKeys(item);
    for (let index = 0; index < $arrayLength(keys); index++) {
      const key = $toKey($item(keys, index));
      const column = (byKey[key] ??= createColumn($toString(key)));
      if ($arrayLength(column.cells) > row || !$isObject(item) || !hasOwnProperty(item, key)) continue;
      fillCell(column, row, formatCell(item[key]));
    }
  }
  const columns = [indices];
  const keys = enumerableKeys(byKey);
  for (let index = 0; index < $arrayLength(keys); index++) $append(columns, byKey[$item(keys, index)]);
  if ($arrayLength(values.cells) > 0) $append(columns, values);
  return drawTable(columns, $arrayLength(rows));
}
