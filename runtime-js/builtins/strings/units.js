// Typed arrays for the runtime's own use. They have no prototype, so they bring no methods into a program.

import { INT32_ARRAY, UINT16_ARRAY, UINT8_ARRAY } from '../kinds.js';

/** @param {number} length */
export function createBytes(length) {
  'use inline';
  return $createView(UINT8_ARRAY, null, $createBuffer(null, length, length), 0, length);
}

/** @param {number} length */
export function createUnits(length) {
  'use inline';
  return $createView(UINT16_ARRAY, null, $createBuffer(null, length * 2, length * 2), 0, length);
}

/** @param {number} length */
export function createWords(length) {
  'use inline';
  return $createView(INT32_ARRAY, null, $createBuffer(null, length * 4, length * 4), 0, length);
}
