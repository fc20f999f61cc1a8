// The default order of typed arrays: -0 before 0, and NaN last. Long ones are sorted by their bytes, in linear time.

import {
  BIGINT64_ARRAY,
  FLOAT16_ARRAY,
  FLOAT32_ARRAY,
  INT16_ARRAY,
  INT32_ARRAY,
  INT8_ARRAY,
  UINT16_ARRAY,
  UINT8_ARRAY,
} from '../kinds.js';
import { getElement } from './exotic.js';
import { createScratch, elementSize } from './scratch.js';

/**
 * Copies the bits of an element.
 * @param {number} size
 * @param {View} target
 * @param {number} to
 * @param {View} source
 * @param {number} from
 */
function moveElement(size, target, to, source, from) {
  'use inline';
  if (size === 1) $write(target, to, UINT8_ARRAY, $read(source, from, UINT8_ARRAY));
  else if (size === 2) $write(target, to << 1, UINT16_ARRAY, $read(source, from << 1, UINT16_ARRAY));
  else $write(target, $imul(to, size), INT32_ARRAY, $read(source, $imul(from, size), INT32_ARRAY));
  if (size === 8) $write(target, (to << 3) | 4, INT32_ARRAY, $read(source, (from << 3) | 4, INT32_ARRAY));
}

/**
 * @param {View} view
 * @param {number} count How many, from the start.
 */
export function reverseElements(view, count) {
  for (let lower = 0, upper = (count - 1) | 0; lower < upper; lower++, upper--) {
    if ($kind(view) < FLOAT16_ARRAY) {
      const element = $element(view, lower);
      $setElement(view, lower, $element(view, upper));
      $setElement(view, upper, element);
      continue;
    }
    const size = elementSize($kind(view));
    for (let offset = 0; offset < size; offset += 2) {
      const bits = $read(view, lower * size + offset, UINT16_ARRAY);
      $write(view, lower * size + offset, UINT16_ARRAY, $read(view, upper * size + offset, UINT16_ARRAY));
      $write(view, upper * size + offset, UINT16_ARRAY, bits);
    }
  }
}

/**
 * @param {View} view Of a kind that `$element` takes.
 * @param {number} length
 */
function insertionSort(view, length) {
  'use inline';
  for (let end = 1; end < length; end++) {
    const x = $element(view, end);
    let place = end;
    for (; place > 0; place--) {
      const y = $element(view, place - 1);
      if (x > y || x !== x || (x === y && (x !== 0 || $highWord(x) >= $highWord(y)))) break;
      $setElement(view, place, y);
    }
    $setElement(view, place, x);
  }
}

/**
 * A stable sort by one byte, into the target. Returns false, and moves nothing, if that byte is the same throughout.
 * @param {number} size
 * @param {View} target
 * @param {View} source
 * @param {number} length
 * @param {number} offset
 * @param {number} lowest The byte that comes first.
 * @param {View} places
 */
function distribute(size, target, source, length, offset, lowest, places) {
  'use inline';
  $fillBytes($viewBuffer(places), 0, 1024, 0);
  for (let index = 0; index < length; index++) {
    const byte = $read(source, ($imul(index, size) + offset) | 0, UINT8_ARRAY);
    $setElement(places, byte, ($element(places, byte) + 1) | 0);
  }
  if ($element(places, $read(source, offset, UINT8_ARRAY)) === length) return false;
  for (let rank = 0, place = 0; rank < 256; rank++) {
    const count = $element(places, rank ^ lowest);
    $setElement(places, rank ^ lowest, place);
    place = (place + count) | 0;
  }
  for (let index = 0; index < length; index++) {
    const byte = $read(source, ($imul(index, size) + offset) | 0, UINT8_ARRAY);
    const place = $element(places, byte);
    $setElement(places, byte, (place + 1) | 0);
    moveElement(size, target, place, source, index);
  }
  return true;
}

/**
 * @param {View} view
 * @param {number} length
 */
export function sortNumerically(view, length) {
  const kind = $kind(view);
  const size = elementSize(kind);
  if (length < 2) return;
  if ($kind(view) < FLOAT16_ARRAY && length <= 16 + 8 * size) {
    insertionSort(view, length);
    return;
  }
  const isFloat = kind >= FLOAT32_ARRAY && kind <= FLOAT16_ARRAY;
  const isSigned =
    isFloat || kind === INT8_ARRAY || kind === INT16_ARRAY || kind === INT32_ARRAY || kind === BIGINT64_ARRAY;
  const bytes = length * size;
  // Without its sign, a NaN has larger bits than any number.
  for (let index = 0; isFloat && index < length; index++) {
    const x = getElement(view, index);
    if (x !== x) $write(view, (index + 1) * size - 1, UINT8_ARRAY, 0x7f);
  }
  const places = createScratch(INT32_ARRAY, 256);
  let source = $createView(UINT8_ARRAY, null, $viewBuffer(view), $viewOffset(view), bytes);
  let target = createScratch(UINT8_ARRAY, bytes);
  for (let offset = 0; offset < size; offset++) {
    if (!distribute(size, target, source, length, offset, isSigned && offset === size - 1 ? 0x80 : 0, places)) continue;
    const sorted = target;
    target = source;
    source = sorted;
  }
  $copyBytes($viewBuffer(view), $viewOffset(view), $viewBuffer(source), $viewOffset(source), bytes);
  if (!isFloat) return;
  // Negative numbers are now in order of their magnitudes.
  let negatives = 0;
  while (negatives < length && $read(view, (negatives + 1) * size - 1, INT8_ARRAY) < 0) negatives++;
  reverseElements(view, negatives);
}
