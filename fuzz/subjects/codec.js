// Takes values from the host and gives them back, by each way across the boundary. `node/exchange.js` is that host.

const VIEWS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

/** @param {any} value */
function kindOfView(value) {
  for (const name of Object.keys(VIEWS)) if (value instanceof VIEWS[name]) return name;
}

/**
 * A text that tells values apart, also by which of their parts are one object.
 * @param {any} root
 */
export function describe(root) {
  const seen = new Map();
  const list = (values) => Array.from(values, show).join();
  function show(value) {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'symbol') return `Symbol(${show(value.description)}, ${show(Symbol.keyFor(value))})`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
    if (seen.has(value)) return `#${seen.get(value)}`;
    seen.set(value, seen.size);
    if (Array.isArray(value)) return `[${value.map(show).join()}]${value.length}`;
    if (value instanceof ArrayBuffer) return `ArrayBuffer(${list(new Uint8Array(value))})`;
    if (value instanceof DataView) return `DataView(${list(bytesOf(value))})`;
    if (ArrayBuffer.isView(value)) return `${kindOfView(value)}(${list(value)})`;
    if (value instanceof Date) return `Date(${value.getTime()})`;
    if (value instanceof Set) return `Set(${list(value)})`;
    if (value instanceof Map) return `Map(${list(value.keys())}: ${list(value.values())})`;
    return `{${list(Object.keys(value))}: ${list(Object.values(value))}}`;
  }
  return show(root);
}

/** @param {DataView} view */
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {any} a @param {any} b */
export function describeBoth(a, b) {
  return describe([a, b]);
}

/**
 * What is only passed back is the caller's own again, so the module makes its own copy.
 * @param {any} root
 */
export function copy(root) {
  const copies = new Map();
  function clone(value) {
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const made = emptyLike(value);
    copies.set(value, made);
    if (Array.isArray(value)) value.forEach((item, index) => (made[index] = clone(item)));
    else if (value instanceof Set) value.forEach((item) => made.add(clone(item)));
    else if (value instanceof Map) value.forEach((item, key) => made.set(clone(key), clone(item)));
    else if (!ArrayBuffer.isView(value)) {
      for (const [key, item] of Object.entries(value)) {
        Object.defineProperty(made, key, { value: clone(item), writable: true, enumerable: true, configurable: true });
      }
    }
    return made;
  }
  return clone(root);
}

/** It is a whole copy if the value holds no others. @param {any} value */
function emptyLike(value) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof DataView) return new DataView(bytesOf(value).slice().buffer);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.slice(0);
  if (value instanceof Date) return new Date(value.getTime());
  return value instanceof Set ? new Set() : value instanceof Map ? new Map() : {};
}

/**
 * Only reads its first argument, and writes to all that the second holds in arrays.
 * @param {any} source @param {any} target
 */
export function change(source, target) {
  const count = source?.length ?? 1;
  scramble(target, 3);
  return count;
}

/** @param {any} value @param {number} depth */
function scramble(value, depth) {
  if (Array.isArray(value) && depth > 0) {
    for (let index = 0; index < value.length; index++) {
      // For a zero, this is a change that `===` does not see.
      if (typeof value[index] === 'number') value[index] = -value[index];
      else scramble(value[index], depth - 1);
    }
    if (value.length % 2 === 1) value.reverse();
    if (value.length % 3 === 0) value.push('é', -0);
    else if (value.length % 3 === 1) value.pop();
    else delete value[0];
  } else if (value instanceof ArrayBuffer) new Uint8Array(value).reverse();
  else if (value instanceof DataView) bytesOf(value).fill(7, 1);
  else if (ArrayBuffer.isView(value)) value.reverse();
}

/** @param {any} value @param {(copy: any) => any} callback */
export function relay(value, callback) {
  return describe(callback(copy(value)));
}

let kept = [];

/** @param {any} value */
export function keep(value) {
  kept = [kept[1], copy(value)];
}

export function recall() {
  return kept;
}

/** @param {any} value */
export function raise(value) {
  throw copy(value);
}
