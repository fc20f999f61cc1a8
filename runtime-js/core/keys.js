// Property keys, and the slots that layouts have for them. Nothing here allocates.

import { DETAIL, HASH, KEYS, KEYS_MASK, NUMBER, NUMBER_VALUE, SLOTS, STRING } from './cells.js';
import { stringEqual, stringHash } from './strings.js';

/** @param {any} key @returns {u32} */
export function keyHash(key) {
  'use quiet';
  'use inline';
  if (!$is_number(key) && $unbox_ref(key).$Kind === STRING && $loadU32($unbox_ref(key), HASH) !== 0) {
    return $loadU32($unbox_ref(key), HASH);
  }
  return computeHash(key);
}

/** @param {any} key @returns {u32} */
function computeHash(key) {
  'use quiet';
  let hash = 0;
  if ($is_number(key)) {
    const number = $unbox_f64(key);
    if ($f64_truthy(number)) hash = $i32_wrap_i64($any_bits(key)) ^ $i32_wrap_i64($any_bits(key) >> 32n);
  } else {
    const cell = $unbox_ref(key);
    if (cell.$Kind === STRING) return stringHash(cell);
    hash = cell >>> 3;
  }
  hash = (hash ^ (hash >>> 16)) * 0x9e3779b1;
  return hash ^ (hash >>> 15);
}

/** Both have been hashed. @param {any} a @param {any} b @returns {boolean} */
export function sameKey(a, b) {
  'use quiet';
  if ($any_bits(a) === $any_bits(b)) return true;
  if ($is_number(a)) {
    const x = $unbox_f64(a);
    return $is_number(b) && (x === $unbox_f64(b) || (x !== x && $unbox_f64(b) !== $unbox_f64(b)));
  }
  if ($is_number(b)) return false;
  const left = $unbox_ref(a);
  const right = $unbox_ref(b);
  if (left.$Kind !== STRING || right.$Kind !== STRING) return false;
  return $loadU32(left, HASH) === $loadU32(right, HASH) && stringEqual(left, right);
}

/** @param {any} key @returns {u32} The array index that it is, or -1, which is above all of them. */
export function toIndex(key) {
  'use quiet';
  if (!$is_number(key)) return -1;
  const index = $wrap_integer($unbox_f64(key));
  return $f64_convert_i32_u(index) === $unbox_f64(key) ? index : -1;
}

/** @param {ref} object @returns {u32} The address of its layout's keys, or 0. */
export function keysOf(object) {
  'use inline';
  return $loadU32($layoutKeys() + (object.$Layout << 2));
}

/** @param {u32} keys @param {u32} slot @returns {u32} The address of its key, or 0 for an internal slot. */
export function slotCell(keys, slot) {
  'use inline';
  return $loadU32(keys + (slot << 2), KEYS) & -8;
}

/** @param {u32} keys @param {u32} slot @returns {any} The hole for an internal slot. */
export function slotKey(keys, slot) {
  'use quiet';
  'use inline';
  const cell = slotCell(keys, slot);
  if (cell === 0) return $hole();
  if ($ref_at(cell).$Kind === NUMBER) return $loadF64(cell, NUMBER_VALUE);
  return $ref_at(cell);
}

/** @param {u32} keys @param {u32} slot @returns {u32} */
export function slotFlags(keys, slot) {
  'use inline';
  return $loadU32(keys + (slot << 2), KEYS) & 7;
}

/** @param {ref} object @param {u32} slot @returns {any} */
export function slotValue(object, slot) {
  'use inline';
  return $any_from_bits($loadU64(object + (slot << 3), SLOTS));
}

/** @param {ref} object @param {any} key @param {u32} hash @returns {i32} The key's slot, or -1. */
export function findSlot(object, key, hash) {
  'use quiet';
  const keys = keysOf(object);
  if (keys === 0) return -1;
  const count = $loadU16(object, DETAIL);
  const buckets = keys + KEYS + (count << 2);
  if ($loadU32(keys, KEYS_MASK) === 0) hashKeys(keys, count, buckets);
  for (let probe = hash; ; probe++) {
    const slot = $loadU16(buckets + ((probe & $loadU32(keys, KEYS_MASK)) << 1)) - 1;
    if (slot === -1) return slot;
    // A key from the source is the very cell that the layout has.
    const cell = slotCell(keys, slot);
    if (!$is_number(key)) {
      if (cell === $unbox_ref(key)) return slot;
      if ($loadU32(cell, HASH) !== hash) continue;
    }
    if (sameKey(slotKey(keys, slot), key)) return slot;
  }
}

/** @param {u32} keys @param {u32} count @param {u32} buckets */
function hashKeys(keys, count, buckets) {
  'use cold';
  const mask = -1 >>> ($i32_clz(count) - 1);
  $storeU32(keys, KEYS_MASK, mask);
  for (let slot = 0; slot < count; slot++) {
    const key = slotKey(keys, slot);
    if ($is_hole(key)) continue;
    let hash = keyHash(key);
    while ($loadU16(buckets + ((hash & mask) << 1)) !== 0) hash++;
    $storeU16(buckets + ((hash & mask) << 1), 0, slot + 1);
  }
}

/** @param {any} key @returns {boolean} */
export function isLength(key) {
  if ($is_number(key)) return false;
  const name = $unbox_ref(key);
  if (name.$Kind !== STRING || name.$StringLength !== 6) return false;
  // 'length', from the lowest byte.
  let expected = 0x6874676e656cn;
  for (let index = 0; index !== 6; index++) {
    if ($charCode(name, index) !== ($i32_wrap_i64(expected) & 0xff)) return false;
    expected >>= 8n;
  }
  return true;
}
