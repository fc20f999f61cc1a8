// Flat strings of one or two bytes a unit. A string holds its units itself, or points into those of its owner.
//
// An owner is a string or a *text*: units with free room at both ends. Adding to a string that reaches an end of what
// its text has in use writes into that room, and units in use never change.

import { allocate } from './allocator.js';
import {
  CHAR_STRING_SIZE, DETAIL, HASH, HEADER, KIND, KIND_SHIFT, LAYOUT, NARROW, OWNER, OWN_UNITS, STRING, STRING_LENGTH,
  TEXT, TEXT_BYTES, TEXT_END, TEXT_START, TEXT_UNITS, UINT16_ARRAY, UNITS, WIDE,
} from './cells.js';
import { stringTooLongError } from './errors.js';
import { vectorAt } from './scans.js';

const MAX_LENGTH = (1 << 29) - 24;
/** A narrow slice, or a sum, of up to this many bytes is a copy. */
const SHORT_SLICE = 8;
const SHORT_SUM = 40;
/** So is a slice of up to this many wide units that all fit in bytes. */
const SHORT_WORD = 16;
/** Up to this many bytes, a loop is faster than the engine's `memory.copy`. */
const SHORT_COPY = 96;

/** @param {ref} string @returns {u32} The base-2 logarithm of the size of a unit. */
export function shiftOf(string) {
  'use inline';
  return $loadU16(string, DETAIL) >>> 15;
}

/** @param {u32} cell @param {u32} length @param {u32} shift @param {u32} units @param {ref} owner @returns {ref} */
function initialize(cell, length, shift, units, owner) {
  'use inline';
  $storeU32(cell, LAYOUT, 0);
  $storeU32(cell, DETAIL, (STRING << KIND_SHIFT) + NARROW + shift * (WIDE - NARROW));
  $storeU32(cell, STRING_LENGTH, length);
  $storeU32(cell, UNITS, units);
  $storeU32(cell, HASH, 0);
  $storeU32(cell, OWNER, owner);
  return $ref_at(cell);
}

/** A string with units of its own, for the caller to fill. @param {u32} length @param {u32} shift @returns {ref} */
function newString(length, shift) {
  if (length > MAX_LENGTH) throw stringTooLongError;
  const cell = allocate((OWN_UNITS - HEADER + (length << shift) + 7) & -8);
  return initialize(cell, length, shift, cell + OWN_UNITS, undefined);
}

/** @param {ref} owner @param {u32} units @param {u32} length @param {u32} shift @returns {ref} */
function newSlice(owner, units, length, shift) {
  return initialize(allocate(OWN_UNITS - HEADER), length, shift, units, owner);
}

/** The low bytes of four wide units. @param {u32} address @returns {u32} */
function narrowFour(address) {
  'use inline';
  let units = $loadU64(address) & 0x00ff00ff00ff00ffn;
  units = (units | (units >> 8n)) & 0x0000ffff0000ffffn;
  return $i32_wrap_i64(units | (units >> 16n));
}

/**
 * Copies units between places that do not overlap, widening them or narrowing those that fit.
 * @param {u32} to @param {u32} toShift @param {u32} from @param {u32} fromShift @param {u32} count
 */
