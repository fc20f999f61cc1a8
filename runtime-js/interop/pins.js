// The host's views of the module's own storage. A buffer stays pinned while any of them is alive and not released.

import { requireOpen } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */
/**
 * @typedef {object} Pin
 * @property {Connection} connection
 * @property {number} index
 * @property {number} address
 * @property {number} size
 * @property {number} users
 */
/** @typedef {ReturnType<typeof import('./tags.js').viewClass>} ViewClass */
/** @typedef {{ pin: Pin, View: ViewClass, offset: number, length: number, isReleased?: boolean }} Place */

/** The start of an imported memory belongs to no instance. */
const TABLES = 1 << 17;
const IDENTITY = 512;

/** @type {WeakMap<object, Place>} */
const places = new WeakMap();
const finalizer = new FinalizationRegistry(letGo);

export const nextIndex = (/** @type {Connection} */ { freePins, pins }) => freePins.at(-1) ?? pins.size;

/**
 * @param {Connection} connection
 * @param {number} address
 * @param {number} size
 * @returns {Pin}
 */
export function addPin(connection, address, size) {
  const pin = { connection, index: nextIndex(connection), address, size, users: 0 };
  connection.freePins.pop();
  connection.pins.set(address, pin);
  return pin;
}

/**
 * Pins a buffer if the module still has it.
 * @param {Connection} connection
 * @param {number} candidate
 * @param {number} address
 * @param {number} size
 * @returns {Pin | 0}
 */
export function pinCandidate(connection, candidate, address, size) {
  return connection.raw['jz:pin'](candidate, nextIndex(connection)) && addPin(connection, address, size);
}

/** @param {Place} place */
export function createView(place) {
  const { pin, View, offset, length } = place;
  const { connection } = pin;
  try {
    if (!connection.isShared) /** @type {any} */ (connection.memory).toResizableBuffer?.();
  } catch {
    // The memory has no maximum, so growing it detaches its views.
  }
  const view = new View(connection.views[0].buffer, pin.address + offset, length);
  pin.users++;
  places.set(view, place);
  // Another thread may still use the storage when this one's view is collected.
  if (!connection.isShared) finalizer.register(view, pin, place);
  return view;
}

/** @param {Pin} pin */
export function letGo(pin) {
  const { connection, address, index } = pin;
  if (--pin.users > 0 || connection.isClosed) return;
  connection.pins.delete(address);
  connection.freePins.push(index);
  connection.raw['jz:unpin'](index);
}

/** @param {ArrayBufferView} view */
export function release(view) {
  const place = places.get(view);
  if (!place || place.isReleased) return;
  place.isReleased = true;
  finalizer.unregister(place);
  letGo(place.pin);
}

/**
 * @template {ArrayBufferView} View
 * @param {View} view
 * @returns {View}
 */
export function refresh(view) {
  const place = places.get(view);
  if (!place || place.isReleased || view.buffer.byteLength > 0) return view;
  const fresh = createView({ ...place });
  release(view);
  return fresh;
}

/**
 * Each thread has a buffer object of its own for a shared memory, so the memory holds a random number to know it by.
 * @param {ArrayBufferLike} own
 * @param {ArrayBufferLike} other
 */
function isSameMemory(own, other) {
  const word = new Int32Array(own, IDENTITY, 1);
  Atomics.compareExchange(word, 0, 0, (Math.random() * 2 ** 31) | 1);
  return other.byteLength > TABLES && word[0] === new Int32Array(other, IDENTITY, 1)[0];
}

/**
 * Where a view is in the module's memory, if it is. Without a pin, its storage is another instance's.
 * @param {Connection} connection
 * @param {ArrayBufferView} view
 * @param {ArrayBufferLike} buffer
 * @param {number} length
 * @returns {{ pin?: Pin, offset: number, length: number } | undefined}
 */
export function locate(connection, view, buffer, length) {
  const place = places.get(view);
  if (place) {
    const isOwn = requireOpen(place.pin.connection) === connection;
    if (place.isReleased) throw new TypeError('The view has been released');
    // During a call, the module may have just grown the memory itself.
    if (length < place.length && !(isOwn && !connection.args)) {
      throw new TypeError('The view was detached when the memory grew; use memory.refresh(view)');
    }
    if (isOwn) return place;
  }
  const { isShared } = connection;
  const own = connection.views[0].buffer;
  if (isShared ? buffer instanceof ArrayBuffer : buffer !== own) return;
  if (!isShared || isSameMemory(own, buffer)) {
    for (const pin of connection.pins.values()) {
      const offset = view.byteOffset - pin.address;
      if (offset >= 0 && offset + view.byteLength <= pin.size) return { pin, offset, length };
    }
    if (connection.details.memory && view.byteOffset >= TABLES) return { offset: 0, length };
  }
  throw new TypeError('The view is not of storage that the memory gave out');
}

/**
 * Replaces the views that a call stored on the host's objects and then detached.
 * @param {Connection} connection
 */
export function refreshStored({ stored, depth }) {
  for (const [object, keys] of stored) {
    for (const key of keys) {
      const view = Reflect.getOwnPropertyDescriptor(object, key)?.value;
      const fresh = refresh(view);
      if (!Object.is(fresh, view)) Reflect.set(object, key, fresh);
    }
  }
  if (depth === 0) stored.clear();
}
