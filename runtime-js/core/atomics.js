// Accesses that other threads see whole and in order. `builtins/binary/threads.js` has the same numbers.

const LOAD = 0;
const STORE = 1;
const ADD = 2;
const SUB = 3;
const AND = 4;
const OR = 5;
const XOR = 6;
const EXCHANGE = 7;
const COMPARE_EXCHANGE = 8;
const COMPARE_EXCHANGE_8 = 9;
const COMPARE_EXCHANGE_16 = 10;
const COMPARE_EXCHANGE_64 = 11;
const WAIT = 12;
const WAIT_64 = 13;

/** Longer than anything runs, yet its nanoseconds fit in 63 bits. */
const FOREVER = 9e12;

/**
 * It stays out of line: the baseline compiler of Node 20 corrupts operands that are pending across a wait.
 * @param {boolean} isWide @param {u32} address @param {u32} x @param {f64} milliseconds @returns {i32}
 */
function wait(isWide, address, x, milliseconds) {
  'use cold';
  const timeout = milliseconds < FOREVER ? $i64_trunc_sat_f64_s(milliseconds * 1e6) : ~0n;
  return isWide ? $atomicWaitU64(address, $loadU64(x), timeout) : $atomicWaitU32(address, x, timeout);
}

/** @param {u32} operation @param {ref} view @param {u32} offset @param {u32} x @param {f64} y @returns {i32} */
export function atomic(operation, view, offset, x, y) {
  'use inline';
  const address = view.$Data + offset;
  if (operation === LOAD) return $atomicLoadU32(address);
  if (operation === ADD) return $atomicAddU32(address, x);
  if (operation === SUB) return $atomicSubU32(address, x);
  if (operation === AND) return $atomicAndU32(address, x);
  if (operation === OR) return $atomicOrU32(address, x);
  if (operation === XOR) return $atomicXorU32(address, x);
  if (operation === EXCHANGE) return $atomicExchangeU32(address, x);
  if (operation === COMPARE_EXCHANGE) return $atomicCompareExchangeU32(address, x, $wrap_integer(y));
  if (operation === COMPARE_EXCHANGE_8) return $atomicCompareExchangeU8(address, x, $wrap_integer(y));
  if (operation === COMPARE_EXCHANGE_16) return $atomicCompareExchangeU16(address, x, $wrap_integer(y));
  if (operation === WAIT || operation === WAIT_64) return wait(operation === WAIT_64, address, x, y);
  if (operation === STORE) $atomicStoreU32(address, x);
  else if (operation === COMPARE_EXCHANGE_64) {
    $storeU64(x, 0, $atomicCompareExchangeU64(address, $loadU64(x), $loadU64(x, 8)));
  } else return $atomicNotifyU32(address, x);
  return 0;
}
