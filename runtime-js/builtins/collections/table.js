// The ordered hash table inside a Map or a Set.
//
// - `$keys` and a Map's `$values` hold the entries in order of insertion. A deleted entry is a hole in both, `$deleted`
//   counts those, and none before `$first` is live.
// - `$slots` is an Int32Array for linear probing, of a power of two in length and at least twice as long as `$keys`.
//   A slot is EMPTY, REMOVED, or the upper bits of a key's hash above one more than the index of its entry.
// - Dropping the holes makes a new `$keys`. The old one keeps its holes and gets a `$successor`, and from these two
//   an iteration that is under way works out where to go on.

import { createScratch } from '../binary/scratch.js';
import { copyElements } from '../binary/views.js';
import { INT32_ARRAY, MAP, SET } from '../kinds.js';
import { sameValueZero } from '../objects/conversions.js';
import { throwRangeError } from '../objects/errors.js';
import { ensureHashable, hashOf } from './hash.js';

const EMPTY = 0;
/** Its top bit matches no hash. */
const REMOVED = -0x80000000;
const MIN_SLOTS = 16;
const SMALL_TABLE = 2048;
/** This keeps the arrays of entries dense. */
const MAX_SLOTS = 1 << 28;

/** What a table has until its first entry. */
const noSlots = createScratch(INT32_ARRAY, 1);

/**
 * @param {number} kind MAP or SET, as a constant.
 * @param {any} proto
 */
export function createTable(kind, proto) {
  'use inline';
  const table = $create(kind, proto);
  table.$keys = [];
  if (kind === MAP) table.$values = [];
  table.$slots = noSlots;
  table.$deleted = 0;
  table.$first = 0;
  return table;
}

/** @param {any} table */
export function sizeOf(table) {
  'use inline';
  return $arrayLength(table.$keys) - table.$deleted;
}

/**
 * @param {any[]} keys
 * @param {number} index
 */
function isLive(keys, index) {
  'use inline';
  return $ownFlags(keys, index) >= 0;
}

/**
 * The index of the key's entry, or -1.
 * @param {any} table
 * @param {any} key
 * @param {number} hash
 */
function findHashed(table, key, hash) {
  'use inline';
  const slots = table.$slots;
  const mask = ($viewLength(slots) - 1) | 0;
  for (let place = hash & mask; ; place = (place + 1) & mask) {
    const slot = $element(slots, place);
    if (slot === EMPTY) return -1;
    if (((slot ^ hash) & ~mask) !== 0) continue;
    const index = (slot & mask) - 1;
    if (sameValueZero($item(table.$keys, index), key)) return index;
  }
}

/**
 * The index of the key's entry, or -1.
 * @param {any} table
 * @param {any} key
 */
export function findEntry(table, key) {
  return findHashed(table, key, hashOf(key));
}

/**
 * @param {View} slots
 * @param {number} hash
 * @param {number} index
 */
function link(slots, hash, index) {
  'use inline';
  const mask = ($viewLength(slots) - 1) | 0;
  let place = hash & mask;
  while ($element(slots, place) > EMPTY) place = (place + 1) & mask;
  $setElement(slots, place, (hash & ~mask) | (index + 1));
}

/**
 * Closes up the live entries.
 * @param {any} table
 */
function dropHoles(table) {
  const old = table.$keys;
  const keys = $createArray(sizeOf(table));
  let count = 0;
  for (let index = table.$first; index < $arrayLength(old); index++) {
    if (!isLive(old, index)) continue;
    $setItem(keys, count, $item(old, index));
    if ($kind(table) === MAP) $setItem(table.$values, count, $item(table.$values, index));
    count++;
  }
  if ($kind(table) === MAP) $shorten(table.$values, count);
  old.$successor = table.$keys = keys;
  table.$deleted = 0;
  table.$first = 0;
}

/**
 * Makes room for at least half as many entries again as are live.
 * @param {any} table
 */
function rebuild(table) {
  'use cold';
  const count = sizeOf(table);
  let length = MIN_SLOTS;
  // Spare slots cost little in a small table, and make probes short and rebuilding rare.
  while (length < (count < SMALL_TABLE ? 6 : 3) * count) length *= 2;
  if (length > MAX_SLOTS) throwRangeError('The collection is too large');
  const slots = createScratch(INT32_ARRAY, length);
  if (table.$deleted !== 0) dropHoles(table);
  const keys = table.$keys;
  for (let index = 0; index < count; index++) link(slots, hashOf($item(keys, index)), index);
  table.$slots = slots;
}