function copy(to, toShift, from, fromShift, count) {
  const bytes = count << toShift;
  if (toShift > fromShift) {
    let at = 0;
    if ($hasSimd()) {
      for (; at + 16 <= count; at += 16) {
        const units = vectorAt(from, at);
        $storeVector(undefined, to + (at << 1), 0, $i16x8_extend_low_i8x16_u(units));
        $storeVector(undefined, to + (at << 1), 16, $i16x8_extend_high_i8x16_u(units));
      }
    }
    for (; at + 4 <= count; at += 4) {
      let units = $i64_extend_i32_u($loadU32(from + at));
      units = (units | (units << 16n)) & 0x0000ffff0000ffffn;
      $storeU64(to + (at << 1), 0, (units | (units << 8n)) & 0x00ff00ff00ff00ffn);
    }
    for (; at !== count; at++) $storeU16(to + (at << 1), 0, $loadU8(from + at));
  } else if (toShift < fromShift) {
    let at = 0;
    if ($hasSimd()) {
      for (; at + 16 <= count; at += 16) {
        const source = from + (at << 1);
        $storeVector(undefined, to, at, $i8x16_narrow_i16x8_u(vectorAt(source, 0), vectorAt(source, 16)));
      }
    }
    for (; at + 4 <= count; at += 4) $storeU32(to + at, 0, narrowFour(from + (at << 1)));
    for (; at !== count; at++) $storeU8(to + at, 0, $loadU8(from + (at << 1)));
  } else if (bytes < 8) {
    for (let at = 0; at !== bytes; at++) $storeU8(to + at, 0, $loadU8(from + at));
  } else if (bytes > SHORT_COPY) {
    $memoryCopy(to, from, bytes);
  } else {
    const last = bytes - 8;
    for (let at = 0; at < last; at += 8) $storeU64(to + at, 0, $loadU64(from + at));
    $storeU64(to + last, 0, $loadU64(from + last));
  }
}

/** @param {u32} to @param {u32} shift @param {ref} string */
function copyString(to, shift, string) {
  'use inline';
  copy(to, shift, $loadU32(string, UNITS), shiftOf(string), string.$StringLength);
}

/** It allocates nothing, so a loop over a string's characters needs no roots. @param {u32} unit @returns {ref} */
export function charString(unit) {
  'use quiet';
  const cell = $charStrings() + unit * CHAR_STRING_SIZE;
  if ($loadU8(cell, KIND) === 0) initializeChar(cell, unit);
  return $ref_at(cell);
}

/**
 * Takes the place of `charString` where memory is too small for all the strings of one unit.
 * @param {u32} unit @returns {ref}
 */
export function compactCharString(unit) {
  'use quiet';
  const cell = unit > NARROW ? allocate(CHAR_STRING_SIZE) : $narrowCharStrings() + unit * CHAR_STRING_SIZE;
  if (unit > NARROW || $loadU8(cell, KIND) === 0) initializeChar(cell, unit);
  return $ref_at(cell);
}

/** @param {u32} cell @param {u32} unit */
function initializeChar(cell, unit) {
  'use quiet';
  'use cold';
  initialize(cell, 1, unit > NARROW ? 1 : 0, cell + OWN_UNITS, undefined);
  $storeU16(cell, OWN_UNITS, unit);
}

/** @param {ref} string @returns {ref} The text that its units are in, or undefined. */
function textOf(string) {
  'use inline';
  const owner = $ref_at($loadU32(string, OWNER));
  return owner.$Kind === TEXT ? owner : undefined;
}

/** @param {ref} text @returns {u32} */
function roomAfter(text) {
  'use inline';
  return text + TEXT_UNITS + $loadU32(text, TEXT_BYTES) - $loadU32(text, TEXT_END);
}

/** @param {ref} text @returns {u32} */
function roomBefore(text) {
  'use inline';
  return $loadU32(text, TEXT_START) - text - TEXT_UNITS;
}

/**
 * A string whose units may be written a word at a time: the bytes after its end belong to no cell.
 * @param {u32} length @param {u32} shift @returns {ref}
 */
function newShortString(length, shift) {
  'use inline';
  const cell = allocate((OWN_UNITS - HEADER + (length << shift) + 15) & -8);
  return initialize(cell, length, shift, cell + OWN_UNITS, undefined);
}

/** Copies whole words, and at least one. @param {u32} to @param {u32} from @param {u32} bytes */
function copyWords(to, from, bytes) {
  'use inline';
  let at = 0;
  do $storeU64(to + at, 0, $loadU64(from + at));
  while ((at += 8) < bytes);
}

/**
 * Copies bytes and one more. Each word is stored once, because the next sum would stall on a word stored in parts.
 * @param {u32} to @param {u32} from @param {u32} bytes @param {u32} added
 */
function copyAndAdd(to, from, bytes, added) {
  'use inline';
  let at = 0;
  for (; at + 8 <= bytes; at += 8) $storeU64(to + at, 0, $loadU64(from + at));
  const bits = $i64_extend_i32_u(bytes << 3);
  $storeU64(to + at, 0, ($loadU64(from + at) & ((1n << bits) - 1n)) | ($i64_extend_i32_u(added) << bits));
}

