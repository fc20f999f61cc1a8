// What buffers and their views share: making them, and telling whether a view still fits.
//
// Optional slots record what few have. Of a buffer: `$maxLength` if it can be resized, `$shared` and `$detached`. Of a
// view on a resizable buffer: `$extent`, the bytes that the buffer needs to have, and `$tracksLength`.

import { DATA_VIEW, FLOAT16_ARRAY, INT8_ARRAY } from '../kinds.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { elementSize } from './scratch.js';

export const MAX_BYTES = 0x7fffffff;

/** False, and known to be, in a program that never resizes or detaches a buffer. */
let buffersChange = false;

/**
 * @param {any} buffer
 * @param {number} length
 */
export function resizeBuffer(buffer, length) {
  buffersChange = true;
  $resizeBuffer(buffer, length);
}

/**
 * https://tc39.es/ecma262/#sec-detacharraybuffer
 * @param {any} buffer
 */
export function detachBuffer(buffer) {
  buffer.$detached = true;
  resizeBuffer(buffer, 0);
}

/** @param {any} buffer */
export function isDetached(buffer) {
  'use inline';
  return buffersChange && buffer?.$detached !== undefined;
}

/** @param {any} buffer */
export function requireAttached(buffer) {
  'use inline';
  if (isDetached(buffer)) throwTypeError('The ArrayBuffer is detached');
}

/**
 * https://tc39.es/ecma262/#sec-istypedarrayoutofbounds, and the same for a DataView.
 * @param {View} view
 */
export function isOutOfBounds(view) {
  'use inline';
  if (!buffersChange) return false;
  const buffer = $viewBuffer(view);
  return isDetached(buffer) || (view?.$extent ?? 0) > $bufferLength(buffer);
}

/**
 * The length of a view, which must still fit.
 * @param {View} view
 */
export function checkedLength(view) {
  'use inline';
  if (isOutOfBounds(view)) throwTypeError('The view is detached or out of bounds');
  return $viewLength(view);
}

/**
 * @param {any} value
 * @returns {View}
 */
export function requireTypedArray(value) {
  'use inline';
  return $kind(value) >= INT8_ARRAY && $kind(value) < DATA_VIEW ? value : throwTypeError('Not a typed array');
}

/**
 * https://tc39.es/ecma262/#sec-allocatearraybuffer
 * @param {any} proto
 * @param {number} length
 * @param {number} [maxLength]
 */
export function allocateBuffer(proto, length, maxLength) {
  'use inline';
  const capacity = maxLength ?? length;
  if (capacity > MAX_BYTES) throwRangeError('Array buffer allocation failed');
  const buffer = $createBuffer(proto, length, capacity);
  if (maxLength !== undefined) buffer.$maxLength = maxLength;
  return buffer;
}

/**
 * `$createView` for a view that a program will see.
 * @param {number} kind A constant.
 * @param {any} proto
 * @param {any} buffer
 * @param {number} offset
 * @param {number} length
 * @returns {View}
 */
export function createView(kind, proto, buffer, offset, length) {
  'use inline';
  const view = $createView(kind, proto, buffer, offset, length);
  if (kind >= FLOAT16_ARRAY && kind !== DATA_VIEW) $intercept(view, 3);
  return view;
}

/**
 * A view on a buffer that a program gave.
 * @param {number} kind A constant.
 * @param {any} proto
 * @param {any} buffer
 * @param {number} offset
 * @param {number | undefined} length
 */
export function createViewOn(kind, proto, buffer, offset, length) {
  'use inline';
  requireAttached(buffer);
  const size = kind === DATA_VIEW ? 1 : elementSize(kind);
  const extent = offset + (length ?? 0) * size;
  const available = $bufferLength(buffer);
  if (extent > available) throwRangeError('The view does not fit in its buffer');
  if (buffer?.$maxLength === undefined) {
    if (length === undefined && (available & (size - 1)) !== 0) throwRangeError('The buffer ends within an element');
    return createView(kind, proto, buffer, offset, length ?? (available - offset) / size);
  }
  const view = createView(kind, proto, buffer, offset, length ?? -1);
  view.$extent = extent;
  if (length === undefined) view.$tracksLength = true;
  return view;
}

/**
 * Copies elements between typed arrays of one element size, which may overlap.
 * @param {View} target
 * @param {number} to
 * @param {View} source
 * @param {number} from
 * @param {number} count
 */
export function copyElements(target, to, source, from, count) {
  'use inline';
  if (count <= 0) return;
  const size = elementSize($kind(source));
  const sourceStart = $viewOffset(source) + from * size;
  $copyBytes($viewBuffer(target), $viewOffset(target) + to * size, $viewBuffer(source), sourceStart, count * size);
}
