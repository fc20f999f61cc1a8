// The host's data as source text.

/**
 * An expression that evaluates to a copy of the value.
 * @param {any} value
 * @param {object[]} within The objects that it is a part of.
 * @returns {string}
 */
export function toLiteral(value, within = []) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
  if (value == null || typeof value === 'boolean') return `${value}`;
  if (typeof value !== 'object') throw new TypeError(`A ${typeof value} cannot be compiled in as data`);
  if (within.includes(value)) throw new TypeError('A cyclic value cannot be compiled in as data');
  const inner = (/** @type {unknown} */ part) => toLiteral(part, [...within, value]);
  const list = (/** @type {Iterable<unknown>} */ items) => `[${Array.from(items, inner)}]`;

  if (Array.isArray(value)) return `[${Array.from(value, (item, index) => `${index in value ? inner(item) : ''},`).join('')}]`;
  if (value instanceof Map) return `new Map(${list(value)})`;
  if (value instanceof Set) return `new Set(${list(value)})`;
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (value instanceof RegExp) return `${value}`;
  if (ArrayBuffer.isView(value) && Symbol.iterator in value) {
    return `new ${Reflect.get(value, Symbol.toStringTag)}([${Array.from(/** @type {any} */ (value), (item) => toLiteral(item))}])`;
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && prototype !== Object.prototype) {
    throw new TypeError(`An instance of ${value.constructor?.name} cannot be compiled in as data`);
  }
  // A key that is not computed would let `__proto__` set the prototype.
  const properties = Object.entries(value).map(([key, item]) => `[${JSON.stringify(key)}]: ${inner(item)}`);
  return `({${prototype ? '' : '__proto__: null,'}${properties}})`;
}