/**
 * Adds or updates an entry. A Set ignores the value.
 * @param {any} table
 * @param {any} key
 * @param {any} [value]
 */
export function putEntry(table, key, value) {
  ensureHashable(key);
  const hash = hashOf(key);
  const index = findHashed(table, key, hash);
  if (index >= 0) {
    if ($kind(table) === MAP) $setItem(table.$values, index, value);
    return;
  }
  if ($arrayLength(table.$keys) >= $viewLength(table.$slots) >> 1) rebuild(table);
  const count = $arrayLength(table.$keys);
  // In this order the table stays whole if memory runs out.
  if ($kind(table) === MAP && count < $arrayLength(table.$values)) $setItem(table.$values, count, value);
  else if ($kind(table) === MAP) $append(table.$values, value);
  $append(table.$keys, canonicalKey(key));
  link(table.$slots, hash, count);
}

/**
 * https://tc39.es/ecma262/#sec-canonicalizekeyedcollectionkey
 * @param {any} key
 */
export function canonicalKey(key) {
  'use inline';
  return typeof key === 'number' ? key + 0 : key;
}

/**
 * Whether there was such an entry.
 * @param {any} table
 * @param {any} key
 */
export function deleteEntry(table, key) {
  const hash = hashOf(key);
  const index = findHashed(table, key, hash);
  if (index < 0) return false;
  const slots = table.$slots;
  const mask = ($viewLength(slots) - 1) | 0;
  let place = hash & mask;
  while (($element(slots, place) & mask) !== index + 1) place = (place + 1) & mask;
  $setElement(slots, place, $element(slots, (place + 1) & mask) === EMPTY ? EMPTY : REMOVED);
  $remove(table.$keys, index);
  if ($kind(table) === MAP) $remove(table.$values, index);
  table.$deleted = (table.$deleted + 1) | 0;
  if (index === table.$first) table.$first = nextLive(table, index);
  if (mask > 255 && sizeOf(table) < mask >> 5) rebuild(table);
  return true;
}

/**
 * A Set with the same members, and no need to hash them again.
 * @param {any} set
 * @param {any} proto
 */
export function copySet(set, proto) {
  const copy = createTable(SET, proto);
  const count = $arrayLength(set.$keys);
  copy.$keys = $createArray(count);
  $copyItems(copy.$keys, 0, set.$keys, 0, count);
  copy.$slots = createScratch(INT32_ARRAY, $viewLength(set.$slots));
  copyElements(copy.$slots, 0, set.$slots, 0, $viewLength(set.$slots));
  copy.$deleted = set.$deleted;
  copy.$first = set.$first;
  return copy;
}

/** @param {any} table */
export function clearTable(table) {
  const old = table.$keys;
  old.$successor = table.$keys = [];
  $shorten(old, 0);
  if ($kind(table) === MAP) $shorten(table.$values, 0);
  if ($viewLength(table.$slots) > 4 * MIN_SLOTS) table.$slots = noSlots;
  else $fillBytes($viewBuffer(table.$slots), 0, 4 * $viewLength(table.$slots), 0);
  table.$deleted = 0;
  table.$first = 0;
}

/**
 * The first live entry from `index` on, or the length of `$keys`.
 * @param {any} table
 * @param {number} index
 */
export function nextLive(table, index) {
  'use inline';
  if (table.$deleted === 0) return index;
  if (index < table.$first) index = table.$first;
  while (index < $arrayLength(table.$keys) && !isLive(table.$keys, index)) index = (index + 1) | 0;
  return index;
}

/**
 * @param {any} keys
 * @param {number} index
 */
function renumber(keys, index) {
  'use cold';
  for (let newer; (newer = keys?.$successor) !== undefined; keys = newer) {
    let live = 0;
    for (let before = 0; before < index; before++) if (isLive(keys, before)) live++;
    index = live;
  }
  return index | 0;
}

/**
 * `nextLive` for an index into what `$keys` was at some time.
 * @param {any} table
 * @param {any} keys
 * @param {number} index
 */
export function resume(table, keys, index) {
  'use inline';
  return nextLive(table, keys?.$successor === undefined ? index : renumber(keys, index));
}

/**
 * Calls `visit` with the index of each entry, also of those that it adds, until it returns true. Returns whether it did.
 * @param {any} table
 * @param {(index: number) => boolean | void} visit
 */
export function someEntry(table, visit) {
  'use inline';
  for (let index = nextLive(table, 0); index < $arrayLength(table.$keys);) {
    const keys = table.$keys;
    if (visit(index) === true) return true;
    index = resume(table, keys, (index + 1) | 0);
  }
  return false;
}
