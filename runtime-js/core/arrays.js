// Arrays. Plain elements below the count are items of the storage; all others are in the property table.
// Items from the count up are valid values, because the collector traces the whole storage.

import {
  CAPACITY, DETAIL, ENTRY_FLAGS, ENTRY_SIZE, ITEMS, KIND_SHIFT, STORAGE, TABLE_ENTRIES, TABLE_LIVE,
} from './cells.js';
import { toIndex } from './keys.js';
import { MAX_CAPACITY, fillValues, newObject, newStorage } from './objects.js';
import { PLAIN, put } from './properties.js';
import { entriesEnd, entryKey, entryValue, removeEntry } from './tables.js';

const MAX_STRETCHED_DENSE = 1 << 25;
/** How far past twice its count an element may lie and still be dense. */
const MAX_GAP = 1024;
/** A sparse array turns dense once it has an element for every so many indices. */
const MAX_SPARSITY_SHIFT = 4;
/** Up to this many items, a loop is faster than the engine's `memory.copy`. */
const SHORT_COPY = 16;

/** @param {u32} layout @param {ref} proto @param {ref} storage @param {u32} count @returns {ref} */
export function adoptStorage(layout, proto, storage, count) {
  'use quiet';
  const array = newObject(layout, proto, 0);
  array.$Storage = storage;
  array.$Count = count;
  array.$Length = count;
  return array;
}

/** @param {u32} count @returns {ref} */
function holes(count) {
  if (count === 0) return $ref_at($emptyStorage());
  const storage = newStorage(count);
  fillValues(storage + ITEMS, storage + ITEMS + (count << 3), $hole());
  return storage;
}

/** @param {u32} layout @param {ref} proto @param {u32} length @returns {ref} */
export function createArray(layout, proto, length) {
  'use quiet';
  const count = length > MAX_CAPACITY ? 0 : length;
  const array = adoptStorage(layout, proto, holes(count), count);
  array.$Length = length;
  return array;
}

/**
 * The arguments of an indirect call from `skip` on.
 * @param {u32} layout @param {ref} proto @param {u32} skip @param {u32} count
 * @param {any} a0 @param {any} a1 @param {any} a2 @param {any} a3 @param {ref} all @returns {ref}
 */
export function collectArguments(layout, proto, skip, count, a0, a1, a2, a3, all) {
  'use quiet';
  const length = count > skip ? count - skip : 0;
  const storage = length === 0 ? $ref_at($emptyStorage()) : newStorage(length);
  for (let index = skip; index < count; index++) {
    const value = index > 3 ? $item(all.$Storage, index) : index === 0 ? a0 : index === 1 ? a1 : index === 2 ? a2 : a3;
    $setItem(storage, index - skip, value);
  }
  return adoptStorage(layout, proto, storage, length);
}

/** @param {u32} to @param {u32} from @param {u32} count */
export function moveValues(to, from, count) {
  const bytes = count << 3;
  if (count > SHORT_COPY) {
    $memoryCopy(to, from, bytes);
  } else if (to < from) {
    for (let at = 0; at !== bytes; at += 8) $storeU64(to + at, 0, $loadU64(from + at));
  } else {
    for (let at = bytes - 8; at !== -8; at -= 8) $storeU64(to + at, 0, $loadU64(from + at));
  }
}

/** @param {ref} target @param {u32} to @param {ref} source @param {u32} from @param {u32} count */
export function copyItems(target, to, source, from, count) {
  const dropsFront = target === source && to === 0 && from + count === source.$Count;
  if (dropsFront && from !== 0 && from < count >>> 5 && count < MAX_CAPACITY >>> 1) {
    advanceStorage(target, from, count);
    return;
  }
  moveValues(target.$Storage + ITEMS + (to << 3), source.$Storage + ITEMS + (from << 3), count);
}

/**
 * Moves all but the first items to the front in time proportional to those, by starting a storage inside the old one.
 * @param {ref} array @param {u32} dropped @param {u32} kept
 */
function advanceStorage(array, dropped, kept) {
  if (array.$Count + dropped > array.$Storage.$Capacity) growStorage(array, array.$Count + dropped);
  const old = array.$Storage;
  const storage = old + (dropped << 3);
  moveValues(storage + ITEMS + (kept << 3), old + ITEMS + (kept << 3), dropped);
  $storeU32(storage, CAPACITY, old.$Capacity - dropped);
  $storeU32(storage, DETAIL, STORAGE << KIND_SHIFT);
  array.$Storage = $ref_at(storage);
}

