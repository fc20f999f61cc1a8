// The intrinsics of BigInts, in standard JavaScript. A BigInt is its sign and a list of digits.

import './intrinsics.js';

const BASE = 2 ** 32;

/** The sources have a few literals, all of one digit. */
const cell = (x) => (typeof x === 'bigint' ? { digits: x ? [Math.abs(Number(x))] : [], negative: x < 0n } : x);

/** Adds a multiple of a magnitude, or subtracts it. */
function accumulate({ digits }, at, source, factor, sign) {
  for (let index = 0, carry = 0; index < source.length || carry !== 0; index++) {
    const digit = source[index] ?? 0;
    const sum = digits[at + index] + carry + sign * (Math.imul(digit, factor) >>> 0);
    if (Number.isNaN(sum)) throw new Error('the digits do not fit');
    digits[at + index] = sum >>> 0;
    carry = Math.floor(sum / BASE) + sign * globalThis.$mulHigh(digit, factor);
  }
}

function finish({ digits }, negative) {
  while (digits.at(-1) === 0) digits.pop();
  return digits.length > 0 ? { digits, negative } : 0n;
}

function lowWords(x) {
  const [low = 0, high = 0] = cell(x).digits;
  return cell(x).negative ? [-low | 0, low === 0 ? -high | 0 : ~high] : [low | 0, high | 0];
}

globalThis.$createBigInt = (count) => ({ digits: new Array(count).fill(0), negative: false });
globalThis.$finishBigInt = finish;
globalThis.$digitCount = (x) => cell(x).digits.length;
globalThis.$digit = (x, index) => cell(x).digits[index];
globalThis.$isNegative = (x) => cell(x).negative;
globalThis.$setDigit = (x, index, digit) => (x.digits[index] = digit >>> 0);
globalThis.$copyDigits = (x, to, source, from, count) => {
  for (let index = 0; index < count; index++) x.digits[to + index] = cell(source).digits[from + index];
};
globalThis.$addDigits = (x, at, added) => accumulate(x, at, cell(added).digits, 1, 1);
globalThis.$subtractDigits = (x, at, taken, factor) => accumulate(x, at, cell(taken).digits, factor, -1);
globalThis.$multiplyDigits = (product, x, y) =>
  cell(y).digits.forEach((digit, at) => accumulate(product, at, cell(x).digits, digit, 1));
globalThis.$bigIntHalf = (x, index) => lowWords(x)[index];
