// Ordinary objects with small whole numbers for keys, such as the digits of a big number or a memo. Their table holds a
// storage, and the plain elements below its capacity are its items. Only a module whose code looks there makes one.

import { moveValues } from './arrays.js';
import {
  ENTRY_FLAGS, ENTRY_SIZE, HAS_NUMBER_KEY, ITEMS, TABLE_ENTRIES, TABLE_INDEXED, TABLE_LIVE, TABLE_TRAITS,
} from './cells.js';
import { toIndex } from './keys.js';
import { MAX_CAPACITY, fillValues, newStorage } from './objects.js';
import { PLAIN, makeRoom } from './properties.js';
import { entriesEnd, entryKey, entryValue, removeEntry } from './tables.js';

/** How far past twice the capacity an element may lie and still be an item. */
const MAX_GAP = 256;
/** Farther ones are too, once there is an entry for every so many indices. */
const MAX_SPARSITY_SHIFT = 3;

/** Undefined, whose capacity reads as 0, stands for no items. @param {ref} object @returns {ref} */
export function indexedItems(object) {
  'use inline';
  return $ref_at($loadU32(object.$Table, TABLE_INDEXED));
}

/**
 * Extends the items over the index, unless that would waste memory.
 * @param {ref} object @param {u32} index @returns {boolean}
 */
export function makeIndexed(object, index) {
  const kept = indexedItems(object).$Capacity;
  if (index < kept) return true;
  if (object.$Table === undefined) makeRoom(object);
  const table = object.$Table;
  if (index >= MAX_CAPACITY >>> 1 || index > 2 * kept + MAX_GAP + ($loadU32(table, TABLE_LIVE) << MAX_SPARSITY_SHIFT)) {
    return false;
  }
  const capacity = index + (index >>> 1) + 16;
  const items = newStorage(capacity);
  moveValues(items + ITEMS, indexedItems(object) + ITEMS, kept);
  fillValues(items + ITEMS + (kept << 3), items + ITEMS + (capacity << 3), $hole());
  for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
    const at = toIndex(entryKey(entry));
    if (at >= capacity || $loadU32(entry, ENTRY_FLAGS) !== PLAIN) continue;
    $setItem(items, at, entryValue(entry));
    removeEntry(table, entry);
  }
  $storeU64(table, TABLE_INDEXED, items);
  $storeU16(table, TABLE_TRAITS, $loadU16(table, TABLE_TRAITS) | HAS_NUMBER_KEY);
  return true;
}