/** @param {ref} left @param {ref} right @returns {ref} */
export function concat(left, right) {
  'use quiet';
  const leftLength = left.$StringLength;
  const rightLength = right.$StringLength;
  if (rightLength === 0) return left;
  if (leftLength === 0) return right;
  const length = leftLength + rightLength;
  const shift = shiftOf(left) | shiftOf(right);
  if (length << shift > SHORT_SUM || shiftOf(left) !== shiftOf(right)) return longSum(left, right, length, shift);
  const string = newShortString(length, shift);
  if (rightLength + shift === 1) {
    copyAndAdd(string + OWN_UNITS, $loadU32(left, UNITS), leftLength, $loadU8($loadU32(right, UNITS)));
    return string;
  }
  copyWords(string + OWN_UNITS, $loadU32(left, UNITS), leftLength << shift);
  copyWords(string + OWN_UNITS + (leftLength << shift), $loadU32(right, UNITS), rightLength << shift);
  return string;
}

/** @param {ref} left @param {ref} right @param {u32} length @param {u32} shift @returns {ref} */
function longSum(left, right, length, shift) {
  if (length > MAX_LENGTH) throw stringTooLongError;
  const appends = left.$StringLength >= right.$StringLength;
  const longer = appends ? left : right;
  const text = textOf(longer);
  const bytes = length << shift;
  let before = 0;
  let after = 0;
  if (text !== undefined && shiftOf(longer) === shift) {
    const units = $loadU32(longer, UNITS);
    const end = units + (longer.$StringLength << shift);
    const added = bytes - (end - units);
    if (end === $loadU32(text, TEXT_END)) {
      after = roomAfter(text);
      if (appends && added <= after) {
        if (added <= SHORT_SUM && added + 8 <= after && shiftOf(right) === shift) {
          copyWords(end, $loadU32(right, UNITS), added);
        } else copyString(end, shift, right);
        $storeU32(text, TEXT_END, end + added);
        return newSlice(text, units, length, shift);
      }
      if (appends || after > bytes) after = bytes;
    }
    if (units === $loadU32(text, TEXT_START)) {
      before = roomBefore(text);
      if (!appends && added <= before) {
        copyString(units - added, shift, left);
        $storeU32(text, TEXT_START, units - added);
        return newSlice(text, units - added, length, shift);
      }
      if (!appends || before > bytes) before = bytes;
    }
  }
  // A first sum gets little room, since most are never added to. An end that fills up gets as much again.
  if (appends && after < SHORT_SUM) after = SHORT_SUM;
  return sumInNewText(left, right, shift, before & -2, after);
}

/** @param {ref} left @param {ref} right @param {u32} shift @param {u32} before @param {u32} after @returns {ref} */
function sumInNewText(left, right, shift, before, after) {
  const length = left.$StringLength + right.$StringLength;
  const capacity = (before + (length << shift) + after + 7) & -8;
  const text = allocate(TEXT_UNITS - HEADER + capacity);
  const units = text + TEXT_UNITS + before;
  $storeU32(text, TEXT_BYTES, capacity);
  $storeU32(text, OWNER, 0);
  $storeU32(text, DETAIL, TEXT << KIND_SHIFT);
  $storeU32(text, TEXT_START, units);
  $storeU32(text, TEXT_END, units + (length << shift));
  copyString(units, shift, left);
  copyString(units + (left.$StringLength << shift), shift, right);
  return newSlice($ref_at(text), units, length, shift);
}

/** @param {ref} string @param {u32} start @param {u32} end @returns {ref} */
export function slice(string, start, end) {
  'use quiet';
  const length = end - start;
  if (length === string.$StringLength) return string;
  if (length === 1) return charString($charCode(string, start));
  const shift = shiftOf(string);
  const units = $loadU32(string, UNITS) + (start << shift);
  // One wide character makes a whole text wide, but most of its words can be narrow, as the keys that they meet are.
  if (shift !== 0 && length <= SHORT_WORD && fitBytes(units, length)) {
    const word = newShortString(length, 0);
    for (let at = 0; at < length; at += 4) $storeU32(word + at, OWN_UNITS, narrowFour(units + (at << 1)));
    $keep(string);
    return word;
  }
  if (length > SHORT_SLICE || shift !== 0) {
    const owner = $ref_at($loadU32(string, OWNER));
    return newSlice(owner === undefined ? string : owner, units, length, shift);
  }
  const part = newShortString(length, 0);
  $storeU64(part, OWN_UNITS, $loadU64($loadU32(string, UNITS) + start));
  return part;
}

