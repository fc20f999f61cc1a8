// Property access where inference knows nothing: the usual cases, found by tests at run time. An accessor, an
// intercepting object or a key that needs converting is left to the operation's helper.

import { element, setElement, viewLength } from './buffers.js';
import {
  ARRAY, FLOAT64_ARRAY, HAS_NUMBER_KEY, INT8_ARRAY, INTERCEPTS_READS, INTERCEPTS_WRITES, OBJECT, STORAGE,
  STRING, SYMBOL, TABLE_TRAITS,
} from './cells.js';
import { isLength, keyHash, toIndex } from './keys.js';
import { denseItem, itemsOf, makeRoom, ownFlags, ownOrHole, put } from './properties.js';
import { charString } from './strings.js';
import { entryValue, findEntry } from './tables.js';

const WRITABLE = 1;

/** @param {ref} object @returns {u32} */
function traitsOf(object) {
  'use inline';
  return object.$Table === undefined ? 0 : $loadU16(object.$Table, TABLE_TRAITS);
}

/** @param {ref} object @param {u32} bits */
export function intercept(object, bits) {
  if (object.$Table === undefined) makeRoom(object);
  $storeU16(object.$Table, TABLE_TRAITS, traitsOf(object) | bits);
}

/** @param {ref} object @returns {boolean} */
export function mayHaveElements(object) {
  'use inline';
  return (object.$Kind === ARRAY && object.$Count !== 0) || (traitsOf(object) & HAS_NUMBER_KEY) !== 0;
}

/** @param {ref} cell @returns {boolean} */
function hasElements(cell) {
  'use inline';
  return cell.$Kind - INT8_ARRAY <= FLOAT64_ARRAY - INT8_ARRAY;
}

/** Whether a key that is not a number is sure to be canonical. @param {ref} key @returns {boolean} */
function isName(key) {
  'use quiet';
  if (key.$Kind !== STRING) return key.$Kind === SYMBOL;
  if (key.$StringLength === 0) return true;
  const first = $charCode(key, 0);
  if (first === 0x49) return key.$StringLength !== 8;
  return first === 0x4e ? key.$StringLength !== 3 : first !== 0x2d && first - 0x30 > 9;
}

/** Whether no object of the chain can have a number as a key, or intercept one. @param {ref} object @returns {boolean} */
function lacksElements(object) {
  'use quiet';
  for (; object.$Kind >= OBJECT; object = object.$Proto) {
    if (hasElements(object) || mayHaveElements(object) || (traitsOf(object) & INTERCEPTS_READS) !== 0) return false;
  }
  return true;
}

/**
 * What an object with a table has there for the key: a value, the hole for nothing, or a storage if reading takes code.
 * @param {ref} object @param {any} key @returns {any}
 */
export function findInTable(object, key) {
  'use quiet';
  if ((traitsOf(object) & INTERCEPTS_READS) !== 0) return object.$Table;
  const entry = findEntry(object, key, keyHash(key));
  return entry === 0 ? $hole() : entryValue(entry);
}

/** Like `findInTable`, for a whole chain. @param {ref} object @param {any} key @returns {any} */
function findInChain(object, key) {
  'use quiet';
  const hash = keyHash(key);
  for (; object.$Kind >= OBJECT; object = object.$Proto) {
    if ((traitsOf(object) & INTERCEPTS_READS) !== 0) return object.$Table;
    if (hasElements(object) && $is_number(key)) return $ref_at($emptyStorage());
    const found = ownOrHole(object, key, hash);
    if (!$is_hole(found)) return found;
    if (object.$Kind === ARRAY && isLength(key)) return $f64_convert_i32_u(object.$Length);
  }
  return $hole();
}

/** @param {any} found @returns {boolean} */
function takesCode(found) {
  'use inline';
  return !$is_number(found) && $unbox_ref(found).$Kind === STORAGE;
}

/** @param {any} value @param {any} key @returns {any} The hole if it takes the helper. */
export function attemptGet(value, key) {
  'use quiet';
  if ($is_number(value)) return $hole();
  const cell = $unbox_ref(value);
  if ($is_number(key)) {
    const index = toIndex(key);
    if (cell.$Kind === ARRAY) {
      const item = denseItem(cell, key);
      if (!$is_hole(item)) return item;
      if (cell.$Table === undefined && lacksElements(cell.$Proto)) return undefined;
    } else if (hasElements(cell)) {
      if (index >= viewLength(cell)) return undefined;
      return element(cell, index);
    } else if (cell.$Kind === STRING && index < cell.$StringLength) {
      return charString($charCode(cell, index));
    }
  } else if (!isName($unbox_ref(key))) {
    return $hole();
  }
  if (cell.$Kind < OBJECT) return $hole();
  const found = findInChain(cell, key);
  if (takesCode(found)) return $hole();
  return $fill_hole(found);
}

/** @param {any} value @param {any} key @returns {i32} 1 or 0, or -1 if it takes the helper. */
export function attemptHas(value, key) {
  'use quiet';
  if ($is_number(value) || $unbox_ref(value).$Kind < OBJECT) return -1;
  if (!$is_hole(denseItem($unbox_ref(value), key))) return 1;
  if (!$is_number(key) && !isName($unbox_ref(key))) return -1;
  const found = findInChain($unbox_ref(value), key);
  if (takesCode(found)) return -1;
  return $is_hole(found) ? 0 : 1;
}

/** Whether assigning finds a writable value in the chain, or nothing. @param {ref} object @param {any} key @returns {boolean} */
function allowsAssignment(object, key) {
  'use quiet';
  for (; object.$Kind >= OBJECT; object = object.$Proto) {
    if ((traitsOf(object) & INTERCEPTS_READS) !== 0 || (hasElements(object) && $is_number(key))) return false;
    if (object.$Kind === ARRAY && isLength(key)) return false;
    const flags = ownFlags(object, key);
    if (flags !== -1) return (flags & WRITABLE) !== 0;
  }
  return true;
}

/** @param {any} value @param {any} key @param {any} assigned @returns {boolean} False if it takes the helper. */
export function attemptSet(value, key, assigned) {
  if ($is_number(value)) return false;
  const cell = $unbox_ref(value);
  if ($is_number(key)) {
    if (!$is_hole(denseItem(cell, key))) {
      $setItem(itemsOf(cell), toIndex(key), assigned);
      return true;
    }
    if (hasElements(cell)) {
      if (!$is_number(assigned)) return false;
      if (toIndex(key) < viewLength(cell)) setElement(cell, toIndex(key), $unbox_f64(assigned));
      return true;
    }
    key = $unbox_f64(key) + 0;
    if (cell.$Kind === ARRAY && cell.$Table === undefined && lacksElements(cell.$Proto)) {
      put(cell, key, assigned);
      return true;
    }
  } else if (!isName($unbox_ref(key))) {
    return false;
  }
  if (cell.$Kind < OBJECT || (traitsOf(cell) & INTERCEPTS_WRITES) !== 0 || !allowsAssignment(cell, key)) return false;
  put(cell, key, assigned);
  return true;
}

/**
 * The length of a typed array, if the accessor that it found has this getter; otherwise the hole.
 * @param {ref} view @param {ref} accessor @param {ref} getter @returns {any}
 */
export function attemptViewLength(view, accessor, getter) {
  'use quiet';
  // A table starts with counts, which are no reference.
  if (!hasElements(view) || $any_bits($item(accessor, 0)) !== $any_bits(getter)) return $hole();
  return $f64_convert_i32_u(viewLength(view));
}
