// An object's own properties. A property is in the first of these that does not hold the hole: a dense item,
// the slot that the layout has for its key, its entry in the table.
//
// - Without a table, the slots have the layout's order and flags. With one, the entries give both, and the entry of a
//   value in a slot holds the hole. Compiled code may fill a slot without an entry if nothing lists the object's keys.
// - An accessor is an entry whose value is a storage of its getter and setter.

import { makeDense } from './arrays.js';
import { ARRAY, DETAIL, ENTRY_FLAGS, ENTRY_VALUE, OBJECT, SLOTS } from './cells.js';
import { indexedItems, makeIndexed } from './indexed.js';
import { findSlot, keyHash, keysOf, slotCell, slotFlags, slotKey, slotValue, toIndex } from './keys.js';
import { newStorage } from './objects.js';
import { appendEntry, entryValue, findEntry, newTable, removeEntry, withRoom } from './tables.js';

export const PLAIN = 7;
export const ACCESSOR = 8;

/** @param {ref} object @returns {u32} How many dense items it has, holes included. */
export function itemCount(object) {
  'use inline';
  if (object.$Kind === ARRAY) return object.$Count;
  return $hasIndexed() && object.$Kind === OBJECT ? indexedItems(object).$Capacity : 0;
}

/** @param {ref} object It has some. @returns {ref} */
export function itemsOf(object) {
  'use inline';
  return $hasIndexed() && object.$Kind !== ARRAY ? indexedItems(object) : object.$Storage;
}

/** @param {ref} object @param {any} key @returns {any} The hole unless the key is that of a dense element. */
export function denseItem(object, key) {
  'use inline';
  if (object.$Kind !== ARRAY && !($hasIndexed() && $is_number(key))) return $hole();
  const index = toIndex(key);
  return index < itemCount(object) ? $item(itemsOf(object), index) : $hole();
}

/** @param {ref} object @param {any} key @returns {boolean} Whether only an item could have the key. */
function isItemKey(object, key) {
  'use inline';
  return object.$Kind === ARRAY && $is_number(key) && object.$Table === undefined;
}

/** @param {ref} object @param {any} key @param {u32} hash @returns {any} The hole if there is no such property. */
export function ownOrHole(object, key, hash) {
  'use quiet';
  const item = denseItem(object, key);
  if (!$is_hole(item)) return item;
  const slot = findSlot(object, key, hash);
  if (slot !== -1 && !$is_hole(slotValue(object, slot))) return slotValue(object, slot);
  const entry = findEntry(object, key, hash);
  return entry === 0 ? $hole() : entryValue(entry);
}

/** @param {ref} object @param {any} key @returns {any} */
export function ownValue(object, key) {
  'use quiet';
  return $fill_hole(ownOrHole(object, key, keyHash(key)));
}

/** @param {ref} object @param {any} key @returns {any} */
export function ownGetter(object, key) {
  'use quiet';
  return $item($unbox_ref(ownValue(object, key)), 0);
}

/** @param {ref} object @param {any} key @returns {any} */
export function ownSetter(object, key) {
  'use quiet';
  return $item($unbox_ref(ownValue(object, key)), 1);
}

/** @param {ref} object @param {any} key @returns {i32} */
export function ownFlags(object, key) {
  'use quiet';
  if (!$is_hole(denseItem(object, key))) return PLAIN;
  if (isItemKey(object, key)) return -1;
  const hash = keyHash(key);
  const entry = findEntry(object, key, hash);
  if (entry !== 0) return $loadU16(entry, ENTRY_FLAGS);
  const slot = findSlot(object, key, hash);
  return slot === -1 || $is_hole(slotValue(object, slot)) ? -1 : slotFlags(keysOf(object), slot);
}

/** @param {ref} array @param {u32} index @param {any} value @returns {boolean} Whether it was next, and had room. */
function putLast(array, index, value) {
  'use inline';
  if (index !== array.$Count || index === array.$Storage.$Capacity) return false;
  $setItem(array.$Storage, index, value);
  array.$Count = index + 1;
  if (index === array.$Length) array.$Length = index + 1;
  return true;
}

/** @param {ref} object @param {any} key @param {any} value */
export function put(object, key, value) {
  if (!$is_hole(denseItem(object, key))) {
    $setItem(itemsOf(object), toIndex(key), value);
    return;
  }
  if (isItemKey(object, key) && putLast(object, toIndex(key), value)) return;
  const hash = keyHash(key);
  const slot = findSlot(object, key, hash);
  if (slot !== -1 && !$is_hole(slotValue(object, slot))) {
    $storeU64(object + (slot << 3), SLOTS, value);
    return;
  }
  // A data property whose key has a slot is in that slot.
  const entry = slot === -1 ? findEntry(object, key, hash) : 0;
  if (entry !== 0) $storeU64(entry, ENTRY_VALUE, value);
  else add(object, key, value, PLAIN, slot);
}

