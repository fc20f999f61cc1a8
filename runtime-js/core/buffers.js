// Buffers and views. A buffer's bytes follow its slots and never move, so a view keeps the address of its first one.

import {
  BUFFER_ROOM, DATA, DETAIL, FLOAT32_ARRAY, FLOAT64_ARRAY, INT16_ARRAY, INT32_ARRAY, INT8_ARRAY, PARTNER, SIZE, SLOTS,
  TRACKS, UINT16_ARRAY, UINT32_ARRAY, UINT8_ARRAY, UINT8_CLAMPED_ARRAY,
} from './cells.js';
import { newObject } from './objects.js';

/** Up to this many bytes, a loop is faster than the engine's `memory.fill`. */
const SHORT_FILL = 256;
/** Two bits for each kind of view, from the lowest: the base-2 logarithm of its element size. */
const VIEW_SHIFTS = 0b00_11_11_01_11_10_10_10_01_01_00_00_00;

/** @param {ref} view @returns {u32} */
function elementShift(view) {
  'use inline';
  // A shift count is taken modulo 32, which subtracts the first kind.
  return (VIEW_SHIFTS >>> (view.$Kind << 1)) & 3;
}

/** @param {u32} layout @param {ref} proto @param {u32} length @param {u32} capacity @returns {ref} */
export function createBuffer(layout, proto, length, capacity) {
  'use quiet';
  // With 8 to spare, the bytes can start on a multiple of 16, where vectors load fastest.
  const room = (capacity + 15) & -8;
  const buffer = newObject(layout, proto, room);
  let data = buffer + (SLOTS + 8);
  if ($hasHeaders()) {
    data += $loadU16(buffer, DETAIL) << 3;
    $storeU32(buffer, PARTNER, 0);
    $storeU32(buffer, BUFFER_ROOM, room);
  }
  data &= -16;
  $storeU32(buffer, DATA, data);
  $storeU32(buffer, SIZE, length);
  if (length > SHORT_FILL) $memoryFill(data, 0, length);
  else for (let at = 0; at < length; at += 8) $storeU64(data + at, 0, 0n);
  return buffer;
}

/** @param {u32} layout @param {ref} proto @param {u32} length @param {u32} data @returns {ref} */
export function adoptBuffer(layout, proto, length, data) {
  'use quiet';
  const buffer = createBuffer(layout, proto, 0, 0);
  $storeU32(buffer, DATA, data);
  $storeU32(buffer, SIZE, length);
  return buffer;
}

/** @param {ref} buffer @returns {u32} */
export function bufferLength(buffer) {
  'use quiet';
  'use inline';
  return $loadU32(buffer, SIZE);
}

/** @param {ref} buffer @param {u32} length */
export function resizeBuffer(buffer, length) {
  const old = bufferLength(buffer);
  if (length > old) $memoryFill(buffer.$Data + old, 0, length - old);
  $storeU32(buffer, SIZE, length);
}

/** @param {ref} target @param {u32} to @param {ref} source @param {u32} from @param {u32} count */
export function copyBytes(target, to, source, from, count) {
  $memoryCopy(target.$Data + to, source.$Data + from, count);
  $keep(target);
  $keep(source);
}

/** @param {ref} buffer @param {u32} start @param {u32} count @param {u32} byte */
export function fillBytes(buffer, start, count, byte) {
  $memoryFill(buffer.$Data + start, byte, count);
  $keep(buffer);
}

/** @param {u32} layout @param {ref} proto @param {ref} buffer @param {u32} offset @param {u32} length @returns {ref} */
export function createView(layout, proto, buffer, offset, length) {
  'use quiet';
  const view = newObject(layout, proto, 0);
  $storeU32(view, DATA, buffer.$Data + offset);
  $storeU32(view, SIZE, length);
  $storeU32(view, PARTNER, buffer);
  if ($hasHeaders()) $storeU32(view, TRACKS, 0);
  return view;
}

/**
 * The same, but a length of -1 follows the buffer's.
 * @param {u32} layout @param {ref} proto @param {ref} buffer @param {u32} offset @param {i32} length @returns {ref}
 */
export function createViewOrTracker(layout, proto, buffer, offset, length) {
  'use quiet';
  const view = createView(layout, proto, buffer, offset, length);
  if (length === -1) {
    $storeU32(view, SIZE, (bufferLength(buffer) - offset) >>> elementShift(view));
    $storeU32(view, TRACKS, 1);
  }
  return view;
}

/** @param {ref} view @returns {u32} */
export function viewOffset(view) {
  'use quiet';
  'use inline';
  return view.$Data - view.$Buffer.$Data;
}

/** @param {ref} view @returns {u32} */
export function viewLength(view) {
  'use quiet';
  const size = bufferLength(view.$Buffer);
  const offset = viewOffset(view);
  if (offset > size) return 0;
  const room = (size - offset) >>> elementShift(view);
  if ($loadU32(view, TRACKS) !== 0) return room;
  return view.$Size > room ? 0 : view.$Size;
}

/** @param {ref} view @param {u32} index @returns {f64} */
export function element(view, index) {
  'use quiet';
  const kind = view.$Kind;
  const address = view.$Data + (index << elementShift(view));
  if (kind === FLOAT64_ARRAY) return $loadF64(address);
  if (kind === FLOAT32_ARRAY) return $f64_promote_f32($loadF32(address));
  if (kind === UINT32_ARRAY) return $f64_convert_i32_u($loadU32(address));
  if (kind === INT32_ARRAY) return $f64_convert_i32_s($loadU32(address));
  if (kind === UINT16_ARRAY) return $f64_convert_i32_s($loadU16(address));
  if (kind === INT16_ARRAY) return $f64_convert_i32_s($loadI16(address));
  return $f64_convert_i32_s(kind === INT8_ARRAY ? $loadI8(address) : $loadU8(address));
}

/** @param {ref} view @param {u32} index @param {f64} value */
export function setElement(view, index, value) {
  const kind = view.$Kind;
  const address = view.$Data + (index << elementShift(view));
  if (kind === FLOAT64_ARRAY) {
    $storeF64(address, 0, value);
  } else if (kind === FLOAT32_ARRAY) {
    $storeF32(address, 0, $f32_demote_f64(value));
  } else if (kind === UINT8_CLAMPED_ARRAY) {
    $storeU8(address, 0, $clamp_u8(value));
  } else {
    const integer = $to_int32(value);
    if (kind <= UINT8_ARRAY) $storeU8(address, 0, integer);
    else if (kind <= UINT16_ARRAY) $storeU16(address, 0, integer);
    else $storeU32(address, 0, integer);
  }
}
