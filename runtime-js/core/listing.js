// Reading and defining all of an object's properties at once.

import { allocate } from './allocator.js';
import {
  DETAIL, ENTRY_FLAGS, ENTRY_SIZE, ENTRY_SLOT, ENTRY_VALUE, ITEMS, SLOTS, STRING, SYMBOL, TABLE_ENTRIES, TABLE_LIVE,
} from './cells.js';
import { findSlot, keyHash, keysOf, slotCell, slotFlags, slotKey, slotValue } from './keys.js';
import { fillValues, initializeObject, newStorage, objectSize } from './objects.js';
import { ACCESSOR, PLAIN, createTable, define, denseItem, isListed, itemCount, itemsOf } from './properties.js';
import { appendEntry, entriesEnd, entryKey, entryValue, findEntry } from './tables.js';

const ENUMERABLE = 2;

/** @param {ref} object @returns {u32} No less than the number of its properties that are not items. */
function namedCount(object) {
  'use inline';
  return object.$Table === undefined ? $loadU16(object, DETAIL) : $loadU32(object.$Table, TABLE_LIVE);
}

/** @param {u32} layout @param {ref} proto @param {ref} list @param {u32} end Of its items. @returns {ref} */
function finishList(layout, proto, list, end) {
  'use inline';
  fillValues(end, list + ITEMS + (list.$Capacity << 3), $hole());
  const count = (end - list - ITEMS) >>> 3;
  const header = $loadU32($layoutHeaders() + (layout << 2));
  const array = initializeObject(allocate(objectSize(header)), layout, header, proto);
  array.$Storage = list;
  array.$Count = count;
  array.$Length = count;
  return array;
}

/** @param {u32} end @param {any} value @returns {u32} */
function list(end, value) {
  'use inline';
  $storeU64(end, 0, value);
  return end + 8;
}

/** @param {u32} layout @param {ref} proto @param {ref} object @returns {ref} */
export function ownKeys(layout, proto, object) {
  'use quiet';
  const table = object.$Table;
  const dense = itemCount(object);
  const named = namedCount(object);
  const storage = newStorage((dense + named) | 1);
  let end = storage + ITEMS;
  for (let index = 0; index < dense; index++) {
    if (!$is_hole($item(itemsOf(object), index))) end = list(end, $f64_convert_i32_s(index));
  }
  const keys = keysOf(object);
  if (table !== undefined) {
    for (let entry = table + TABLE_ENTRIES, last = entriesEnd(table); entry !== last; entry += ENTRY_SIZE) {
      const key = entryKey(entry);
      if (!$is_hole(key) && $is_hole(denseItem(object, key))) end = list(end, key);
    }
  } else if (keys !== 0) {
    for (let slot = 0; slot < named; slot++) if (isListed(object, keys, slot)) end = list(end, slotKey(keys, slot));
  }
  return finishList(layout, proto, storage, end);
}

/** @param {ref} object @param {u32} entry Not a removed one. @returns {any} */
function valueOfEntry(object, entry) {
  'use inline';
  const value = entryValue(entry);
  return $is_hole(value) ? slotValue(object, $loadU16(entry, ENTRY_SLOT)) : value;
}

/** @param {u32} layout @param {ref} proto @param {ref} object @returns {ref} */
export function ownValues(layout, proto, object) {
  'use quiet';
  const table = object.$Table;
  const named = namedCount(object);
  const storage = newStorage(named | 1);
  let end = storage + ITEMS;
  const keys = keysOf(object);
  if (table !== undefined) {
    for (let entry = table + TABLE_ENTRIES, last = entriesEnd(table); entry !== last; entry += ENTRY_SIZE) {
      if (!$is_hole(entryKey(entry))) end = list(end, valueOfEntry(object, entry));
    }
  } else if (keys !== 0) {
    for (let slot = 0; slot < named; slot++) if (isListed(object, keys, slot)) end = list(end, slotValue(object, slot));
  }
  return finishList(layout, proto, storage, end);
}

/**
 * Whether the object has a property that is enumerable and no symbol's, or else one that is not a name.
 * @param {ref} object @param {boolean} seeksEnumerable @returns {boolean}
 */
function hasSuch(object, seeksEnumerable) {
  'use inline';
  for (let index = 0; index < itemCount(object); index++) {
    if (!$is_hole($item(itemsOf(object), index))) return true;
  }
  const table = object.$Table;
  if (table === undefined) {
    const keys = keysOf(object);
    for (let slot = 0; slot < $loadU16(object, DETAIL); slot++) {
      if (!isListed(object, keys, slot)) continue;
      if (isSuch(slotKey(keys, slot), slotFlags(keys, slot), seeksEnumerable)) return true;
    }
    return false;
  }
  for (let entry = table + TABLE_ENTRIES, end = entriesEnd(table); entry !== end; entry += ENTRY_SIZE) {
    const key = entryKey(entry);
    if (!$is_hole(key) && isSuch(key, $loadU16(entry, ENTRY_FLAGS), seeksEnumerable)) return true;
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
  let next = 0;
  // A bit for each hash among the keys without a slot. Where it shows a key to be new, the table is not searched.
  let seen = 0n;
  for (; from !== end; from++) {
    const key = $item(keys.$Storage, from);
    const value = $item(values.$Storage, from);
    const hash = keyHash(key);
    const slot = findSlot(object, key, hash);
    if (object.$Table === undefined) {
      // For as long as the keys come in the layout's order, they need no table.
      if (slot + 1 > next && slotFlags(layoutKeys, slot) === PLAIN) {
        $storeU64(object + (slot << 3), SLOTS, value);
        next = slot + 1;
        continue;
      }
      createTable(object, next, count - 1);
    }
    if (slot !== -1) {
      if ($is_hole(slotValue(object, slot))) {
        // The layout's own copy of a key is found again faster.
        appendEntry(object.$Table, slotKey(layoutKeys, slot), $hole(), PLAIN, slot);
      }
      $storeU64(object + (slot << 3), SLOTS, value);
      continue;
    }
    const bit = 1n << $i64_extend_i32_u(hash);
    const entry = (seen & bit) === 0n ? 0 : findEntry(object, key, hash);
    seen |= bit;
    if (entry === 0) appendEntry(object.$Table, key, value, PLAIN, slot);
    else $storeU64(entry, ENTRY_VALUE, value);
  }
}

/** @param {ref} target @param {ref} source */
export function defineFrom(target, source) {
  const table = source.$Table;
  if (table !== undefined) {
    for (let entry = table + TABLE_ENTRIES; entry !== entriesEnd(table); entry += ENTRY_SIZE) {
      if (!$is_hole(entryKey(entry))) define(target, entryKey(entry), valueOfEntry(source, entry), PLAIN);
    }
    return;
  }
  const keys = keysOf(source);
  const targetKeys = keysOf(target);
  // A key that has the next of the target's free slots goes straight there.
  const room = targetKeys === 0 || target.$Table !== undefined ? 0 : $loadU16(target, DETAIL);
  let next = room;
  while (next !== 0 && !isListed(target, targetKeys, next - 1)) next--;
  for (let slot = 0, count = $loadU16(source, DETAIL); slot < count; slot++) {
    if (!isListed(source, keys, slot)) continue;
    if (next < room && slotCell(targetKeys, next) === slotCell(keys, slot) && slotFlags(targetKeys, next) === PLAIN) {
      $storeU64(target + (next++ << 3), SLOTS, slotValue(source, slot));
    } else {
      define(target, slotKey(keys, slot), slotValue(source, slot), PLAIN);
      next = room;
    }
  }
}
