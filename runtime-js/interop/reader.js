// Reads the module's messages. Reading calls neither the module nor the host's code until the message is done.

import * as format from './format.js';
import { NAMES, SHARED_PROTOTYPES, viewClass } from './tags.js';

// What a message is for, which decides what a typed array of the module's becomes.

/** A copy. */
export const COPIED = 0;
/** A view if the module still holds it, and otherwise a copy. */
export const RETURNED = 1;
/** A copy, which is written back when the host's function returns. */
export const BORROWED = 2;
/** A view. */
export const STORED = 3;

/** Up to this length, a loop builds a string faster than one call with many arguments. */
const SHORT_STRING = 12;
const STRING_CHUNK = 8192;

/**
 * A buffer of the module's that the host had no view of.
 * @typedef {{ address: number, copy: ArrayBuffer, candidate: number }} Copy
 */

export const readValue = (/** @type {Reader} */ reader) => reader.value();

/**
 * @param {number} index Into ERROR_CLASSES.
 * @param {string} [message]
 */
export function createError(index, message) {
  return Reflect.construct(Error, [message], SHARED_PROTOTYPES[format.ERROR_PROTOTYPE + index].constructor);
}

export class Reader {
  /**
   * What AGAIN refers to.
   * @type {unknown[]}
   */
  #objects = [];
  /**
   * Lent arrays with their new contents.
   * @type {[import('./loans.js').Loan, unknown[]][] | undefined}
   */
  #updates;
  /**
   * By address. It exists once the message has had a buffer or a view.
   * @type {Map<number, Copy> | undefined}
   */
  #copies;
  /** @type {Map<string, unknown> | undefined} */
  #views;
  /**
   * The lent buffers that the message has views of.
   * @type {Set<import('./loans.js').Span> | undefined}
   */
  #spans;

  /**
   * @param {import('./connection.js').Connection} connection
   * @param {Float64Array} words
   * @param {Uint16Array} units
   * @param {number} at
   * @param {number} purpose
   */
  constructor(connection, words, units, at, purpose) {
    this.connection = connection;
    this.words = words;
    this.units = units;
    this.at = at;
    this.purpose = purpose;
  }

  /**
   * @template T
   * @param {(reader: Reader) => T} parse
   */
  run(parse) {
    const start = this.at;
    let result = parse(this);
    if (this.#copies) {
      const { pins, raw } = this.connection;
      const copies = [...this.#copies.values()].filter(({ candidate }) => candidate >= 0);
      const mayBeViews = copies.length > 0 && (this.purpose === RETURNED || this.purpose === STORED);
      const words = mayBeViews ? this.words.slice(start, this.at) : undefined;
      if (words && this.purpose === RETURNED) raw['jz:collect']?.();
      const held =
        this.purpose === COPIED ? [] : copies.filter((copy) => pins.pinCandidate(copy, this.purpose === BORROWED));
      raw['jz:pin']?.(-1, 0);
      if (words && held.length > 0) {
        // Now that those are pinned, a second reading makes views of them.
        [this.words, this.units, this.at] = [words, new Uint16Array(words.buffer), 0];
        [this.#objects, this.#updates, this.#views, this.#spans] = [[], undefined, undefined, undefined];
        result = parse(this);
      }
    }
    this.#updates?.forEach(([loan, contents]) => this.connection.loans.update(loan, contents));
    return result;
  }

  /** Gives the module what the host's function wrote to the views that it was passed. */
  returnBorrowed() {
    const { loans, pins } = this.connection;
    for (const span of this.#spans ?? []) loans.copyIn(span);
    for (const { address, copy, candidate } of this.#copies?.values() ?? []) {
      const pin = candidate < 0 ? undefined : pins.byAddress.get(address);
      if (!pin) continue;
      // The function may have transferred it.
      if (copy.byteLength > 0) this.connection.bytes.set(new Uint8Array(copy), address);
      pins.letGo(pin);
    }
  }

  take() {
    return this.words[this.at++];
  }

  /** @param {number} tag */
  takeIf(tag) {
    return this.words[this.at] === tag && ++this.at > 0;
  }

  /** The values up to END. */
  list() {
    const values = [];
    while (!this.takeIf(format.END)) values.push(this.value());
    return values;
  }

  /** @returns {any} */
  value() {
    const tag = this.take();
    switch (tag) {
      case format.UNDEFINED:
        return undefined;
      case format.NULL:
        return null;
      case format.BOOLEAN:
        return this.take() !== 0;
      case format.NUMBER:
        return this.take();
      case format.STRING:
        return this.#string();
      case format.SYMBOL:
        return this.connection.symbolFor(this.take(), this.take(), this.value());
      case format.BIGINT:
        return this.#bigInt();
      case format.REFERENCE:
        return this.connection.references.at(this.take());
      case format.HANDLE:
        return this.connection.handles.proxyFor(this.take(), this.take());
      case format.ARRAY:
        return this.#array();
      case format.BUFFER:
        return this.#buffer(this.take(), this.take());
      case format.MAP:
      case format.SET:
        return this.#collection(tag);
      case format.DATE:
        return this.#remember(new Date(this.take()));
      case format.RECORD:
        return this.#properties(this.#remember(this.take() ? {} : Object.create(null)));
      case format.ERROR:
        return this.#error();
      case format.AGAIN:
        return this.#objects[this.take()];
      case format.PROMISE:
        return this.connection.promiseFor(this.take());
      case format.OBJECT_CLASS:
        return Object;
      case format.WRAPPER:
        return Object(this.value());
      case format.REGEXP:
        return this.#remember(new RegExp(this.value(), this.value()));
      default:
        return this.#view(tag);
    }
  }

  /**
   * @template T
   * @param {T} object
   */
  #remember(object) {
    this.#objects.push(object);
    return object;
  }

  #string() {
    const length = this.take() | 0;
    const { units } = this;
    const start = this.at * 4;
    this.at += (length + 3) >>> 2;
    let text = '';
    if (length <= SHORT_STRING) {
      for (let index = 0; index < length; index++) text += String.fromCharCode(units[start + index]);
      return text;
    }
    for (let done = 0; done < length; done += STRING_CHUNK) {
      const chunk = units.subarray(start + done, start + Math.min(done + STRING_CHUNK, length));
      text += Reflect.apply(String.fromCharCode, null, chunk);
    }
    return text;
  }

  #bigInt() {
    const signedCount = this.take();
    let hex = '';
    for (let count = Math.abs(signedCount); count > 0; count--) hex = this.take().toString(16).padStart(8, '0') + hex;
    return signedCount < 0 ? -BigInt(`0x${hex}`) : BigInt(`0x0${hex}`);
  }

