// Cube roots and the lengths of vectors.

import { powerOfTwo, productError } from '../numbers/binary.js';
import { leadingThird, rootError, sumError } from './extended.js';

/** @param {number} x */
export function cbrt(x) {
  'use shared';
  let size = $abs(x);
  let factor = 1;
  if (!(size > 1e-200 && size < 1e200)) {
    if (size === 0 || size - size !== 0) return x;
    factor = powerOfTwo(size < 1 ? -200 : 200);
    size *= powerOfTwo(size < 1 ? 600 : -600);
  }
  // A third of the bits is within 4% of the root, and one step of Halley's method within 2^-15.
  const guess = $fromWords((($highWord(size) * (1 / 3)) | 0) + 0x2a9f7800, 0);
  const guessCube = guess * guess * guess;
  const root = leadingThird(guess * ((guessCube + size + size) / (guessCube + guessCube + size)));
  const cube = root * root * root;
  const r = (size - cube) / cube;
  return $copySign((root + root * r * (1 / 3 - r * (1 / 9 - r * (5 / 81 - r * (10 / 243))))) * factor, x);
}

/**
 * The power of two to multiply by, so that the squares of numbers up to `largest` are exact in two doubles.
 * @param {number} largest
 */
function safeExponent(largest) {
  'use inline';
  return largest > 1e120 ? -600 : largest < 1e-120 ? 600 : 0;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
export function hypot(x, y, z) {
  if ($abs(x) === Infinity || $abs(y) === Infinity || $abs(z) === Infinity) return Infinity;
  const largest = $abs(x) + $abs(y) + $abs(z);
  if (!(largest > 0)) return largest;
  const exponent = safeExponent(largest);
  const factor = powerOfTwo(exponent);
  x *= factor;
  y *= factor;
  let sum = x * x + y * y;
  let tail = sumError(x * x, y * y) + productError(x, x) + productError(y, y);
  if (z !== 0) {
    z *= factor;
    tail += sumError(sum, z * z) + productError(z, z);
    sum += z * z;
  }
  const root = $sqrt(sum);
  return (root + rootError(root, sum, tail)) * powerOfTwo(-exponent);
}

/** @param {number[]} numbers */
export function hypotOfList(numbers) {
  let largest = 0;
  for (let index = 0; index < $arrayLength(numbers); index++) {
    const size = $abs($item(numbers, index));
    if (size === Infinity) return size;
    largest = $max(largest, size);
  }
  if (!(largest > 0)) return largest;
  const exponent = safeExponent(largest);
  let sum = 0;
  let tail = 0;
  for (let index = 0; index < $arrayLength(numbers); index++) {
    const x = $item(numbers, index) * powerOfTwo(exponent);
    tail += sumError(sum, x * x) + productError(x, x);
    sum += x * x;
  }
  const root = $sqrt(sum);
  return (root + rootError(root, sum, tail)) * powerOfTwo(-exponent);
}
