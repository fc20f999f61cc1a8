// The one buffer that messages are written to and read from. Neither runs the program's code, so they never nest.

import * as format from '../../interop/format.js';
import { createScratch } from '../binary/scratch.js';
import { FLOAT64_ARRAY, UINT16_ARRAY } from '../kinds.js';
import { throwRangeError } from '../objects/errors.js';
import { exactly } from './lists.js';

const MAX_WORDS = 0xfffffff;

/** @param {View} view */
function unitsOf(view) {
  return $createView(UINT16_ARRAY, null, $viewBuffer(view), 0, $viewLength(view) * 4);
}

const smallWords = createScratch(FLOAT64_ARRAY, 512);
const smallUnits = unitsOf(smallWords);
let words = smallWords;
let units = smallUnits;
let cursor = 0;

/** @param {number} needed */
function grow(needed) {
  'use cold';
  'use shared';
  if (needed > MAX_WORDS) throwRangeError('The value is too large to pass');
  const larger = createScratch(FLOAT64_ARRAY, $min($max(needed, cursor * 2), MAX_WORDS) | 0);
  $copyBytes($viewBuffer(larger), 0, $viewBuffer(words), 0, cursor * 8);
  units = unitsOf(larger);
  words = larger;
}

export function rewind() {
  cursor = 0;
}

/** Returns the address of the message. A large buffer is let go, and stays whole until the next allocation. */
export function closeMessage() {
  const address = $address(words);
  words = smallWords;
  units = smallUnits;
  return address;
}

/** Has the host copy in the message that it has ready. */
export function fetchMessage() {
  'use shared';
  cursor = 0;
  for (;;) {
    const size = $host('fetch', $address(words), $viewLength(words));
    if (size <= $viewLength(words)) return;
    grow(size);
  }
}

/** @param {number} word */
export function put(word) {
  'use shared';
  if (cursor === $viewLength(words)) grow(cursor + 1);
  $setElement(words, cursor, word);
  cursor = (cursor + 1) | 0;
}

export function take() {
  const word = $element(words, cursor);
  cursor = (cursor + 1) | 0;
  return word;
}

export function takeInteger() {
  return exactly(take());
}

/** Whether the next word is that tag, in which case it is taken. */
export function takeIf(/** @type {number} */ tag) {
  if ($element(words, cursor) !== tag) return false;
  take();
  return true;
}

/** @param {string} string */
export function putString(string) {
  'use shared';
  const length = $stringLength(string);
  const end = (cursor + 2 + ((length + 3) >>> 2)) | 0;
  if (end > $viewLength(words)) grow(end);
  $setElement(words, cursor, format.STRING);
  $setElement(words, (cursor + 1) | 0, length);
  $copyUnits(units, (cursor + 2) << 2, string, 0, length);
  cursor = end;
}

/** What follows the tag. */
export function takeString() {
  'use shared';
  const length = takeInteger();
  const start = cursor << 2;
  cursor = (cursor + ((length + 3) >>> 2)) | 0;
  return $stringFromUnits(units, start, (start + length) | 0);
}
