// The answers to what the module asks of the host's objects and functions.

import * as format from './format.js';
import { guardLoans } from './loans.js';
import { read, readList, take } from './reader.js';
import { valueAt } from './references.js';
import { SHARED_PROTOTYPES, toKey } from './tags.js';
import { put, writeMessage, writePart } from './writer.js';

/** @typedef {import('./connection.js').Connection} Connection */

/** The fields of a descriptor, in the order of their bits in `builtins/objects/attributes.js`. */
const FIELDS = ['writable', 'enumerable', 'configurable', 'value', 'get', 'set'];

/** @type {(object: any, key: PropertyKey, receiver?: unknown) => any} */
const get = (object, key, receiver) => (receiver ? Reflect.get(object, key, receiver) : object[key]);

/**
 * By their numbers in the format. From OWN_KEYS on, each gives a status and the values that follow it.
 * @type {((object: any, ...operands: any[]) => any)[]}
 */
const OPERATIONS = [
  get,
  Reflect.set,
  Reflect.has,
  Reflect.deleteProperty,
  (object, key, fields, value, setter) => {
    const values = [fields & 1, fields & 2, fields & 4, value, value, setter];
    const present = FIELDS.flatMap((field, bit) =>
      fields & (format.FIRST_FIELD << bit) ? [[field, values[bit]]] : [],
    );
    return Reflect.defineProperty(object, key, Object.fromEntries(present));
  },
  Reflect.setPrototypeOf,
  Reflect.isExtensible,
  Reflect.preventExtensions,
  (object) => {
    const keys = Reflect.ownKeys(object).map(toKey);
    return [keys.length, ...keys];
  },
  (object, key) => {
    /** @type {any} */
    const found = Reflect.getOwnPropertyDescriptor(object, key);
    if (!found) return [0];
    const flags =
      ('value' in found ? found.writable : format.ACCESSOR) | (found.enumerable << 1) | (found.configurable << 2);
    return [flags + 1, found.get ?? found.value, found.set];
  },
  (object) => {
    const proto = Reflect.getPrototypeOf(object);
    const shared = SHARED_PROTOTYPES.indexOf(proto);
    return shared > 0 ? [shared] : [0, proto];
  },
  ({ constructor }) => {
    const shared = SHARED_PROTOTYPES.findIndex((proto) => proto && proto.constructor === constructor);
    return shared === format.OBJECT_PROTOTYPE || shared >= format.ERROR_PROTOTYPE ? [shared] : [0, constructor];
  },
];

/**
 * A member of one of the host's modules.
 * @param {Connection} connection
 * @param {string} from
 * @param {string} name
 */
function memberOf({ options }, from, name) {
  const member = options.imports?.[from]?.[name];
  if (Object(member) !== member) throw new TypeError(`The imports have no ${name} in '${from}'`);
  return member;
}

/**
 * The imports through which the module asks.
 * @param {Connection} connection
 * @returns {Record<string, (...numbers: number[]) => number>}
 */
export function serve(connection) {
  const { imports = [], keys = [] } = connection.details;
  const at = (/** @type {number} */ index) => valueAt(connection, index);
  connection.values = imports.map(([from, name]) => memberOf(connection, from, name));
  return {
    ask: (operation, address, yields) => answer(connection, operation, yields, perform, connection, operation, address),
    get: (index, key, yields) => answer(connection, format.GET, yields, get, at(index), keys[key]),
    __ext_call: (index, owner, yields, count, ...args) =>
      answer(connection, format.APPLY, yields, Reflect.apply, at(index), at(owner), args.slice(0, count)),
  };
}

/**
 * The import through which the module calls one of the host's functions with numbers.
 * @param {Connection} connection
 * @param {string} from
 * @param {string} name
 */
export function link(connection, from, name) {
  const callee = memberOf(connection, from, name);
  const yields = connection.details.imports?.find((one) => one[0] === from && one[1] === name)?.[2];
  const owner = connection.options.imports?.[from];
  if (yields === undefined) return callee;
  return (/** @type {number[]} */ ...args) =>
    answer(connection, format.APPLY, yields, Reflect.apply, callee, owner, args);
}

/**
 * Runs the host's code for the module. Returns a number, or NaN once the answer is a message.
 * @param {Connection} connection
 * @param {number} operation
 * @param {number} yields
 * @param {Function} work
 * @param {unknown} a
 * @param {unknown} b
 * @param {unknown} [c]
 */
function answer(connection, operation, yields, work, a, b, c) {
  if (connection.hasLent) guardLoans(connection);
  try {
    let value = work(a, b, c);
    if (operation < format.OWN_KEYS || operation >= format.APPLY) {
      if (yields === format.NOTHING) return 0;
      if (yields === format.NUMBERS) value = +value;
      if (typeof value === 'number' && value === value) return value;
      value = [0, value];
    }
    writeAnswer(connection, operation, yields, value);
  } catch (error) {
    const { exceptions } = connection.details;
    if (exceptions === undefined) throw (connection.thrown = error);
    writeAnswer(connection, format.APPLY, exceptions, [format.THREW, error]);
  }
  return NaN;
}

/**
 * @param {Connection} connection
 * @param {number} operation
 * @param {number} yields
 * @param {any[]} answer A status and values.
 */
function writeAnswer(connection, operation, yields, [status, ...values]) {
  const { length } = connection.loans;
  writeMessage(connection, () => {
    put(status);
    for (const value of values) writePart(value, yields, operation === format.GET_PROTOTYPE);
  });
  // What a function returns or throws is a mere copy, but a property is written back.
  if (operation >= format.APPLY && connection.loans.length > length) connection.temporary = length;
}

/**
 * Does what the message at `address` asks.
 * @param {Connection} connection
 * @param {number} operation
 * @param {number} address
 */
function perform(connection, operation, address) {
  const { stored, details, options } = connection;
  const isCall = operation >= format.APPLY;
  const stores = operation === format.PUT || operation === format.DEFINE;
  /** @type {(() => void)[]} */
  const returns = [];
  const purpose = isCall ? format.BORROWED : stores ? format.STORED : format.COPIED;
  const [index, first, ...rest] = read(connection, address, purpose, () => [take(), ...readList()], returns);
  const object = valueAt(connection, index);
  if (stores && ArrayBuffer.isView(rest[0])) stored.set(object, (stored.get(object) ?? new Set()).add(first));
  if (!isCall) return OPERATIONS[operation](object, first, ...rest);
  try {
    if (operation === format.CONSTRUCT) return Reflect.construct(object, rest, first);
    // An import is called on its module.
    const from = details.imports?.[index]?.[0];
    return Reflect.apply(object, from === undefined ? first : options.imports?.[from], rest);
  } finally {
    for (const giveBack of returns) giveBack();
  }
}