/** @param {u32} units Wide ones. @param {u32} length @returns {boolean} */
function fitBytes(units, length) {
  'use inline';
  for (let at = 0; at < length; at += 4) {
    const high = $loadU64(units + (at << 1)) & 0xff00ff00ff00ff00n;
    // Units past the end may be wide.
    if (high !== 0n) return at + ($i32_wrap_i64($i64_ctz(high)) >>> 4) >= length;
  }
  return true;
}

/** @param {ref} units @param {u32} start @param {u32} end @returns {ref} */
export function stringFromUnits(units, start, end) {
  'use quiet';
  const fromShift = units.$Kind === UINT16_ARRAY ? 1 : 0;
  const from = units.$Data + (start << fromShift);
  const length = end - start;
  if (length === 1) return charString(fromShift === 0 ? $loadU8(from) : $loadU16(from));
  let bits = 0n;
  if (fromShift !== 0) {
    let at = 0;
    for (; at + 4 <= length; at += 4) bits |= $loadU64(from + (at << 1));
    for (; at !== length; at++) bits |= $i64_extend_i32_u($loadU16(from + (at << 1)));
  }
  const shift = (bits & 0xff00ff00ff00ff00n) !== 0n ? 1 : 0;
  const string = newString(length, shift);
  copy(string + OWN_UNITS, shift, from, fromShift, length);
  $keep(units);
  return string;
}

/** @param {ref} units @param {u32} to @param {ref} string @param {u32} start @param {u32} end */
export function copyUnits(units, to, string, start, end) {
  const toShift = units.$Kind === UINT16_ARRAY ? 1 : 0;
  const shift = shiftOf(string);
  copy(units.$Data + (to << toShift), toShift, $loadU32(string, UNITS) + (start << shift), shift, end - start);
  $keep(units);
}

/** @param {ref} string @returns {boolean} */
export function isWide(string) {
  'use quiet';
  'use inline';
  return shiftOf(string) !== 0;
}

/** @param {ref} string @returns {u32} */
export function stringHash(string) {
  'use quiet';
  'use inline';
  return $loadU32(string, HASH) || computeStringHash(string);
}

/** @param {ref} string @returns {u32} */
function computeStringHash(string) {
  'use quiet';
  let hash = 0x811c9dc5;
  const mask = $loadU16(string, DETAIL);
  const shift = shiftOf(string);
  let unit = $loadU32(string, UNITS);
  for (const end = unit + (string.$StringLength << shift); unit !== end; unit += 1 + shift) {
    hash = (hash ^ ($loadU16(unit) & mask)) * 0x01000193;
  }
  hash &= 0x3fffffff;
  $storeU32(string, HASH, hash);
  return hash;
}

/** @param {ref} left @param {ref} right @returns {boolean} */
export function stringEqual(left, right) {
  'use quiet';
  if (left === right) return true;
  const length = left.$StringLength;
  if (length !== right.$StringLength) return false;
  const shift = shiftOf(left);
  if (shift !== shiftOf(right)) {
    for (let index = 0; index !== length; index++) {
      if ($charCode(left, index) !== $charCode(right, index)) return false;
    }
    return true;
  }
  const a = $loadU32(left, UNITS);
  const b = $loadU32(right, UNITS);
  const bytes = length << shift;
  for (let at = 0; at < bytes; at += 8) {
    // Bytes past the end may differ.
    const differences = $loadU64(a + at) ^ $loadU64(b + at);
    if (differences !== 0n) return at + ($i32_wrap_i64($i64_ctz(differences)) >>> 3) >= bytes;
  }
  return true;
}
