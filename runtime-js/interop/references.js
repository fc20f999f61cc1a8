// The host's objects that the module refers to, and the answers to what it asks of them.

import * as format from './format.js';
import { BORROWED, COPIED, STORED } from './reader.js';
import { SHARED_PROTOTYPES } from './tags.js';

/** How many new references come between two sweeps, beyond as many as the last one kept. */
const SWEEP_INTERVAL = 1024;

/** The fields of a descriptor, in the order of their bits in `builtins/objects/attributes.js`. */
const FIELDS = /** @type {const} */ (['writable', 'enumerable', 'configurable', 'value', 'get', 'set']);
const FIRST_FIELD_BIT = 16;
const ACCESSOR = 8;

/** @typedef {import('./writer.js').Writer} Writer */
/** @typedef {import('./reader.js').Reader} Reader */

/**
 * The attributes of a descriptor, and which of its fields are present.
 * @param {PropertyDescriptor} descriptor
 */
export function fieldsOf(descriptor) {
  const bits = (/** @type {keyof PropertyDescriptor} */ field, /** @type {number} */ index) =>
    (field in descriptor ? FIRST_FIELD_BIT << index : 0) | (index < 3 && descriptor[field] ? 1 << index : 0);
  return FIELDS.reduce((fields, field, index) => fields | bits(field, index), 0);
}

/**
 * @param {number} fields
 * @param {unknown} value Or the getter.
 * @param {unknown} setter
 * @returns {PropertyDescriptor}
 */
function fromFields(fields, value, setter) {
  const values = [(fields & 1) !== 0, (fields & 2) !== 0, (fields & 4) !== 0, value, value, setter];
  const all = FIELDS.map((field, index) => [field, values[index]]);
  return Object.fromEntries(all.filter((_, index) => fields & (FIRST_FIELD_BIT << index)));
}

export class References {
  /** @type {any[]} */
  objects = [];
  /** @type {Map<object, number>} */
  #indices = new Map();
  /** @type {number[]} */
  #freeIndices = [];
  #limit = SWEEP_INTERVAL;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /** @param {object} object */
  indexOf(object) {
    let index = this.#indices.get(object);
    if (index === undefined) {
      index = this.#freeIndices.pop() ?? this.objects.length;
      this.objects[index] = object;
      this.#indices.set(object, index);
    }
    return index;
  }

  sweepIfDue() {
    if (this.#indices.size > this.#limit) this.sweep();
  }

  /** Forgets the objects that the module is done with, and returns whether there were any. No message may be waiting. */
  sweep() {
    const before = this.#indices.size;
    for (const [object, index] of this.#indices) {
      if (this.connection.raw['jz:holds']?.(index)) continue;
      this.#indices.delete(object);
      this.objects[index] = undefined;
      this.#freeIndices.push(index);
    }
    this.#limit = this.#indices.size * 2 + SWEEP_INTERVAL;
    return this.#indices.size < before;
  }

  /**
   * Does what the message at `address` asks, writes the answer and returns its status.
   * @param {number} operation
   * @param {number} address
   */
  ask(operation, address) {
    const { connection } = this;
    connection.loans.yield();
    try {
      return operation === format.APPLY || operation === format.CONSTRUCT
        ? this.#call(operation, address)
        : this.#reflect(operation, address);
    } catch (error) {
      connection.loans.lendTemporarily();
      this.#answer((writer) => writer.value(error));
      return format.THREW;
    }
  }

  /** @param {(writer: Writer) => void} fill */
  #answer(fill) {
    const { pins, writer } = this.connection;
    pins.isAnswering = true;
    try {
      writer.write(fill);
    } finally {
      pins.isAnswering = false;
    }
    return 0;
  }

  /**
   * @param {number} operation
   * @param {number} address
   */
  #call(operation, address) {
    const { connection } = this;
    const { callee, receiver, args, reader } = connection.read(address, BORROWED, (reader) => {
      const [callee, receiver, args] = [this.objects[reader.take()], reader.value(), /** @type {unknown[]} */ ([])];
      while (!reader.takeIf(format.END)) args.push(reader.value());
      return { callee, receiver, args, reader };
    });
    let result;
    try {
      result =
        operation === format.APPLY ? Reflect.apply(callee, receiver, args) : Reflect.construct(callee, args, receiver);
    } finally {
      reader.returnBorrowed();
    }
    connection.loans.lendTemporarily();
    return this.#answer((writer) => writer.value(result));
  }

  /**
   * @param {number} operation
   * @param {number} address
   */
  #reflect(operation, address) {
    const { connection } = this;
    const stores = operation === format.PUT || operation === format.DEFINE;
    const [object, key, value] = connection.read(address, stores ? STORED : COPIED, (reader) => {
      const object = this.objects[reader.take()];
      if (operation === format.OWN_KEYS || operation >= format.GET_PROTOTYPE) {
        return [object, undefined, operation === format.SET_PROTOTYPE ? reader.value() : undefined];
      }
      const key = reader.value();
      if (operation === format.DEFINE) return [object, key, fromFields(reader.take(), reader.value(), reader.value())];
      return [object, key, operation <= format.PUT ? reader.value() : undefined];
    });
    const give = (/** @type {unknown} */ answer) => this.#answer((writer) => writer.value(answer));
    switch (operation) {
      case format.GET: {
        const found = value === object ? object[key] : Reflect.get(object, key, value);
        const shared = key === 'constructor' ? SHARED_PROTOTYPES.findIndex((proto) => proto?.constructor === found) : 0;
        const isShared = shared === format.OBJECT_PROTOTYPE || shared >= format.ERROR_PROTOTYPE;
        return isShared ? give(undefined) + shared : give(found);
      }
      case format.PUT:
        if (ArrayBuffer.isView(value)) connection.pins.noteStored(object, key);
        return give(Reflect.set(object, key, value));
      case format.HAS:
        return give(key in object);
      case format.DELETE:
        return give(Reflect.deleteProperty(object, key));
      case format.OWN_KEYS: {
        const keys = Reflect.ownKeys(object);
        return this.#answer((writer) => keys.reduce((_, one) => writer.value(one), writer).put(format.END));
      }
      case format.DESCRIBE: {
        const found = Reflect.getOwnPropertyDescriptor(object, key);
        if (!found) return this.#answer((writer) => writer.put(format.END));
        const flags = (fieldsOf(found) & 7) | ('value' in found ? 0 : ACCESSOR);
        return this.#answer((writer) =>
          writer
            .put(flags)
            .value(found.get ?? found.value)
            .value(found.set),
        );
      }
      case format.DEFINE:
        return give(Reflect.defineProperty(object, key, value));
      case format.GET_PROTOTYPE: {
        const proto = Reflect.getPrototypeOf(object);
        const shared = Math.max(SHARED_PROTOTYPES.indexOf(proto), 0);
        return this.#answer((writer) => (shared || !proto ? writer.value(null) : writer.reference(proto))) + shared;
      }
      case format.SET_PROTOTYPE:
        return give(Reflect.setPrototypeOf(object, value));
      case format.IS_EXTENSIBLE:
        return give(Reflect.isExtensible(object));
      default:
        return give(Reflect.preventExtensions(object));
    }
  }
}
