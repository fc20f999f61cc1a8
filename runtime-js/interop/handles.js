// The module's functions and instances, as proxies whose traps call into it.

import * as format from './format.js';
import { RETURNED, toDescriptor } from './reader.js';
import { fieldsOf } from './references.js';
import { SHARED_PROTOTYPES, handleOwners } from './tags.js';

/** @typedef {import('./writer.js').Writer} Writer */
/** @typedef {import('./reader.js').Reader} Reader */

export class Handles {
  /** @type {Map<number, WeakRef<object>>} */
  #proxies = new Map();
  /** @type {FinalizationRegistry<number>} */
  #finalizer = new FinalizationRegistry((index) => {
    // The object may have been sent again, and have a newer proxy.
    if (this.#proxies.get(index)?.deref() === undefined && this.#proxies.delete(index)) {
      this.connection.raw['jz:release'](index);
    }
  });

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /**
   * -1 unless the object is a handle of this instance.
   * @param {object} object
   */
  indexOf(object) {
    const owner = handleOwners.get(object);
    if (owner?.connection.isClosed) throw new Error('The handle is from before memory.reset()');
    return owner?.connection === this.connection ? owner.index : -1;
  }

  /**
   * @param {number} index
   * @param {boolean} isFunction
   */
  proxyFor(index, isFunction) {
    let proxy = this.#proxies.get(index)?.deref();
    if (!proxy) {
      // A bound function can be called and constructed, yet has no property that a proxy must report.
      const target = isFunction ? function () {}.bind(null) : {};
      proxy = /** @type {object} */ (new Proxy(target, new Traps(this.connection, index)));
      handleOwners.set(proxy, { connection: this.connection, index });
      this.#proxies.set(index, new WeakRef(proxy));
      this.#finalizer.register(proxy, index);
    }
    return proxy;
  }
}

/** @implements {ProxyHandler<any>} */
class Traps {
  #connection;
  #index;

  /**
   * @param {import('./connection.js').Connection} connection
   * @param {number} index
   */
  constructor(connection, index) {
    this.#connection = connection;
    this.#index = index;
  }

  /**
   * @param {number} operation
   * @param {(writer: Writer) => void} fill
   * @param {(shared: any) => any} [inherit] Goes on in a prototype that the host has too.
   * @param {(reader: Reader) => any} parse
   */
  #operate(operation, fill, inherit, parse = (reader) => reader.value()) {
    const connection = this.#connection;
    let shared = 0;
    const answer = connection.run(() => {
      connection.writer.write((writer) => fill(writer.put(this.#index)));
      const address = connection.raw['jz:operate'](operation);
      return connection.read(address, RETURNED, (reader) => (shared = reader.take()) || parse(reader));
    });
    return shared ? inherit?.(SHARED_PROTOTYPES[shared]) : answer;
  }

  /**
   * @param {number} operation
   * @param {unknown} receiver
   * @param {unknown[]} args
   */
  #call(operation, receiver, args) {
    return this.#operate(operation, (writer) => {
      writer.value(receiver);
      for (const arg of args) writer.value(arg);
      writer.put(format.END);
    });
  }

  /** @type {NonNullable<ProxyHandler<any>['apply']>} */
  apply(_, receiver, args) {
    return this.#call(format.APPLY, receiver, args);
  }

  /** @type {NonNullable<ProxyHandler<any>['construct']>} */
  construct(_, args, newTarget) {
    return this.#call(format.CONSTRUCT, newTarget, args);
  }

  /** @type {NonNullable<ProxyHandler<any>['get']>} */
  get(_, key, receiver) {
    const fill = (/** @type {Writer} */ writer) => writer.value(key).value(receiver);
    return this.#operate(format.GET, fill, (shared) => Reflect.get(shared, key, receiver));
  }

  /** @type {NonNullable<ProxyHandler<any>['set']>} */
  set(_, key, value, receiver) {
    const isDone = this.#operate(format.PUT, (writer) => writer.value(key).value(value).value(receiver));
    return isDone ?? Reflect.set(Object.create(null), key, value, receiver);
  }

  /** @type {NonNullable<ProxyHandler<any>['has']>} */
  has(_, key) {
    return this.#operate(
      format.HAS,
      (writer) => writer.value(key),
      (shared) => key in shared,
    );
  }

  /** @type {NonNullable<ProxyHandler<any>['deleteProperty']>} */
  deleteProperty(_, key) {
    return this.#operate(format.DELETE, (writer) => writer.value(key));
  }

  ownKeys() {
    const keys = this.#operate(format.OWN_KEYS, () => {});
    return keys.map((/** @type {PropertyKey} */ key) => (typeof key === 'number' ? `${key}` : key));
  }

  /** @type {NonNullable<ProxyHandler<any>['getOwnPropertyDescriptor']>} */
  getOwnPropertyDescriptor(_, key) {
    // A proxy may report a property as not configurable only if its target has it so.
    const CONFIGURABLE = 4;
    return this.#operate(
      format.DESCRIBE,
      (writer) => writer.value(key),
      undefined,
      (reader) => {
        const flags = reader.value();
        return flags === undefined ? flags : toDescriptor(flags | CONFIGURABLE, reader.value(), reader.value());
      },
    );
  }

  /** @type {NonNullable<ProxyHandler<any>['defineProperty']>} */
  defineProperty(_, key, descriptor) {
    if (descriptor.configurable === false) return false;
    return this.#operate(format.DEFINE, (writer) => {
      writer.value(key).put(fieldsOf(descriptor));
      writer.value(descriptor.get ?? descriptor.value).value(descriptor.set);
    });
  }

  getPrototypeOf() {
    return (
      this.#operate(
        format.GET_PROTOTYPE,
        () => {},
        (shared) => shared,
      ) ?? null
    );
  }

  setPrototypeOf() {
    return false;
  }

  preventExtensions() {
    return false;
  }
}
