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
  // A load in any function that this calls would make the back end keep all headers.
  const header = $hasHeaders() ? $loadU32($layoutHeaders() + (layout << 2)) : 0;
  return initializeObject(allocate(objectSize(header) + extra), layout, header, proto);
}

/** @param {u32} header Its upper word. @returns {u32} With a full prefix. */
export function objectSize(header) {
  'use inline';
  return SLOTS + ((header & 0xffff) << 3);
}

/** @param {u32} start What was allocated. @param {u32} layout @param {u32} header @param {ref} proto @returns {ref} */
export function initializeObject(start, layout, header, proto) {
  'use inline';
  const object = start + HEADER;
  if (!$hasHeaders()) return $ref_at(object);
  $storeU32(object, LAYOUT, layout);
  $storeU32(object, DETAIL, header);
  $storeU32(object, PROTO, proto);
  $storeU32(object, TABLE, 0);
  fillValues(object + SLOTS, object + objectSize(header), $hole());
  return $ref_at(object);
}

/** @param {any} value @returns {boolean} */
export function isConstructor(value) {
  'use quiet';
  return !$is_number(value) && $unbox_ref(value).$Kind === FUNCTION && ($loadU8($unbox_ref(value), ENTRY) & 1) !== 0;
}
