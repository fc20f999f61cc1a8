// Reading and defining all of an object's properties at once.

import { adoptStorage } from './arrays.js';
import {
  ARRAY, DETAIL, ENTRY_FLAGS, ENTRY_SIZE, ENTRY_VALUE, ITEMS, SLOTS, STRING, SYMBOL, TABLE_ENTRIES, TABLE_LIVE,
} from './cells.js';
import { findSlot, keyHash, keysOf, slotCell, slotFlags, slotKey, slotValue } from './keys.js';
import { fillValues, newStorage } from './objects.js';
import { ACCESSOR, PLAIN, define, denseItem, fillSlot, isListed } from './properties.js';
import { claimEntry, entriesEnd, entryKey, entryValue, newTable } from './tables.js';

const ENUMERABLE = 2;

/** @param {ref} object @returns {u32} No less than the number of its properties that are not items. */
function namedCount(object) {
  'use inline';
  return object.$Table === undefined ? $loadU16(object, DETAIL) : $loadU32(object.$Table, TABLE_LIVE);
}

/** @param {u32} layout @param {ref} proto @param {ref} list @param {u32} count @returns {ref} */
function finishList(layout, proto, list, count) {
  'use inline';
  fillValues(list + ITEMS + (count << 3), list + ITEMS + (list.$Capacity << 3), $hole());
  return adoptStorage(layout, proto, list, count);
}

/** @param {u32} layout @param {ref} proto @param {ref} object @returns {ref} */
export function ownKeys(layout, proto, object) {
  'use quiet';
  const table = object.$Table;
  const dense = object.$Kind === ARRAY ? object.$Count : 0;
  const named = namedCount(object);
  const list = newStorage((dense + named) | 1);
  let count = 0;
  for (let index = 0; index < dense; index++) {
    if (!$is_hole($item(object.$Storage, index))) $setItem(list, count++, $f64_convert_i32_s(index));
  }
  if (table === undefined) {
    const keys = keysOf(object);
    for (let slot = 0; slot < named; slot++) {
      if (isListed(object, keys, slot)) $setItem(list, count++, slotKey(keys, slot));
    }
  } else {
    for (let entry = table + TABLE_ENTRIES, end = entriesEnd(table); entry !== end; entry += ENTRY_SIZE) {
      const key = entryKey(entry);
      if (!$is_hole(key) && $is_hole(denseItem(object, key))) $setItem(list, count++, key);
    }
  }
  return finishList(layout, proto, list, count);
}

/** @param {u32} layout @param {ref} proto @param {ref} object @returns {ref} */
export function ownValues(layout, proto, object) {
  'use quiet';
  const table = object.$Table;
  const named = namedCount(object);
  const list = newStorage(named | 1);
  let count = 0;
  if (table === undefined) {
    const keys = keysOf(object);
    for (let slot = 0; slot < named; slot++) {
      if (isListed(object, keys, slot)) $setItem(list, count++, slotValue(object, slot));
    }
  } else {
    for (let entry = table + TABLE_ENTRIES, end = entriesEnd(table); entry !== end; entry += ENTRY_SIZE) {
      const key = entryKey(entry);
      if ($is_hole(key)) continue;
      const value = entryValue(entry);
      $setItem(list, count++, $is_hole(value) ? slotValue(object, findSlot(object, key, keyHash(key))) : value);
    }
  }
  return finishList(layout, proto, list, count);
}

/**
 * Whether the object has a property that is enumerable and no symbol's, or else one that is not a name.
 * @param {ref} object @param {boolean} seeksEnumerable @returns {boolean}
 */
function hasSuch(object, seeksEnumerable) {
  'use inline';
  for (let index = 0; object.$Kind === ARRAY && index < object.$Count; index++) {
    if (!$is_hole($item(object.$Storage, index))) return true;
  }
  const table = object.$Table;
  if (table === undefined) {
    const keys = keysOf(object);
    for (let slot = 0; slot < $loadU16(object, DETAIL); slot++) {
      if (isListed(object, keys, slot) && isSuch(slotKey(keys, slot), slotFlags(keys, slot), seeksEnumerable)) return true;
    }
    return false;
  }
  for (let entry = table + TABLE_ENTRIES, end = entriesEnd(table); entry !== end; entry += ENTRY_SIZE) {
    if (!$is_hole(entryKey(entry)) && isSuch(entryKey(entry), $loadU32(entry, ENTRY_FLAGS), seeksEnumerable)) return true;
  }
  return false;
}

/** @param {any} key @param {u32} flags @param {boolean} seeksEnumerable @returns {boolean} */
function isSuch(key, flags, seeksEnumerable) {
  'use inline';
  if (seeksEnumerable) return (flags & ENUMERABLE) !== 0 && ($is_number(key) || $unbox_ref(key).$Kind !== SYMBOL);
  return (flags & (ENUMERABLE + ACCESSOR)) !== ENUMERABLE || $is_number(key) || $unbox_ref(key).$Kind !== STRING;
}

/** @param {ref} object @returns {boolean} */
export function hasOnlyNames(object) {
  'use quiet';
  return !hasSuch(object, false);
}

/** @param {ref} object @returns {boolean} */
export function hasEnumerable(object) {
  'use quiet';
  return hasSuch(object, true);
}

/** @param {ref} object @param {ref} keys @param {ref} values @param {u32} from @param {u32} count */
export function defineAll(object, keys, values, from, count) {
  const end = from + count;
  const layoutKeys = keysOf(object);
  const slots = layoutKeys === 0 ? 0 : $loadU16(object, DETAIL);
  let isEmpty = object.$Table === undefined;
  for (let slot = 0; slot < slots; slot++) if (isListed(object, layoutKeys, slot)) isEmpty = false;
  if (!isEmpty) {
    for (; from !== end; from++) define(object, $item(keys.$Storage, from), $item(values.$Storage, from), PLAIN);
    return;
  }
  // For as long as the keys come in the layout's order, they need no table.
  let index = from;
  for (let next = 0; index !== end && next < slots; index++) {
    const key = $item(keys.$Storage, index);
    const isNext = !$is_number(key) && slotCell(layoutKeys, next) === $unbox_ref(key);
    const slot = isNext ? next : findSlot(object, key, keyHash(key));
    if (slot + 1 <= next || slotFlags(layoutKeys, slot) !== PLAIN) break;
    $storeU64(object + (slot << 3), SLOTS, $item(values.$Storage, index));
    next = slot + 1;
  }
  if (index === end) return;
  const table = newTable(count - 1);
  for (; from !== end; from++) {
    const key = $item(keys.$Storage, from);
    const hash = keyHash(key);
    const slot = findSlot(object, key, hash);
    // The layout's own copy of a key is found again faster.
    const entry = claimEntry(table, slot === -1 ? key : slotKey(layoutKeys, slot), hash);
    $storeU64(entry, ENTRY_VALUE, fillSlot(object, slot, $item(values.$Storage, from), PLAIN));
    $storeU32(entry, ENTRY_FLAGS, PLAIN);
  }
  object.$Table = table;
}
