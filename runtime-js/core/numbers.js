// The slow cases of primitives that the back end otherwise expands in place.

const FRACTION_BITS = 52;
/** A double is its 53-bit significand times 2 to the power of its exponent field less this. */
const BIAS = 1075;

/** @param {f64} x @returns {u32} */
function exponentField(x) {
  'use inline';
  return $i32_wrap_i64($i64_reinterpret_f64(x) >> 52n) & 0x7ff;
}

/** @param {f64} x @returns {i64} */
function significand(x) {
  'use inline';
  const fraction = $i64_reinterpret_f64(x) & 0xfffffffffffffn;
  return exponentField(x) === 0 ? fraction << 1n : fraction | 0x10000000000000n;
}

/** @param {f64} x @returns {i32} */
export function toInt32(x) {
  'use quiet';
  // Scaling by 2^-32 and back is exact. NaN and the infinities leave NaN.
  const low = $f64_trunc(x) - $f64_trunc(x * 2.3283064365386963e-10) * 4294967296;
  return low === low ? $wrap_integer(low) : 0;
}

/** JavaScript's `%`, for all operands. @param {f64} x @param {f64} y @returns {f64} */
export function remainder(x, y) {
  'use quiet';
  if (x - x !== 0 || !$f64_truthy(y)) return (x * y) / (x * y);
  if ($f64_abs(x) < $f64_abs(y)) return x;
  const divisor = significand(y);
  let rest = significand(x) % divisor;
  // Long division, by as many bits at a time as fit above a significand.
  for (let bits = exponentField(x) - exponentField(y); bits !== 0; ) {
    const step = bits < 11 ? bits : 11;
    rest = (rest << $i64_extend_i32_u(step)) % divisor;
    bits -= step;
  }
  // The scale is applied in two exact steps, because it may be too small for a normal double.
  const field = exponentField(y);
  const half = field >>> 1;
  return $f64_copysign($f64_convert_i64_s(rest) * powerOfTwo(half - 537) * powerOfTwo(field - half + 537 - BIAS), x);
}

/** @param {i32} exponent @returns {f64} */
function powerOfTwo(exponent) {
  'use inline';
  return $f64_reinterpret_i64($i64_extend_i32_u(exponent + BIAS - FRACTION_BITS) << 52n);
}
