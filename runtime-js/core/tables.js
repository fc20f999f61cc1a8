// Property tables: entries in order of insertion, found by open addressing.
//
// - Entries are hashed at the next lookup, so static tables ship without hashes, and a lookup never allocates.
// - A removed entry keeps its place and its bucket, with the hole for a key, until the table is rebuilt.

import {
  ENTRY_FLAGS, ENTRY_HASH, ENTRY_KEY, ENTRY_SIZE, ENTRY_SLOT, ENTRY_VALUE, HAS_NUMBER_KEY, ITEMS, TABLE_ENTRIES,
  TABLE_HASHED, TABLE_INDEXED, TABLE_LIVE, TABLE_ROOM, TABLE_TRAITS, TABLE_USED,
} from './cells.js';
import { keyHash, sameKey } from './keys.js';
import { fillValues, newStorage } from './objects.js';

/** @param {u32} entry @returns {any} */
export function entryKey(entry) {
  'use inline';
  return $any_from_bits($loadU64(entry, ENTRY_KEY));
}

/** @param {u32} entry @returns {any} */
export function entryValue(entry) {
  'use inline';
  return $any_from_bits($loadU64(entry, ENTRY_VALUE));
}

/** @param {ref} table @returns {u32} */
export function entriesEnd(table) {
  'use inline';
  return table + TABLE_ENTRIES + $loadU32(table, TABLE_USED) * ENTRY_SIZE;
}

/** @param {u32} count @returns {ref} An empty table with room for more than `count` entries. */
export function newTable(count) {
  const room = (-1 >>> $i32_clz(count | 3)) + 1;
  const capacity = (TABLE_ENTRIES - ITEMS + room * (ENTRY_SIZE + 8)) >>> 3;
  const table = newStorage(capacity);
  fillValues(table + ITEMS, table + ITEMS + (capacity << 3), 0);
  $storeU32(table, TABLE_ROOM, room);
  return table;
}

/** @param {ref} object @param {any} key @param {u32} hash @returns {u32} The entry's address, or 0. */
export function findEntry(object, key, hash) {
  'use quiet';
  const table = object.$Table;
  if (table === undefined) return 0;
  const room = $loadU32(table, TABLE_ROOM);
  const buckets = table + TABLE_ENTRIES + room * ENTRY_SIZE;
  const mask = (room << 1) - 1;
  if ($loadU32(table, TABLE_HASHED) !== $loadU32(table, TABLE_USED)) hashEntries(table, buckets, mask);
  for (let probe = hash; ; probe++) {
    const number = $loadU32(buckets + ((probe & mask) << 2));
    if (number === 0) return 0;
    const entry = table + (TABLE_ENTRIES - ENTRY_SIZE) + number * ENTRY_SIZE;
    if ($loadU32(entry, ENTRY_HASH) !== hash) continue;
    if ($loadU64(entry, ENTRY_KEY) === $any_bits(key) || sameKey(entryKey(entry), key)) return entry;
  }
}

/** @param {ref} table @param {u32} buckets @param {u32} mask */
function hashEntries(table, buckets, mask) {
  let index = $loadU32(table, TABLE_HASHED);
  while (index !== $loadU32(table, TABLE_USED)) {
    const entry = table + TABLE_ENTRIES + index * ENTRY_SIZE;
    let probe = keyHash(entryKey(entry));
    $storeU32(entry, ENTRY_HASH, probe);
    while ($loadU32(buckets + ((probe & mask) << 2)) !== 0) probe++;
    $storeU32(buckets + ((probe & mask) << 2), 0, ++index);
  }
  $storeU32(table, TABLE_HASHED, index);
}

/**
 * The table has room, and lacks the key.
 * @param {ref} table @param {any} key @param {any} value @param {u32} flags @param {i32} slot
 */
export function appendEntry(table, key, value, flags, slot) {
  const entry = entriesEnd(table);
  $storeU64(entry, ENTRY_KEY, key);
  $storeU64(entry, ENTRY_VALUE, value);
  $storeU16(entry, ENTRY_FLAGS, flags);
  $storeU16(entry, ENTRY_SLOT, slot);
  if ($is_number(key)) $storeU16(table, TABLE_TRAITS, $loadU16(table, TABLE_TRAITS) | HAS_NUMBER_KEY);
  $storeU32(table, TABLE_USED, $loadU32(table, TABLE_USED) + 1);
  $storeU32(table, TABLE_LIVE, $loadU32(table, TABLE_LIVE) + 1);
}

/** @param {ref} table @returns {ref} The table, or a copy of it, with room for one more entry. */
export function withRoom(table) {
  if ($loadU32(table, TABLE_USED) !== $loadU32(table, TABLE_ROOM)) return table;
  const live = $loadU32(table, TABLE_LIVE);
  const copy = newTable(live + (live >>> 1));
  $storeU16(copy, TABLE_TRAITS, $loadU16(table, TABLE_TRAITS));
  if ($hasIndexed()) $storeU64(copy, TABLE_INDEXED, $loadU64(table, TABLE_INDEXED));
  for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
    if ($is_hole(entryKey(entry))) continue;
    appendEntry(copy, entryKey(entry), entryValue(entry), $loadU16(entry, ENTRY_FLAGS), $loadU16(entry, ENTRY_SLOT));
  }
  return copy;
}

/** @param {ref} table @param {u32} entry */
export function removeEntry(table, entry) {
  $storeU64(entry, ENTRY_KEY, $hole());
  $storeU64(entry, ENTRY_VALUE, $hole());
  $storeU32(table, TABLE_LIVE, $loadU32(table, TABLE_LIVE) - 1);
}