  #array() {
    const index = this.take();
    const loan = index < 0 ? undefined : this.connection.loans.list[index];
    const length = this.take();
    /** @type {unknown[]} */
    const contents = [];
    const array = this.#remember(loan ? loan.original : contents);
    for (let count = this.take(); count > 0; count--) {
      if (this.takeIf(format.HOLE)) contents.length++;
      else contents.push(this.value());
    }
    if (contents.length !== length) contents.length = length;
    this.#properties(contents, array);
    if (loan?.isWritten) (this.#updates ??= []).push([loan, contents]);
    return array;
  }

  /** @param {number} tag */
  #collection(tag) {
    const collection = this.#remember(tag === format.MAP ? new Map() : new Set());
    while (!this.takeIf(format.END)) {
      if (collection instanceof Map) collection.set(this.value(), this.value());
      else collection.add(this.value());
    }
    return collection;
  }

  /**
   * @param {any} object
   * @param {any} named What gets the properties whose keys are not numbers.
   */
  #properties(object, named = object) {
    for (let flags; (flags = this.take()) !== format.END;) {
      const key = this.value();
      const value = this.value();
      const target = typeof key === 'number' && key >>> 0 === key ? object : named;
      if (flags === 7 && !(key in target)) target[key] = value;
      else Reflect.defineProperty(target, key, toDescriptor(flags, value, flags & 8 ? this.value() : undefined));
    }
    return object;
  }

  #error() {
    const error = this.#remember(createError(this.take()));
    const prototype = this.take();
    const name = this.value();
    if (prototype) Object.setPrototypeOf(error, this.connection.handles.proxyFor(prototype, -1));
    else if (name !== error.name) Object.defineProperty(error, 'name', toDescriptor(5, name));
    for (let flags; (flags = this.take()) !== format.END;) {
      Object.defineProperty(error, this.value(), toDescriptor(flags, this.value()));
    }
    return error;
  }

  /**
   * @param {number} address
   * @param {number} size
   */
  #buffer(address, size, candidate = -1) {
    const span = this.#spanAt(address, size);
    if (span && span.size === span.original.byteLength) return span.original;
    let known = (this.#copies ??= new Map()).get(address);
    if (size === 0) return new ArrayBuffer(0);
    if (!known) {
      known = { address, copy: this.connection.bytes.slice(address, address + size).buffer, candidate };
      this.#copies.set(address, known);
    }
    return known.copy;
  }

  /**
   * @param {number} address
   * @param {number} size
   */
  #spanAt(address, size) {
    const span = size > 0 ? this.connection.loans.spanAt(address) : undefined;
    if (span && !this.#spans?.has(span)) {
      (this.#spans ??= new Set()).add(span);
      this.connection.loans.copyBack(span);
      for (const view of /** @type {any[]} */ (span.views)) {
        const key = `${view[Symbol.toStringTag]} ${address} ${view.byteOffset - span.start} ${view.length ?? view.byteLength}`;
        (this.#views ??= new Map()).set(key, view);
      }
    }
    return span;
  }

  /** @param {number} tag */
  #view(tag) {
    const [offset, length, address, size, candidate] = [
      this.take(),
      this.take(),
      this.take(),
      this.take(),
      this.take(),
    ];
    const View = viewClass(tag);
    this.#copies ??= new Map();
    const span = this.#spanAt(address, size);
    const pin = size > 0 ? this.connection.pins.byAddress.get(address) : undefined;
    const key = `${NAMES[tag]} ${address} ${offset} ${length}`;
    let view = (this.#views ??= new Map()).get(key);
    if (view) return view;
    if (span) view = new View(span.original, span.start + offset, length);
    else if (pin) view = this.connection.pins.createView({ pin, tag, offset, length });
    else view = new View(this.#buffer(address, size, candidate), offset, length);
    this.#views.set(key, view);
    return view;
  }
}

/**
 * @param {number} flags Writable 1, enumerable 2, configurable 4, accessor 8.
 * @param {any} value
 * @param {any} [setter]
 * @returns {PropertyDescriptor}
 */
export function toDescriptor(flags, value, setter) {
  const common = { enumerable: (flags & 2) !== 0, configurable: (flags & 4) !== 0 };
  return flags & 8 ? { ...common, get: value, set: setter } : { ...common, value, writable: (flags & 1) !== 0 };
}
