// Buffers and views. The host reads and writes their bytes in place, and pins those that it keeps a view of.
//
// Whether the module still holds a view that it sent is the collector's to say: each is a *candidate*, held weakly.

import * as format from '../../interop/format.js';
import { hasThreads } from '../binary/threads.js';
import { ArrayBufferPrototype, Uint8ArrayPrototype } from '../host/originals.js';
import { BUFFER, DATA_VIEW, EPHEMERON, FLOAT16_ARRAY, UINT8_ARRAY } from '../kinds.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { earlierLoan, lend, lendKnown } from './loans.js';
import { put, take, takeInteger } from './message.js';
import { watch } from './references.js';

/** Whether other instances may live in the same memory. The compiler sets it. */
export let hasNeighbours = false;

const SharedArrayBufferPrototype = $Global.SharedArrayBuffer.prototype;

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

function pinnedPrototype() {
  return hasThreads ? SharedArrayBufferPrototype : ArrayBufferPrototype;
}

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
  // A copy of a shared buffer would be of no use, so that is always held.
  candidate.$key = hasThreads && buffer?.$shared ? SharedArrayBufferPrototype : buffer;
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
  if (hasNeighbours) {
    $host('probe jz:allocate');
    $host('probe jz:unpin');
  }
  const buffer = $createBuffer(pinnedPrototype(), length, length);
  if (hasThreads) buffer.$shared = true;
  const view = $createView(UINT8_ARRAY, Uint8ArrayPrototype, buffer, 0, length);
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
function takeBuffer(place) {
  'use shared';
  const index = take();
  const size = takeInteger();
  if (hasNeighbours && place === format.ADOPTED) {
    const adopted = $adoptBuffer(pinnedPrototype(), size, index);
    if (hasThreads) adopted.$shared = true;
    // The host keeps its view, and so the other instance the bytes, for as long as this buffer lives.
    watch(takeInteger(), adopted);
    return adopted;
  }
  const earlier = earlierLoan(place === format.OLD_LOAN ? ~exactly(index) : 0, BUFFER);
  if (earlier !== undefined) return earlier;
  const buffer = lend(exactly(index), $createBuffer(ArrayBufferPrototype, size, size));
  $host('lend', index, addressOf(buffer));
  return buffer;
}

export function receiveBuffer() {
  return takeBuffer(take());
}

/**
 * @param {number} kind A constant.
 * @param {any} proto
 */
export function receiveView(kind, proto) {
  $host('probe jz:allocate');
  $host('probe jz:unpin');
  const loan = takeInteger();
  const earlier = earlierLoan(loan, kind);
  if (earlier !== undefined) return earlier;
  const offset = takeInteger();
  const length = takeInteger();
  const place = take();
  const index = place === format.PINNED ? takeInteger() : -1;
  const pinned = pins === undefined ? undefined : itemAt(pins, index);
  if ($kind(pinned) === kind && $viewOffset(pinned) === offset && $viewLength(pinned) === length) {
    return lend(loan, pinned);
  }
  const view = $createView(kind, proto, pinned === undefined ? takeBuffer(place) : $viewBuffer(pinned), offset, length);
  if (kind >= FLOAT16_ARRAY && kind < DATA_VIEW) $intercept(view, 3);
  // Passing the same view again allocates nothing.
  if (pins !== undefined && index >= 0) $setItem(pins, index, view);
  return lendKnown(loan, view);
}
