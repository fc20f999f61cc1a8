// Sets of the units below 256, as `$indexOfSet` takes them: 32 bytes, in an order that suits a vector lookup.

import { createWords } from './units.js';

export const UNIT_SET_WORDS = 8;

/**
 * The set as words of an Int32Array.
 * @param {(unit: number) => boolean} isMember
 */
export function unitSetWords(isMember) {
  'use inline';
  const words = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let unit = 0; unit < 256; unit++) {
    if (!isMember(unit)) continue;
    // The low four bits and the top one pick a byte, and the other three a bit of it.
    const index = ((unit & 15) >> 2) | ((unit >> 7) << 2);
    $setItem(words, index, $item(words, index) | (1 << (((unit & 3) << 3) | ((unit >> 4) & 7))));
  }
  return words;
}

/** @param {(unit: number) => boolean} isMember */
export function createUnitSet(isMember) {
  const words = unitSetWords(isMember);
  const set = createWords(UNIT_SET_WORDS);
  for (let index = 0; index < UNIT_SET_WORDS; index++) $setElement(set, index, $item(words, index));
  return set;
}
