// Builds a string from many small pieces, with no allocation for each.

import { leadSurrogate, trailSurrogate } from './characters.js';
import { createUnits } from './units.js';

/** @typedef {{ units: View, length: number }} Builder */

/**
 * @param {number} capacity
 * @returns {Builder}
 */
export function createBuilder(capacity) {
  'use shared';
  return { units: createUnits(capacity), length: 0 };
}

/**
 * @param {Builder} builder
 * @param {number} needed
 */
function grow(builder, needed) {
  'use cold';
  'use shared';
  const units = createUnits($max(needed, $min(builder.length * (builder.length < 8192 ? 4 : 2), 0x3fffffff)));
  $copyBytes($viewBuffer(units), 0, $viewBuffer(builder.units), 0, builder.length * 2);
  builder.units = units;
}

/**
 * Makes room for `count` more units.
 * @param {Builder} builder
 * @param {number} count
 */
export function reserve(builder, count) {
  'use inline';
  if (builder.length + count > $viewLength(builder.units)) grow(builder, builder.length + count);
}

/**
 * @param {Builder} builder
 * @param {number} unit
 */
export function appendUnit(builder, unit) {
  reserve(builder, 1);
  $setElement(builder.units, builder.length, unit);
  builder.length = (builder.length + 1) | 0;
}

/**
 * @param {Builder} builder
 * @param {number} point
 */
export function appendPoint(builder, point) {
  'use shared';
  if (point > 0xffff) appendUnit(builder, leadSurrogate(point));
  appendUnit(builder, point > 0xffff ? trailSurrogate(point) : point);
}

/**
 * @param {Builder} builder
 * @param {string} string
 */
export function appendString(builder, string) {
  'use shared';
  appendSlice(builder, string, 0, $stringLength(string));
}

/**
 * @param {Builder} builder
 * @param {string} string
 * @param {number} start
 * @param {number} end
 */
export function appendSlice(builder, string, start, end) {
  'use inline';
  reserve(builder, end - start);
  $copyUnits(builder.units, builder.length, string, start, end);
  builder.length = (builder.length + end - start) | 0;
}

/** @param {Builder} builder */
export function finish(builder) {
  'use shared';
  return $stringFromUnits(builder.units, 0, builder.length);
}
