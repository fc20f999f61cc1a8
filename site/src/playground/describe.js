// Values as text. Results are compared by their whole text, so it tells apart all that a caller could.

/**
 * @param {any} value
 * @param {unknown[]} [parents]
 * @returns {string}
 */
export function describe(value, parents = []) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return '[Function]';
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (parents.includes(value)) return '[Circular]';
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return `Date(${value.toJSON()})`;

  const inner = (/** @type {unknown} */ item) => describe(item, [...parents, value]);
  const list = (/** @type {any} */ items) => `[${Array.from(items, inner).join(', ')}]`;
  if (Array.isArray(value)) return list(value);
  if (value instanceof ArrayBuffer) return `ArrayBuffer ${list(new Uint8Array(value))}`;
  if (value instanceof DataView)
    return `DataView ${list(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))}`;
  if (ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set)
    return `${value.constructor.name} ${list(value)}`;
  const fields = Object.entries(value).map(([key, item]) => `${/^\w+$/.test(key) ? key : inner(key)}: ${inner(item)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}
