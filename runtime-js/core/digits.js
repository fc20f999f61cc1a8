// The inner loops of BigInt arithmetic. Digits come in pairs, and one past the count is 0.

import { DIGITS } from './cells.js';
import { digitCount } from './primitives.js';

/** @param {ref} value @param {u32} index @returns {u32} */
function digitAddress(value, index) {
  'use inline';
  return value + DIGITS + (index << 2);
}

/** @param {u32} address @returns {i64} */
function wideDigit(address) {
  'use inline';
  return $i64_extend_i32_u($loadU32(address));
}

/** @param {u32} address @param {i64} sum @returns {i64} The upper half. */
function storeDigit(address, sum) {
  'use inline';
  $storeU32(address, 0, $i32_wrap_i64(sum));
  return $i64_shr_u(sum, 32n);
}

/** @param {ref} target @param {u32} to @param {ref} source @param {u32} from @param {u32} count */
export function copyDigits(target, to, source, from, count) {
  $memoryCopy(digitAddress(target, to), digitAddress(source, from), count << 2);
}

/** @param {ref} target @param {u32} at @param {ref} added */
export function addDigits(target, at, added) {
  let to = digitAddress(target, at);
  let from = digitAddress(added, 0);
  let carry = 0n;
  for (const end = digitAddress(added, digitCount(added) & -2); from !== end; from += 8, to += 8) {
    const pair = $loadU64(from);
    const partial = pair + $loadU64(to);
    const sum = partial + carry;
    $storeU64(to, 0, sum);
    carry = $i64_extend_i32_u($i64_lt_u(partial, pair) | $i64_lt_u(sum, partial));
  }
  if ((digitCount(added) & 1) !== 0) carry += wideDigit(from);
  for (const end = digitAddress(target, digitCount(target)); carry !== 0n && to !== end; to += 4) {
    carry = storeDigit(to, carry + wideDigit(to));
  }
}

/** @param {ref} target @param {u32} at @param {ref} taken @param {u32} factor */
export function subtractDigits(target, at, taken, factor) {
  let to = digitAddress(target, at);
  let from = digitAddress(taken, 0);
  let borrow = 0n;
  if (factor === 1) {
    for (const end = digitAddress(taken, digitCount(taken) & -2); from !== end; from += 8, to += 8) {
      const pair = $loadU64(to);
      const partial = pair - $loadU64(from);
      $storeU64(to, 0, partial - borrow);
      borrow = $i64_extend_i32_u($i64_lt_u(pair, partial) | $i64_lt_u(partial, borrow));
    }
  }
  // Subtracting from a digit is adding to its complement.
  const multiple = $i64_extend_i32_u(factor);
  for (const end = digitAddress(taken, digitCount(taken)); from !== end; from += 4, to += 4) {
    const sum = wideDigit(from) * multiple + $i64_extend_i32_u($loadU32(to) ^ -1) + borrow;
    $storeU32(to, 0, $i32_wrap_i64(sum) ^ -1);
    borrow = $i64_shr_u(sum, 32n);
  }
  for (const end = digitAddress(target, digitCount(target)); borrow !== 0n && to !== end; to += 4) {
    borrow = storeDigit(to, wideDigit(to) - borrow) & 1n;
  }
}

/** Takes two digits of `y` at a time. @param {ref} target @param {ref} x @param {ref} y */
export function multiplyDigits(target, x, y) {
  const end = digitAddress(x, digitCount(x));
  for (let row = 0; row < digitCount(y); row += 2) {
    const first = wideDigit(digitAddress(y, row));
    const second = wideDigit(digitAddress(y, row + 1));
    let to = digitAddress(target, row);
    let carry = 0n;
    let nextCarry = 0n;
    for (let from = digitAddress(x, 0); from !== end; from += 4, to += 4) {
      const digit = wideDigit(from);
      const sum = digit * second + nextCarry + storeDigit(to, digit * first + wideDigit(to) + carry);
      carry = sum & 0xffffffffn;
      nextCarry = $i64_shr_u(sum, 32n);
    }
    $storeU64(to, 0, carry | (nextCarry << 32n));
  }
}
