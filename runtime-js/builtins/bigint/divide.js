// Division of BigInts.

import { throwRangeError } from '../objects/errors.js';
import { addMagnitudes, bigAdd, bigSubtract } from './add.js';
import { BASE, compareMagnitudes, copyMagnitude, digitAt, fromWords, sliceDigits, withSign } from './digits.js';
import { bigMultiply } from './multiply.js';

/** @typedef {{ quotient: bigint, remainder: bigint }} Division */

/** The digits in both quotient and divisor from which dividing recursively is faster. */
const RECURSIVE_DIGITS = 64;

/**
 * Divides a magnitude by one digit, half a digit at a time so that doubles are exact. Returns the remainder.
 * @param {bigint} x
 * @param {number} divisor
 * @param {bigint | undefined} quotient Unfinished, and as long as `x`.
 */
function divideByDigit(x, divisor, quotient) {
  'use inline';
  let rest = 0;
  for (let index = $digitCount(x) - 1; index >= 0; index--) {
    const digit = $digit(x, index);
    const upper = rest * 65536 + (digit >>> 16);
    const high = $floor(upper / divisor);
    const lower = (upper - high * divisor) * 65536 + (digit & 0xffff);
    const low = $floor(lower / divisor);
    rest = lower - low * divisor;
    if (quotient !== undefined) $setDigit(quotient, index, (high * 65536 + low) >>> 0);
  }
  return rest;
}

/**
 * Long division. Each digit is estimated in doubles from the leading 64 bits or more, and rounded so that it is right
 * or, rarely, one too large; so the divisor needs no normalizing.
 * @param {bigint} x No less than `y`.
 * @param {bigint} y
 * @returns {Division}
 */
function divideLong(x, y) {
  'use shared';
  const count = $digitCount(y);
  const steps = $digitCount(x) - count + 1;
  const rest = $createBigInt(steps + count);
  copyMagnitude(rest, 0, x);
  const quotient = $createBigInt(steps);
  const inverse = 1 / ($digit(y, count - 1) + (digitAt(y, count - 2) + digitAt(y, count - 3) / BASE) / BASE);
  for (let step = steps - 1; step >= 0; step--) {
    const top = step + count;
    const leading = $digit(rest, top) * BASE + $digit(rest, top - 1) + (count > 1 ? $digit(rest, top - 2) / BASE : 0);
    let digit = $min($floor(leading * inverse + 1 / 65536), BASE - 1) >>> 0;
    const before = $digit(rest, top);
    // With the top digit at its largest, no borrow runs on into the zeros above.
    $setDigit(rest, top, 0xffffffff);
    $subtractDigits(rest, step, y, digit);
    if (0xffffffff - $digit(rest, top) > before) {
      digit = (digit - 1) >>> 0;
      $setDigit(rest, top, 0);
      $addDigits(rest, step, y);
    }
    $setDigit(rest, top, 0);
    $setDigit(quotient, step, digit);
  }
  return {
    quotient: $finishBigInt(quotient, false),
    remainder: sliceDigits($finishBigInt(rest, false), 0, count, false),
  };
}

/**
 * Halves a long quotient, and finds a short one from the leading digits alone, so that multiplication does the work.
 * @param {bigint} x Not negative.
 * @param {bigint} y Positive.
 * @returns {Division}
 */
export function divideNaturals(x, y) {
  'use shared';
  if (compareMagnitudes(x, y) < 0) return { quotient: 0n, remainder: x };
  const length = $digitCount(x);
  const count = $digitCount(y);
  const excess = length - count;
  if (excess < RECURSIVE_DIGITS || count < RECURSIVE_DIGITS) return divideLong(x, y);
  const dropped = count - excess - 2;
  if (dropped > 0) {
    const guess = divideNaturals(sliceDigits(x, dropped, length, false), sliceDigits(y, dropped, count, false));
    const lowProduct = bigMultiply(guess.quotient, sliceDigits(y, 0, dropped, false));
    const remainder = bigSubtract(
      addMagnitudes(sliceDigits(x, 0, dropped, false), guess.remainder, dropped, false),
      lowProduct,
    );
    if (!$isNegative(remainder)) return { quotient: guess.quotient, remainder };
    return { quotient: bigSubtract(guess.quotient, 1n), remainder: bigAdd(remainder, y) };
  }
  const half = excess >> 1;
  const high = divideNaturals(sliceDigits(x, half, length, false), y);
  const low = divideNaturals(addMagnitudes(sliceDigits(x, 0, half, false), high.remainder, half, false), y);
  return { quotient: addMagnitudes(low.quotient, high.quotient, half, false), remainder: low.remainder };
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigDivide(x, y) {
  'use shared';
  if ($digitCount(y) === 0) throwRangeError('Division by zero');
  const negative = $isNegative(x) !== $isNegative(y);
  if ($digitCount(y) > 1) return withSign(divideNaturals(withSign(x, false), withSign(y, false)).quotient, negative);
  const quotient = $createBigInt($digitCount(x));
  divideByDigit(x, $digit(y, 0), quotient);
  return $finishBigInt(quotient, negative);
}

/**
 * @param {bigint} x
 * @param {bigint} y
 */
export function bigRemainder(x, y) {
  'use shared';
  if ($digitCount(y) === 0) throwRangeError('Division by zero');
  if (compareMagnitudes(x, y) < 0) return x;
  if ($digitCount(y) === 1) return fromWords(divideByDigit(x, $digit(y, 0), undefined), 0, $isNegative(x));
  return withSign(divideNaturals(withSign(x, false), withSign(y, false)).remainder, $isNegative(x));
}
