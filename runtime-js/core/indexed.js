// Ordinary objects with small whole numbers for keys, such as the digits of a big number or a memo. Their table holds a
// storage, and the plain elements below its capacity are its items. Only a module whose code looks there makes one.

import { moveValues } from './arrays.js';
import {
  ENTRY_FLAGS, ENTRY_SIZE, HAS_NUMBER_KEY, IS_SCATTERED, ITEMS, TABLE_ENTRIES, TABLE_INDEXED, TABLE_LIVE, TABLE_TRAITS,
} from './cells.js';
import { toIndex } from './keys.js';
import { MAX_CAPACITY, fillValues, newStorage } from './objects.js';
import { PLAIN, makeRoom } from './properties.js';
import { entriesEnd, entryKey, entryValue, removeEntry } from './tables.js';

/** An element below this is always an item. */
const NEAR = 256;
/** A farther one is if the object has a property for every so many indices. */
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
  if (index >= NEAR && !isCrowded(table, indexedItems(object), index)) return false;
  const capacity = index + (index >>> 1) + 16;
  const items = newStorage(capacity);
  moveValues(items + ITEMS, indexedItems(object) + ITEMS, kept);
  fillValues(items + ITEMS + (kept << 3), items + ITEMS + (capacity << 3), $hole());
  for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
    const at = toIndex(entryKey(entry));
    if (at >= capacity || $loadU16(entry, ENTRY_FLAGS) !== PLAIN) continue;
    $setItem(items, at, entryValue(entry));
    removeEntry(table, entry);
  }
  $storeU64(table, TABLE_INDEXED, items);
  $storeU16(table, TABLE_TRAITS, ($loadU16(table, TABLE_TRAITS) | IS_SCATTERED | HAS_NUMBER_KEY) ^ IS_SCATTERED);
  return true;
}

/**
 * Whether items up to the index would be full enough. Counting them in vain is remembered, so it does not recur.
 * @param {ref} table @param {ref} items @param {u32} index @returns {boolean}
 */
function isCrowded(table, items, index) {
  const needed = index >>> MAX_SPARSITY_SHIFT;
  let count = $loadU32(table, TABLE_LIVE);
  if (index >= MAX_CAPACITY >>> 1 || needed > count + items.$Capacity) return false;
  if (($loadU16(table, TABLE_TRAITS) & IS_SCATTERED) !== 0) return needed <= count;
  for (let at = 0; at < items.$Capacity && count < needed; at++) if (!$is_hole($item(items, at))) count++;
  if (count < needed) $storeU16(table, TABLE_TRAITS, $loadU16(table, TABLE_TRAITS) | IS_SCATTERED);
  return count >= needed;
}
