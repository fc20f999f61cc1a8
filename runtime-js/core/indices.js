// Doubles as indices, where size matters. Each function gives a number that is above every length if there is no index.

/** Adding this to a whole number below 2^32 leaves the number in the low bits. */
const MAGIC = 6755399441055744;
const MAGIC_BITS = 0x4338000000000000n;

/** `MAGIC`, until a term of some index has had a fraction, and an infinity from then on. @type {f64} */
let bias = MAGIC;

/** @param {f64} x @returns {u32} */
export function exactIndex(x) {
  'use quiet';
  const index = $wrap_integer(x);
  return $f64_convert_i32_u(index) === x ? index : -1;
}

/** The same, and faster, for a sum or product of whole numbers and noted terms. @param {f64} x @returns {u32} */
export function wholeIndex(x) {
  'use quiet';
  const bits = $i64_reinterpret_f64(x + bias) - MAGIC_BITS;
  if (bits < 0x100000000n) return $i32_wrap_i64(bits);
  // An engine would not inline a call here that it has not seen made, and the loop around would lose its registers.
  const index = $wrap_integer(x);
  return $f64_convert_i32_u(index) === x ? index : -1;
}

/** @param {f64} x */
export function noteTerm(x) {
  'use quiet';
  if ($f64_floor(x) < x) bias = x / 0;
}
