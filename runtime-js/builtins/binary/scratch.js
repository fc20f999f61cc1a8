// Typed arrays for the runtime's own use. They have no prototype, and no program ever sees one.

import { FLOAT16_ARRAY, FLOAT32_ARRAY, INT16_ARRAY, INT32_ARRAY } from '../kinds.js';

/**
 * The bytes in an element.
 * @param {number} kind Of a typed array.
 */
export function elementSize(kind) {
  'use inline';
  if (kind < INT16_ARRAY) return 1;
  if (kind < INT32_ARRAY || kind === FLOAT16_ARRAY) return 2;
  return kind <= FLOAT32_ARRAY ? 4 : 8;
}

/**
 * Zeroed.
 * @param {number} kind A constant.
 * @param {number} length
 * @returns {View}
 */
export function createScratch(kind, length) {
  'use inline';
  const size = length * elementSize(kind);
  return $createView(kind, null, $createBuffer(null, size, size), 0, length);
}