/** Replaces the storage by one with room for `needed` items or more. @param {ref} array @param {u32} needed */
export function growStorage(array, needed) {
  'use cold';
  const count = array.$Count;
  const roomy = count + (count < MAX_STRETCHED_DENSE ? count : count >>> 2) + 7;
  let capacity = roomy > MAX_CAPACITY && count < MAX_CAPACITY ? MAX_CAPACITY : roomy;
  if (needed > capacity) capacity = needed;
  const storage = newStorage(capacity);
  moveValues(storage + ITEMS, array.$Storage + ITEMS, count);
  fillValues(storage + ITEMS + (count << 3), storage + ITEMS + (capacity << 3), $hole());
  array.$Storage = storage;
}

/** Raises the count, and the length if need be. @param {ref} array @param {u32} count */
function stretch(array, count) {
  if (count > array.$Storage.$Capacity) growStorage(array, count);
  fillValues(array.$Storage + ITEMS + (array.$Count << 3), array.$Storage + ITEMS + (count << 3), $hole());
  array.$Count = count;
  if (count > array.$Length) array.$Length = count;
}

/**
 * Extends the dense part over the index, unless that would waste memory.
 * @param {ref} array @param {u32} index @returns {boolean}
 */
export function makeDense(array, index) {
  const count = array.$Count;
  if (index < count) return true;
  const length = array.$Length;
  const table = array.$Table;
  const isNear = index - count <= count + MAX_GAP && index < MAX_CAPACITY;
  if (table === undefined || count === length) {
    if (isNear) stretch(array, index + 1);
    return isNear;
  }
  // Sparse elements move in all at once, so that filling an array in any order takes linear time.
  const end = index < length ? length : index + 1;
  if (end > MAX_CAPACITY || end >>> MAX_SPARSITY_SHIFT > count + $loadU32(table, TABLE_LIVE) + MAX_GAP) return false;
  stretch(array, end);
  for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
    const at = toIndex(entryKey(entry));
    if (at === -1 || $loadU16(entry, ENTRY_FLAGS) !== PLAIN) continue;
    if ($is_hole($item(array.$Storage, at))) $setItem(array.$Storage, at, entryValue(entry));
    removeEntry(table, entry);
  }
  return true;
}

/** @param {ref} array @param {any} value */
export function append(array, value) {
  const count = array.$Count;
  if (count !== array.$Length) {
    appendSparse(array, value);
    return;
  }
  if (count === array.$Storage.$Capacity) growStorage(array, 0);
  $setItem(array.$Storage, count, value);
  array.$Count = count + 1;
  array.$Length = count + 1;
}

/** @param {ref} array @param {ref} source @param {u32} from */
export function appendItems(array, source, from) {
  const count = array.$Count;
  const total = count + source.$Count - from;
  const old = array.$Storage;
  const capacity = total > old.$Capacity ? total + count : old.$Capacity;
  const storage = total > old.$Capacity ? newStorage(capacity < MAX_CAPACITY ? capacity : total) : old;
  const end = storage + ITEMS + (total << 3);
  if (storage !== old) {
    moveValues(storage + ITEMS, old + ITEMS, count);
    fillValues(end, storage + ITEMS + (storage.$Capacity << 3), $hole());
  }
  let item = source.$Storage + ITEMS + (from << 3);
  for (let to = storage + ITEMS + (count << 3); to !== end; to += 8, item += 8) {
    $storeU64(to, 0, $fill_hole($any_from_bits($loadU64(item))));
  }
  array.$Storage = storage;
  array.$Count = total;
  array.$Length = total;
}

/** @param {ref} array @param {any} value */
export function appendSparse(array, value) {
  'use cold';
  put(array, $f64_convert_i32_u(array.$Length), value);
}

/**
 * Takes the place of `appendSparse` in a module where nothing could read the element.
 * @param {ref} array @param {any} _value
 */
export function appendUnread(array, _value) {
  'use cold';
  array.$Length++;
}

/** @param {ref} array @param {u32} length */
export function setArrayLength(array, length) {
  const count = array.$Count;
  if (length > array.$Length) {
    if (count === array.$Length && length <= MAX_STRETCHED_DENSE) stretch(array, length);
  } else {
    if (array.$Table !== undefined) dropSparse(array.$Table, length);
    if (length < count) {
      fillValues(array.$Storage + ITEMS + (length << 3), array.$Storage + ITEMS + (count << 3), $hole());
      array.$Count = length;
    }
  }
  array.$Length = length;
}

/** @param {ref} table @param {u32} length */
function dropSparse(table, length) {
  'use cold';
  for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
    const index = toIndex(entryKey(entry));
    if (index !== -1 && index >= length) removeEntry(table, entry);
  }
}
