// The host's views of the module's own storage. A buffer stays pinned while any of them is alive and not released.

import { viewClass } from './tags.js';

/**
 * @typedef {object} Pin
 * @property {Pins} owner
 * @property {number} index
 * @property {number} address
 * @property {number} size
 * @property {number} users
 */
/** @typedef {{ pin: Pin, tag: number, offset: number, length: number, isReleased?: boolean }} Place */

/** @type {WeakMap<object, Place>} */
const places = new WeakMap();
/** @type {FinalizationRegistry<Pin>} */
const finalizer = new FinalizationRegistry((pin) => pin.owner.letGo(pin));

/** The start of an imported memory belongs to no instance. */
const TABLES = 1 << 17;
const IDENTITY = 512;

/**
 * Each thread has a buffer object of its own for a shared memory, so the memory holds a random number to know it by.
 * @param {ArrayBufferLike} buffer
 */
function identify(buffer, isOwn = false) {
  const word = new Int32Array(buffer, IDENTITY, 1);
  if (isOwn) Atomics.compareExchange(word, 0, 0, (Math.random() * 2 ** 32) | 1);
  return word[0];
}

/** @param {ArrayBufferView} view */
export function release(view) {
  const place = places.get(view);
  if (!place || place.isReleased) return;
  place.isReleased = true;
  finalizer.unregister(place);
  place.pin.owner.letGo(place.pin);
}

/**
 * @template {ArrayBufferView} View
 * @param {View} view
 * @returns {View}
 */
export function refresh(view) {
  const place = places.get(view);
  if (!place || place.isReleased || view.buffer.byteLength > 0) return view;
  const fresh = place.pin.owner.createView({ ...place });
  release(view);
  return fresh;
}

export class Pins {
  /** @type {Map<number, Pin>} */
  byAddress = new Map();
  /** @type {number[]} */
  #freeIndices = [];
  /**
   * The properties of the host's objects that views were stored in during this call.
   * @type {Map<object, Set<PropertyKey>>}
   */
  #stored = new Map();
  #hasViews = false;
  /** Whether the host is answering the module, which may have just grown the memory. */
  isAnswering = false;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  #nextIndex() {
    return this.#freeIndices.at(-1) ?? this.byAddress.size;
  }

  /**
   * @param {number} address
   * @param {number} size
   */
  #add(address, size) {
    const pin = { owner: this, index: this.#nextIndex(), address, size, users: 0 };
    this.#freeIndices.pop();
    this.byAddress.set(address, pin);
    return pin;
  }

  /**
   * Returns whether the module still had the buffer.
   * @param {import('./reader.js').Copy} candidate
   * @param {boolean} isBorrowed The caller will let go of the pin itself.
   */
  pinCandidate({ candidate, address, copy }, isBorrowed) {
    if (!this.connection.raw['jz:pin'](candidate, this.#nextIndex())) return false;
    this.#add(address, copy.byteLength).users = +isBorrowed;
    return true;
  }

  /**
   * @param {number} tag
   * @param {Uint8Array} elements A typed array of that kind.
   */
  allocate(tag, elements) {
    const { connection } = this;
    const { byteLength, length } = elements;
    if (byteLength >= 2 ** 31) throw new RangeError(`Invalid length: ${length}`);
    const pin = this.#add(connection.run(connection.raw['jz:allocate'], byteLength, this.#nextIndex()), byteLength);
    const view = this.createView({ pin, tag, offset: 0, length });
    view.set(elements);
    return view;
  }

  /** @param {Place} place */
  createView(place) {
    const { connection } = this;
    const { pin, tag, offset, length } = place;
    try {
      if (!this.#hasViews && !connection.isShared) /** @type {any} */ (connection.memory).toResizableBuffer();
    } catch {
      // In this engine, growing the memory detaches its views.
    }
    this.#hasViews = true;
    const view = new (viewClass(tag))(connection.bytes.buffer, pin.address + offset, length);
    pin.users++;
    places.set(view, place);
    // Another thread may still use the storage when this one's view is collected.
    if (!connection.isShared) finalizer.register(view, pin, place);
    return view;
  }

  /** @param {Pin} pin */
  letGo(pin) {
    if (--pin.users > 0 || this.connection.isClosed) return;
    this.byAddress.delete(pin.address);
    this.#freeIndices.push(pin.index);
    this.connection.raw['jz:unpin'](pin.index);
  }

  /**
   * Where a view is in the module's memory, if it is. Without a pin, its storage is another instance's.
   * @param {any} view
   * @param {ArrayBufferLike} buffer
   * @returns {{ pin?: Pin, offset: number, length: number } | undefined}
   */
  locate(view, buffer) {
    const { bytes, isShared, details } = this.connection;
    const place = places.get(view);
    if (place) {
      const { owner } = place.pin;
      if (place.isReleased) throw new TypeError('The view has been released');
      if (owner.connection.isClosed) throw new TypeError('The view is from before memory.reset()');
      if (view.byteLength === 0 && place.length > 0 && !(this.isAnswering && owner === this)) {
        throw new TypeError('The view was detached when the memory grew; memory.refresh(view) gives a new one');
      }
      if (owner === this) return place;
    }
    if (isShared ? buffer instanceof ArrayBuffer : buffer !== bytes.buffer) return;
    const length = view.length ?? view.byteLength;
    if (!isShared || (buffer.byteLength > TABLES && identify(bytes.buffer, true) === identify(buffer))) {
      for (const pin of this.byAddress.values()) {
        const offset = view.byteOffset - pin.address;
        if (offset >= 0 && offset + view.byteLength <= pin.size) return { pin, offset, length };
      }
      if (details.memory && view.byteOffset >= TABLES) return { offset: 0, length };
    }
    throw new TypeError('The view is not within storage that the memory gave out');
  }

  /**
   * @param {object} object
   * @param {PropertyKey} key
   */
  noteStored(object, key) {
    this.#stored.set(object, (this.#stored.get(object) ?? new Set()).add(key));
  }

  /** Replaces the stored views that the rest of their call detached. */
  refreshStored() {
    if (this.#stored.size === 0) return;
    for (const [object, keys] of this.#stored) {
      for (const key of keys) {
        const view = Reflect.getOwnPropertyDescriptor(object, key)?.value;
        if (ArrayBuffer.isView(view) && view.buffer.byteLength === 0) Reflect.set(object, key, refresh(view));
      }
    }
    if (this.connection.depth === 0) this.#stored.clear();
  }
}
