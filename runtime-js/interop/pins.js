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
   * @param {number} length
   */
  allocate(tag, length) {
    const { connection } = this;
    const size = length * /** @type {any} */ (viewClass(tag)).BYTES_PER_ELEMENT;
    if (!(Number.isInteger(length) && size >= 0 && size < 2 ** 31)) throw new RangeError(`Invalid length: ${length}`);
    const allocate = connection.raw['jz:allocate'];
    if (!allocate || size === 0) return new (viewClass(tag))(new ArrayBuffer(size), 0, length);
    const pin = this.#add(
      connection.run(() => allocate(size, this.#nextIndex())),
      size,
    );
    return this.createView({ pin, tag, offset: 0, length });
  }

  /** @param {Place} place */
  createView(place) {
    if (!this.#hasViews) {
      this.#hasViews = true;
      try {
        /** @type {any} */ (this.connection.memory).toResizableBuffer();
      } catch {
        // In this engine, growing the memory detaches its views.
      }
    }
    const { pin, tag, offset, length } = place;
    const view = new (viewClass(tag))(this.connection.bytes.buffer, pin.address + offset, length);
    pin.users++;
    places.set(view, place);
    finalizer.register(view, pin, place);
    return view;
  }

  /** @param {Pin} pin */
  letGo(pin) {
    if (--pin.users > 0) return;
    this.byAddress.delete(pin.address);
    this.#freeIndices.push(pin.index);
    this.connection.raw['jz:unpin'](pin.index);
  }

  /**
   * Where a view is in the module's storage, if it is.
   * @param {any} view
   * @param {ArrayBufferLike} buffer
   * @returns {Omit<Place, 'tag'> | undefined}
   */
  locate(view, buffer) {
    const place = places.get(view);
    if (place) {
      if (place.isReleased) throw new TypeError('The view has been released');
      if (place.pin.owner.connection.isClosed) throw new TypeError('The view is from before memory.reset()');
      if (buffer.byteLength === 0 && !(this.isAnswering && place.pin.owner === this)) {
        throw new TypeError('The view was detached when the memory grew; memory.refresh(view) gives a new one');
      }
      return place.pin.owner === this ? place : undefined;
    }
    if (buffer !== this.connection.bytes.buffer) return undefined;
    for (const pin of this.byAddress.values()) {
      const offset = view.byteOffset - pin.address;
      if (offset >= 0 && offset + view.byteLength <= pin.size)
        return { pin, offset, length: view.length ?? view.byteLength };
    }
    throw new TypeError('The view is not within storage that the module gave out');
  }

  /** @param {ArrayBufferView} view */
  #placeOf(view) {
    const place = places.get(view);
    return place?.pin.owner === this && !place.isReleased ? place : undefined;
  }

  /** @param {ArrayBufferView} view */
  release(view) {
    const place = this.#placeOf(view);
    if (!place) return;
    place.isReleased = true;
    finalizer.unregister(place);
    this.letGo(place.pin);
  }

  /**
   * @template {ArrayBufferView} View
   * @param {View} view
   * @returns {View}
   */
  refresh(view) {
    const place = this.#placeOf(view);
    if (!place || view.buffer.byteLength > 0) return view;
    const fresh = this.createView({ ...place });
    this.release(view);
    return fresh;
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
        if (ArrayBuffer.isView(view) && view.buffer.byteLength === 0) Reflect.set(object, key, this.refresh(view));
      }
    }
    if (this.connection.depth === 0) this.#stored.clear();
  }
}
