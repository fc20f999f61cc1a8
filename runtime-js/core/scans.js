// Searching and comparing code units, many at a time. A read may go 16 bytes before a string, and 64 past its end.

import { NARROW, UNITS } from './cells.js';
import { shiftOf } from './strings.js';

/** @param {u32} index @param {ref} string @returns {i32} */
function withinString(index, string) {
  'use inline';
  return index < string.$StringLength ? index : -1;
}

/** @param {ref} string @param {u32} unit @param {u32} start @returns {i32} */
export function indexOfUnit(string, unit, start) {
  'use quiet';
  if (shiftOf(string) !== 0) return indexOfRange(string, unit, unit, start);
  if (unit > NARROW) return -1;
  const length = string.$StringLength;
  const units = $loadU32(string, UNITS);
  if ($hasSimd()) {
    const pattern = $i8x16_splat(unit);
    for (const end = units + length; start < length; start = skipOtherBytes(units + start + 16, end, unit) - units) {
      const found = $i8x16_bitmask($i8x16_eq($loadVector(string, units, start), pattern));
      if (found !== 0) return withinString(start + $i32_ctz(found), string);
    }
    return -1;
  }
  const pattern = $i64_extend_i32_u(unit) * 0x0101010101010101n;
  for (; start < length; start += 8) {
    // The lowest set bit is in the first byte that matches, which may lie past the end.
    const differences = $loadU64(units + start) ^ pattern;
    const zeros = (differences - 0x0101010101010101n) & ~differences & 0x8080808080808080n;
    if (zeros !== 0n) return withinString(start + ($i32_wrap_i64($i64_ctz(zeros)) >>> 3), string);
  }
  return -1;
}

/** @param {u32} at @param {u32} end @param {u32} byte @returns {u32} An address that is not past the next such byte. */
function skipOtherBytes(at, end, byte) {
  'use inline';
  const pattern = $i8x16_splat(byte);
  for (; at < end; at += 64) {
    const first = $v128_or($i8x16_eq(vectorAt(at, 0), pattern), $i8x16_eq(vectorAt(at, 16), pattern));
    const second = $v128_or($i8x16_eq(vectorAt(at, 32), pattern), $i8x16_eq(vectorAt(at, 48), pattern));
    if ($i8x16_bitmask($v128_or(first, second)) !== 0) break;
  }
  return at;
}

/** @param {u32} address @param {u32} offset @returns {v128} */
export function vectorAt(address, offset) {
  'use inline';
  return $loadVector(undefined, address, offset);
}

/** @param {ref} string @param {u32} low @param {u32} high @param {u32} start @returns {i32} */
export function indexOfRange(string, low, high, start) {
  'use quiet';
  const length = string.$StringLength;
  const shift = shiftOf(string);
  if (shift === 0 && low > NARROW) return -1;
  if ($hasSimd()) {
    if (shift !== 0) return indexOfWideRange(string, low, high - low, start);
    const lows = $i8x16_splat(low);
    const widths = $i8x16_splat((high < NARROW ? high : NARROW) - low);
    for (const units = $loadU32(string, UNITS); start < length; start += 16) {
      const distances = $i8x16_sub($loadVector(string, units, start), lows);
      const found = $i8x16_bitmask($i8x16_eq($i8x16_min_u(distances, widths), distances));
      if (found !== 0) return withinString(start + $i32_ctz(found), string);
    }
    return -1;
  }
  for (; start < length; start++) if ($charCode(string, start) - low <= high - low) return start;
  return -1;
}

/** @param {ref} string @param {u32} low @param {u32} width @param {u32} start @returns {i32} */
function indexOfWideRange(string, low, width, start) {
  const units = $loadU32(string, UNITS);
  const end = units + (string.$StringLength << 1);
  const lows = $i16x8_splat(low);
  const widths = $i16x8_splat(width);
  for (let at = units + (start << 1); at < end; ) {
    const found = lanesUpTo($i16x8_sub(vectorAt(at, 0), lows), widths);
    if (found !== 0) return withinString((at + $i32_ctz(found) - units) >>> 1, string);
    for (at += 16; at < end; at += 64) {
      const first = $i16x8_min_u($i16x8_sub(vectorAt(at, 0), lows), $i16x8_sub(vectorAt(at, 16), lows));
      const second = $i16x8_min_u($i16x8_sub(vectorAt(at, 32), lows), $i16x8_sub(vectorAt(at, 48), lows));
      if (lanesUpTo($i16x8_min_u(first, second), widths) !== 0) break;
    }
  }
  return -1;
}

/** @param {v128} units @param {v128} limits @returns {u32} Two bits for each unit that is not above its limit. */
function lanesUpTo(units, limits) {
  'use inline';
  return $i8x16_bitmask($i16x8_eq($i16x8_min_u(units, limits), units));
}

/** @param {u32} unit @param {u32} shift @returns {v128} */
function repeated(unit, shift) {
  'use inline';
  return $i16x8_splat(shift === 0 ? unit * 0x101 : unit);
}

/**
 * A bit at the first byte of each unit that starts a pair, among the 16 bytes at the address.
 * @param {u32} at @param {v128} firsts @param {v128} seconds @param {u32} gap @param {u32} shift @returns {u32}
 */
