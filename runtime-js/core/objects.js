// Making the cells that hold values.

import { MAX_DENSE_LENGTH } from '../builtins/arrays/limits.js';
import { allocate } from './allocator.js';
import {
  CAPACITY, DETAIL, ENTRY, FUNCTION, HEADER, ITEMS, KIND_SHIFT, LAYOUT, PROTO, SLOTS, STORAGE, TABLE,
} from './cells.js';
import { outOfMemoryError } from './errors.js';

/** Inference relies on this bound for the count of an array. */
export const MAX_CAPACITY = MAX_DENSE_LENGTH;

/** @param {u32} start @param {u32} end @param {any} value */
export function fillValues(start, end, value) {
  for (; start < end; start += 8) $storeU64(start, 0, value);
}

/** The caller fills every item before the next allocation. @param {u32} capacity Not 0. @returns {ref} */
export function newStorage(capacity) {
  'use quiet';
  if (capacity > MAX_CAPACITY) throw outOfMemoryError;
  const storage = allocate(ITEMS - HEADER + (capacity << 3));
  $storeU32(storage, CAPACITY, capacity);
  $storeU32(storage, DETAIL, STORAGE << KIND_SHIFT);
  return $ref_at(storage);
}

/**
 * An object with holes in its slots, and a full prefix that the caller fills.
 * @param {u32} layout @param {ref} proto @param {u32} extra Bytes after the slots. @returns {ref}
 */
export function newObject(layout, proto, extra) {
  'use quiet';
  if (!$hasHeaders()) return $ref_at(allocate(SLOTS + extra) + HEADER);
  return initializeObject(allocate(objectSize(layout) + extra), layout, proto);
}

/** @param {u32} layout @returns {u32} With a full prefix. */
export function objectSize(layout) {
  'use inline';
  return SLOTS + ($loadU16($layoutHeaders() + (layout << 2)) << 3);
}

/** @param {u32} start Of what was allocated. @param {u32} layout @param {ref} proto @returns {ref} */
export function initializeObject(start, layout, proto) {
  'use inline';
  const object = start + HEADER;
  $storeU32(object, LAYOUT, layout);
  $storeU32(object, DETAIL, $loadU32($layoutHeaders() + (layout << 2)));
  $storeU32(object, PROTO, proto);
  $storeU32(object, TABLE, 0);
  fillValues(object + SLOTS, object + objectSize(layout), $hole());
  return $ref_at(object);
}

/** @param {any} value @returns {boolean} */
export function isConstructor(value) {
  'use quiet';
  return !$is_number(value) && $unbox_ref(value).$Kind === FUNCTION && ($loadU8($unbox_ref(value), ENTRY) & 1) !== 0;
}
