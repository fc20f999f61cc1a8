// The host's values and classes, by the tags of the format.

import * as format from './format.js';

const VIEW_NAMES = 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 Float16 BigInt64 BigUint64'
  .split(' ')
  .map((name) => `${name}Array`)
  .concat('DataView');

/** The name of each tag that a contract can have. */
export const NAMES = [
  ...'undefined null boolean number string symbol bigint number[] object  any[] ArrayBuffer Map Set Date '.split(' '),
  ...VIEW_NAMES,
];

const viewTags = new Map(VIEW_NAMES.map((name, index) => [name, format.FIRST_VIEW + index]));
/** @type {Map<unknown, number>} */
const objectTags = new Map(
  [ArrayBuffer, Map, Set, Date].map((Class, index) => [Class.prototype, format.BUFFER + index]),
);

/**
 * The proxy of each handle, of any instance.
 * @type {WeakMap<object, [connection: import('./connection.js').Connection, index: number]>}
 */
export const handleOwners = new WeakMap();

export const STALE = 'The value is from before memory.reset()';

/** @param {import('./connection.js').Connection} connection */
export function requireOpen(connection) {
  if (connection.isClosed) throw new TypeError(STALE);
  return connection;
}

/** The prototypes that stand for the module's, by their numbers in the format. */
export const SHARED_PROTOTYPES = [
  null,
  Object.prototype,
  Function.prototype,
  Object.getPrototypeOf(Object.getPrototypeOf([].values())),
  ...format.ERROR_CLASSES.map((name) => /** @type {any} */ (globalThis)[name].prototype),
];

/**
 * An engine may lack Float16Array.
 * @param {number} tag
 * @returns {new (source: any, offset?: number, length?: number) => any}
 */
export function viewClass(tag) {
  const found = /** @type {any} */ (globalThis)[NAMES[tag]];
  if (!found) throw new TypeError(`This engine has no ${NAMES[tag]}`);
  return found;
}

/**
 * Any array is an ARRAY, and a handle is a REFERENCE.
 * @param {any} value
 * @returns {number}
 */
export function tagOf(value) {
  if (typeof value === 'number') return format.NUMBER;
  if (typeof value === 'string') return format.STRING;
  if (typeof value === 'function') return format.REFERENCE;
  if (typeof value !== 'object') return NAMES.indexOf(typeof value);
  if (value === null) return format.NULL;
  if (Array.isArray(value)) return format.ARRAY;
  if (ArrayBuffer.isView(value))
    return viewTags.get(/** @type {any} */ (value)[Symbol.toStringTag]) ?? format.REFERENCE;
  return (!handleOwners.has(value) && objectTags.get(Object.getPrototypeOf(value))) || format.REFERENCE;
}

/**
 * The well-known symbol with that description, if there is one.
 * @param {string} [description]
 */
export function wellKnown(description = '') {
  return /** @type {any} */ (Symbol)[description.slice('Symbol.'.length)];
}

/**
 * A property key as the module has it: one that is the text of a number is that number.
 * @param {PropertyKey} key
 */
export function toKey(key) {
  return typeof key === 'string' && `${+key}` === key ? +key : key;
}

/**
 * The count of an array's leading numbers, if the rest is holes, and otherwise -1.
 * @param {unknown[]} array
 */
export function countNumbers(array) {
  let count = 0;
  while (count < array.length && typeof array[count] === 'number') count++;
  for (let index = count; index < array.length; index++) if (index in array) return -1;
  return count;
}
