// The host's data as source text.

/**
 * An expression that evaluates to a copy of the value.
 * @param {any} value
 * @param {(callee: Function) => string} [nameFunction] Gives the expression for a function, which is otherwise refused.
 * @param {object[]} within The objects that the value is a part of.
 * @returns {string}
 */
export function toLiteral(value, nameFunction, within = []) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
  if (value == null || typeof value === 'boolean') return `${value}`;
  if (typeof value === 'function' && nameFunction) return nameFunction(value);
  if (typeof value !== 'object') throw new TypeError(`A ${typeof value} cannot be compiled in as data`);
  if (within.includes(value)) throw new TypeError('A cyclic value cannot be compiled in as data');
  const path = [...within, value];
  const inner = (/** @type {unknown} */ part) => toLiteral(part, nameFunction, path);
  const list = (/** @type {Iterable<unknown>} */ items) => `[${Array.from(items, inner)}]`;

  const prototype = Object.getPrototypeOf(value);
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item, index) => `${index in value ? inner(item) : ''},`).join('')}]`;
  }
  if (prototype === Map.prototype) return `new Map(${list(value)})`;
  if (prototype === Set.prototype) return `new Set(${list(value)})`;
  if (prototype === Date.prototype) return `new Date(${value.getTime()})`;
  if (prototype === RegExp.prototype) return `new RegExp(${inner(value.source)}, ${inner(value.flags)})`;
  if (prototype === ArrayBuffer.prototype) return `${inner(new Uint8Array(value))}.buffer`;
  if (ArrayBuffer.isView(value) && Symbol.iterator in value) {
    return `new ${Reflect.get(value, Symbol.toStringTag)}(${list(/** @type {any} */ (value))})`;
  }
  // A plain object's prototype, in any realm, has none of its own.
  if (prototype && Object.getPrototypeOf(prototype)) {
    throw new TypeError(`An instance of ${value.constructor?.name} cannot be compiled in as data`);
  }
  // Unless it is computed, that key sets the prototype.
  const key = (/** @type {string} */ name) => (name === '__proto__' ? `[${inner(name)}]` : inner(name));
  const properties = Object.entries(value).map(([name, item]) => `${key(name)}: ${inner(item)}`);
  return `({${prototype ? '' : '__proto__: null,'}${properties}})`;
}