/** @param {ref} object @param {any} key @param {any} value @param {u32} flags */
export function define(object, key, value, flags) {
  const old = ownFlags(object, key);
  if (old === flags && (flags & ACCESSOR) === 0) {
    put(object, key, value);
    return;
  }
  const hash = keyHash(key);
  const slot = findSlot(object, key, hash);
  // The table comes first, so that the property keeps its place in the order.
  if (old !== -1) makeRoom(object);
  const entry = findEntry(object, key, hash);
  if (entry === 0) {
    add(object, key, value, flags, slot);
  } else if (flags === PLAIN && object.$Kind === ARRAY && toIndex(key) < object.$Count) {
    removeEntry(object.$Table, entry);
    $setItem(object.$Storage, toIndex(key), value);
  } else {
    $storeU16(entry, ENTRY_FLAGS, flags);
    $storeU64(entry, ENTRY_VALUE, fillSlot(object, slot, value, flags));
  }
}

/** @param {ref} object @param {any} key @param {any} getter @param {any} setter @param {u32} flags */
export function defineAccessor(object, key, getter, setter, flags) {
  const pair = newStorage(2);
  $setItem(pair, 0, getter);
  $setItem(pair, 1, setter);
  define(object, key, pair, flags | ACCESSOR);
}

/** @param {ref} object @param {any} key */
export function remove(object, key) {
  if (!$is_hole(denseItem(object, key))) $setItem(itemsOf(object), toIndex(key), $hole());
  if (isItemKey(object, key)) return;
  const hash = keyHash(key);
  const slot = findSlot(object, key, hash);
  if (slot !== -1) $storeU64(object + (slot << 3), SLOTS, $hole());
  const entry = findEntry(object, key, hash);
  if (entry !== 0) removeEntry(object.$Table, entry);
}

/**
 * For a key that has no entry.
 * @param {ref} object @param {any} key @param {any} value @param {u32} flags @param {i32} slot
 */
function add(object, key, value, flags, slot) {
  const isIndexed = $hasIndexed() && object.$Kind === OBJECT;
  const index = isIndexed || object.$Kind === ARRAY ? toIndex(key) : -1;
  if (index !== -1 && flags === PLAIN && (isIndexed ? makeIndexed(object, index) : makeDense(object, index))) {
    $setItem(itemsOf(object), index, value);
    return;
  }
  addNamed(object, key, value, flags, slot);
  if (index === -1) return;
  if (index < itemCount(object)) $setItem(itemsOf(object), index, $hole());
  if (!isIndexed && index >= object.$Length) object.$Length = index + 1;
}

/**
 * For a key that has no entry and is to be no item.
 * @param {ref} object @param {any} key @param {any} value @param {u32} flags @param {i32} slot
 */
export function addNamed(object, key, value, flags, slot) {
  if (slot !== -1 && object.$Table === undefined && suitsLayout(object, slot, flags)) {
    $storeU64(object + (slot << 3), SLOTS, value);
  } else {
    makeRoom(object);
    appendEntry(object.$Table, key, fillSlot(object, slot, value, flags), flags, slot);
  }
}

/** @param {ref} object @param {i32} slot @param {any} value @param {u32} flags @returns {any} What the entry holds. */
function fillSlot(object, slot, value, flags) {
  if (slot === -1) return value;
  const isAccessor = (flags & ACCESSOR) !== 0;
  $storeU64(object + (slot << 3), SLOTS, isAccessor ? $hole() : value);
  return isAccessor ? value : $hole();
}

/**
 * Whether the layout describes the object once the slot is filled.
 * @param {ref} object @param {u32} slot @param {u32} flags @returns {boolean}
 */
function suitsLayout(object, slot, flags) {
  const keys = keysOf(object);
  if (slotFlags(keys, slot) !== flags) return false;
  for (const count = $loadU16(object, DETAIL); ++slot < count; ) {
    if (!$is_hole(slotValue(object, slot)) && slotCell(keys, slot) !== 0) return false;
  }
  return true;
}

/** @param {ref} object @param {u32} keys @param {u32} slot @returns {boolean} */
export function isListed(object, keys, slot) {
  'use inline';
  return keys !== 0 && !$is_hole(slotValue(object, slot)) && slotCell(keys, slot) !== 0;
}

/** Gives the object a table with room for one more entry. @param {ref} object */
export function makeRoom(object) {
  if (object.$Table !== undefined) {
    object.$Table = withRoom(object.$Table);
    return;
  }
  const count = $loadU16(object, DETAIL);
  const keys = keysOf(object);
  let listed = 0;
  for (let slot = 0; slot < count; slot++) if (isListed(object, keys, slot)) listed++;
  createTable(object, count, listed);
}

/**
 * Lists the first slots, after which all are empty, in a new table with room for more than `count` entries.
 * @param {ref} object @param {u32} slots @param {u32} count
 */
export function createTable(object, slots, count) {
  const keys = keysOf(object);
  const table = newTable(count);
  for (let slot = 0; slot < slots; slot++) {
    if (isListed(object, keys, slot)) appendEntry(table, slotKey(keys, slot), $hole(), slotFlags(keys, slot), slot);
  }
  object.$Table = table;
}
