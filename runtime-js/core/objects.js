// Making the cells that hold values.

import { allocate } from './allocator.js';
import {
  CAPACITY, DETAIL, ENTRY, FUNCTION, HEADER, ITEMS, KIND_SHIFT, LAYOUT, PROTO, SLOTS, STORAGE, TABLE,
} from './cells.js';
import { outOfMemoryError } from './errors.js';

/** Inference relies on this bound for the count of an array. */
export const MAX_CAPACITY = 1 << 27;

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
  const header = $loadU32($layoutHeaders() + (layout << 2));
  const end = SLOTS + ((header & 0xffff) << 3);
  const object = allocate(end + extra) + HEADER;
  $storeU32(object, LAYOUT, layout);
  $storeU32(object, DETAIL, header);
  $storeU32(object, PROTO, proto);
  $storeU32(object, TABLE, 0);
  fillValues(object + SLOTS, object + end, $hole());
  return $ref_at(object);
}

/** @param {any} value @returns {boolean} */
export function isConstructor(value) {
  'use quiet';
  return !$is_number(value) && $unbox_ref(value).$Kind === FUNCTION && ($loadU8($unbox_ref(value), ENTRY) & 1) !== 0;
}