function pairsAt(at, firsts, seconds, gap, shift) {
  'use inline';
  const later = vectorAt(at + (gap << shift), 0);
  const bytes = $i8x16_bitmask($v128_and($i8x16_eq(vectorAt(at, 0), firsts), $i8x16_eq(later, seconds)));
  return bytes & (bytes >>> shift) & (shift === 0 ? 0xffff : 0x5555);
}

/** @param {ref} string @param {u32} first @param {u32} second @param {u32} gap @param {u32} start @returns {i32} */
export function indexOfPair(string, first, second, gap, start) {
  'use quiet';
  const end = string.$StringLength - gap;
  if ($hasSimd()) {
    const shift = shiftOf(string);
    if (shift === 0 && (first | second) > NARROW) return -1;
    const firsts = repeated(first, shift);
    const seconds = repeated(second, shift);
    const units = $loadU32(string, UNITS);
    for (let at = start << shift; at < end << shift; at += 16) {
      const found = pairsAt(units + at, firsts, seconds, gap, shift);
      if (found === 0) continue;
      const index = (at + $i32_ctz(found)) >>> shift;
      return index < end ? index : -1;
    }
    return -1;
  }
  // The -1 for no unit is above any end.
  for (start = indexOfUnit(string, first, start); start < end; start = indexOfUnit(string, first, start + 1)) {
    if ($charCode(string, start + gap) === second) return start;
  }
  return -1;
}

/** @param {ref} string @param {u32} first @param {u32} second @param {u32} gap @param {u32} end @returns {i32} */
export function lastIndexOfPair(string, first, second, gap, end) {
  'use quiet';
  if ($hasSimd()) {
    const shift = shiftOf(string);
    if (shift === 0 && (first | second) > NARROW) return -1;
    const firsts = repeated(first, shift);
    const seconds = repeated(second, shift);
    const units = $loadU32(string, UNITS);
    for (let at = units + (end << shift); at > units; at -= 16) {
      const found = pairsAt(at - 16, firsts, seconds, gap, shift);
      if (found === 0) continue;
      const address = at + 15 - $i32_clz(found);
      return address < units ? -1 : (address - units) >>> shift;
    }
    return -1;
  }
  while (end-- !== 0) if ($charCode(string, end) === first && $charCode(string, end + gap) === second) return end;
  return -1;
}

/** @param {ref} string @param {ref} view @param {u32} offset @param {u32} start @returns {u32} */
export function indexOfSet(string, view, offset, start) {
  'use quiet';
  const length = string.$StringLength;
  const table = view.$Data + offset;
  if ($hasSimd()) {
    // The lower half of a byte picks a row of the table, and the upper half a bit. A swizzle gives 0 from index 16 up.
    const asciiRows = vectorAt(table, 0);
    const otherRows = vectorAt(table, 16);
    const bits = $i64x2_splat(0x8040201008040201n);
    const halves = $i8x16_splat(0x0f);
    const tops = $i8x16_splat(0x80);
    const narrowest = $i16x8_splat(NARROW);
    const shift = shiftOf(string);
    for (const units = $loadU32(string, UNITS); start < length; start += 16) {
      const at = units + (start << shift);
      let bytes = vectorAt(at, 0);
      if (shift !== 0) {
        bytes = $i8x16_narrow_i16x8_u($i16x8_min_u(bytes, narrowest), $i16x8_min_u(vectorAt(at, 16), narrowest));
      }
      const row = $v128_and(bytes, $v128_or(halves, tops));
      const rows = $v128_or($i8x16_swizzle(asciiRows, row), $i8x16_swizzle(otherRows, $v128_xor(row, tops)));
      const bit = $i8x16_swizzle(bits, $v128_and($i16x8_shr_u(bytes, 4), halves));
      const found = $i8x16_bitmask($i8x16_eq($v128_and(rows, bit), bit));
      if (found !== 0) {
        start += $i32_ctz(found);
        break;
      }
    }
    return start < length ? start : length;
  }
  for (; start < length; start++) {
    const byte = $charCode(string, start) < NARROW ? $charCode(string, start) : NARROW;
    if ((($loadU8(table + (byte & 15) + ((byte >>> 7) << 4)) >>> ((byte >>> 4) & 7)) & 1) !== 0) break;
  }
  return start;
}

/** @param {ref} left @param {u32} start @param {ref} right @param {u32} from @param {u32} most @returns {u32} */
export function matchLength(left, start, right, from, most) {
  'use quiet';
  const shift = shiftOf(left);
  let count = 0;
  if (shift !== shiftOf(right)) {
    while (count !== most && $charCode(left, start + count) === $charCode(right, from + count)) count++;
    return count;
  }
  const a = $loadU32(left, UNITS) + (start << shift);
  const b = $loadU32(right, UNITS) + (from << shift);
  for (let at = 0; at < most << shift; at += 8) {
    const differences = $loadU64(a + at) ^ $loadU64(b + at);
    if (differences !== 0n) {
      count = (at + ($i32_wrap_i64($i64_ctz(differences)) >>> 3)) >>> shift;
      return count < most ? count : most;
    }
  }
  return most;
}
