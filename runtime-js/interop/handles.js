// The module's functions and instances, as proxies whose traps call into it.

import { invoke } from './exports.js';
import * as format from './format.js';
import { readList, readValue, take, toDescriptor } from './reader.js';
import { SHARED_PROTOTYPES, handleOwners, toKey } from './tags.js';

/** @typedef {import('./exports.js').Parameter} Parameter */
/** @typedef {import('./connection.js').Connection} Connection */

/** @type {Parameter} */
const ANYTHING = ['', format.ANY, 0];
/**
 * Each request starts with a number and the handle.
 * @type {Parameter[]}
 */
const HEAD = [['', 1 << format.NUMBER, 0], ANYTHING];
const OPERANDS = [...HEAD, ANYTHING, ANYTHING];
/**
 * A function without a contract takes any receiver and arguments.
 * @type {Parameter[]}
 */
const UNSIGNED = [ANYTHING, ['', 1 << format.ARRAY, format.VARIADIC | format.READ_ONLY]];

/**
 * The descriptor of a property and whether it is own, or else the host's prototype in which the lookup goes on.
 * @returns {[found?: PropertyDescriptor, isOwn?: number, rest?: any]}
 */
function readFound() {
  const status = take();
  if (status !== format.FOUND) return [undefined, 0, SHARED_PROTOTYPES[status]];
  const isOwn = take();
  // A proxy may report a property as not configurable only if its target has it so.
  return [toDescriptor(take() | format.CONFIGURABLE, readValue(), readValue()), isOwn];
}

const refuse = () => false;

/** @type {FinalizationRegistry<[Connection, number]>} */
const finalizer = new FinalizationRegistry(([{ proxies, isClosed, raw }, index]) => {
  // The object may have been sent again, and have a newer proxy.
  if (!proxies.get(index)?.deref() && proxies.delete(index) && !isClosed) raw['jz:release'](index);
});

/**
 * @this {Connection}
 * @param {number} index
 * @param {number} signature -1 unless it is a function.
 */
export function proxyFor(index, signature) {
  let proxy = this.proxies.get(index)?.deref();
  if (!proxy) {
    /** @type {[Connection, number]} */
    const owner = [this, index];
    proxy = createProxy(this, signature);
    handleOwners.set(proxy, owner);
    this.proxies.set(index, new WeakRef(proxy));
    finalizer.register(proxy, owner);
  }
  return proxy;
}

/**
 * @param {Connection} connection
 * @param {number} signature
 * @returns {object}
 */
function createProxy(connection, signature) {
  const { fields = [], signatures } = connection.details;
  /** @type {(entry: string, parameters: Parameter[], args: unknown[], parse?: () => any) => any} */
  const request = (entry, parameters, args, parse = readValue) =>
    invoke({ name: '', form: format.MESSAGE_FORM, parameters, connection, raw: connection.raw[entry], parse }, args);
  /** @type {(operation: number, key: PropertyKey, parse?: () => any, value?: unknown) => any} */
  const operate = (operation, key, parse, value) =>
    request('jz:operate', OPERANDS, [operation, proxy, toKey(key), value], parse);
  /** @type {(key: PropertyKey) => ReturnType<typeof readFound>} */
  const find = (key) => operate(format.FIND, key, readFound);
  const parameters = signature < 0 ? HEAD : [...HEAD, ...(signatures?.[signature] ?? UNSIGNED)];

  // A bound function can be called and constructed, yet has no property that a proxy must report.
  /** @type {object} */
  const proxy = new Proxy(signature < 0 ? {} : function () {}.bind(null), {
    apply: (_, receiver, args) => request('jz:call', parameters, [0, proxy, receiver, ...args]),
    construct(_, args, newTarget) {
      if (newTarget !== proxy) throw new TypeError("The host cannot extend the module's classes");
      return request('jz:call', parameters, [1, proxy, undefined, ...args]);
    },
    get(_, key, receiver) {
      const [found, , rest] = find(key);
      if (found) return found.get ? Reflect.apply(found.get, receiver, []) : found.value;
      if (rest) return Reflect.get(rest, key, receiver);
    },
    set(_, key, value, receiver) {
      const [found, isOwn] = find(key);
      if (found?.set) return (Reflect.apply(found.set, receiver, [value]), true);
      if (found && !found.writable) return false;
      if (receiver !== proxy) return Reflect.set(Object.create(null), key, value, receiver);
      const field = fields.findIndex(([name]) => name === key);
      if (field >= 0) return request('jz:call', [...HEAD, fields[field]], [2 + field, proxy, value], () => true);
      const isAlike = typeof value === typeof found?.value && /number|string|boolean|bigint/.test(typeof value);
      if (isOwn && isAlike) return operate(format.REPLACE, key, readValue, value);
      throw new TypeError(`Cannot set ${String(key)}: the host can only replace a primitive by one of its type`);
    },
    has(_, key) {
      const [found, , rest] = find(key);
      return !!found || (!!rest && key in rest);
    },
    getOwnPropertyDescriptor(_, key) {
      const [found, isOwn] = find(key);
      if (isOwn) return found;
    },
    ownKeys: () =>
      operate(format.OWN_KEYS, 0, () => readList().map((key) => (typeof key === 'number' ? `${key}` : key))),
    getPrototypeOf() {
      const parent = operate(format.GET_PROTOTYPE, 0);
      return typeof parent === 'number' ? SHARED_PROTOTYPES[parent] : parent;
    },
    defineProperty: refuse,
    deleteProperty: refuse,
    setPrototypeOf: refuse,
    preventExtensions: refuse,
  });
  return proxy;
}
