// IEEE 754 binary16.

import { powerOfTwo } from '../numbers/binary.js';

/** 2^-14 */
const MIN_NORMAL = 0.00006103515625;
/** 2^24: the subnormal numbers in 1. */
const SUBNORMAL_STEPS = 16777216;

/** @param {number} x */
export function f16round(x) {
  const size = $abs(x);
  if (!(size < 65520)) return x * Infinity;
  // The last bit of this is worth as much as the last bit of the result.
  const rounder = powerOfTwo(($highWord($max(size, MIN_NORMAL)) >> 20) - 1023 + 42);
  return $copySign(size + rounder - rounder, x);
}

/** @param {number} x */
export function float16Bits(x) {
  if (x !== x) return 0x7e00;
  const sign = ($highWord(x) >>> 16) & 0x8000;
  const size = $abs(f16round(x));
  if (size === Infinity) return sign | 0x7c00;
  return sign | (size < MIN_NORMAL ? size * SUBNORMAL_STEPS : ($highWord(size) >> 10) - (1008 << 10));
}

/** @param {number} bits */
export function float16Value(bits) {
  const rest = bits & 0x7fff;
  if (rest > 0x7c00) return NaN;
  const size =
    rest < 0x400 ? rest / SUBNORMAL_STEPS : rest === 0x7c00 ? Infinity : $fromWords((rest + (1008 << 10)) << 10, 0);
  return bits & 0x8000 ? -size : size;
}
