// Buffers and views. The host reads and writes their bytes in place, and pins those that it keeps a view of.
//
// Whether the module still holds a view that it sent is the collector's to say: each is a *candidate*, held weakly.

import * as format from '../../interop/format.js';
import { ArrayBufferPrototype, Uint8ArrayPrototype } from '../host/originals.js';
import { BUFFER, DATA_VIEW, EPHEMERON, FLOAT16_ARRAY, UINT8_ARRAY } from '../kinds.js';
import { exactly, storeAt } from './lists.js';
import { lend, loanAt } from './loans.js';
import { put, take, takeInteger } from './message.js';

/**
 * Ephemerons from a buffer to a view of it.
 * @type {any[] | undefined}
 */
let candidates;
/**
 * A view of each pinned buffer, by the index that the host gave it.
 * @type {View[] | undefined}
 */
let pins;
let pinCount = 0;

/** @param {any} buffer */
function addressOf(buffer) {
  return $address($createView(UINT8_ARRAY, null, buffer, 0, 0));
}

/** @param {any} buffer */
export function sendBuffer(buffer) {
  put(format.BUFFER);
  put(addressOf(buffer));
  put($bufferLength(buffer));
}

/** @param {View} view */
export function sendView(view) {
  const buffer = $viewBuffer(view);
  const candidate = $create(EPHEMERON, null);
  candidate.$key = buffer;
  candidate.$value = view;
  candidates ??= [];
  put($kind(view));
  put($min($viewOffset(view), $bufferLength(buffer)));
  put($viewLength(view));
  put($address(view) - $viewOffset(view));
  put($bufferLength(buffer));
  put($arrayLength(candidates));
  $append(candidates, candidate);
}

/**
 * @param {number} index
 * @param {View} view
 */
function pin(index, view) {
  pins ??= [];
  storeAt(pins, exactly(index), view);
  pinCount++;
}

/**
 * Returns 1 if the candidate is still alive, and so pinned. The candidate -1 dismisses them all.
 * @param {number} candidate
 * @param {number} index
 */
export function pinCandidate(candidate, index) {
  if (candidates === undefined) return 0;
  $host('probe jz:pin');
  $host('probe jz:unpin');
  const view = candidate < 0 ? undefined : $item(candidates, exactly(candidate)).$value;
  if (candidate < 0) candidates = undefined;
  if (view === undefined) return 0;
  pin(index, view);
  return 1;
}

/**
 * Returns the address of the new bytes.
 * @param {number} size
 * @param {number} index
 */
export function allocatePinned(size, index) {
  const length = exactly(size);
  const view = $createView(
    UINT8_ARRAY,
    Uint8ArrayPrototype,
    $createBuffer(ArrayBufferPrototype, length, length),
    0,
    length,
  );
  pin(index, view);
  return $address(view);
}

/** @param {number} index */
export function unpin(index) {
  if (pins === undefined) return 0;
  storeAt(pins, exactly(index), undefined);
  if (--pinCount === 0) pins = undefined;
  return 0;
}

/** @param {number} place */
function takeLentBuffer(place) {
  'use shared';
  const index = takeInteger();
  const size = takeInteger();
  const earlier = loanAt(place === format.OLD_LOAN ? index : -1);
  if ($kind(earlier) === BUFFER) return earlier;
  const buffer = lend(index, $createBuffer(ArrayBufferPrototype, size, size));
  $host('lend', index, addressOf(buffer));
  return buffer;
}

export function receiveBuffer() {
  return takeLentBuffer(take());
}

/**
 * @param {number} kind A constant.
 * @param {any} proto
 */
export function receiveView(kind, proto) {
  $host('probe jz:allocate');
  $host('probe jz:unpin');
  const loan = takeInteger();
  const earlier = loanAt(~loan);
  if ($kind(earlier) === kind) return earlier;
  const offset = takeInteger();
  const length = takeInteger();
  const place = take();
  const pinned = place === format.PINNED && pins !== undefined ? $item(pins, takeInteger()) : undefined;
  if ($kind(pinned) === kind && $viewOffset(pinned) === offset && $viewLength(pinned) === length)
    return lend(loan, pinned);
  const buffer = pinned === undefined ? takeLentBuffer(place) : $viewBuffer(pinned);
  const view = $createView(kind, proto, buffer, offset, length);
  if (kind >= FLOAT16_ARRAY && kind < DATA_VIEW) $intercept(view, 3);
  return lend(loan, view);
}
