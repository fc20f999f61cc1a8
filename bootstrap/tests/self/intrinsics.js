// The intrinsics that the runtime's plain algorithms use, in standard JavaScript, so that any engine can run those.

import {
  FLOAT64_ARRAY,
  INT32_ARRAY,
  UINT16_ARRAY,
  UINT32_ARRAY,
  UINT8_ARRAY,
} from '../../../runtime-js/builtins/kinds.js';

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);

globalThis.$abs = Math.abs;
globalThis.$floor = Math.floor;
globalThis.$ceil = Math.ceil;
globalThis.$trunc = Math.trunc;
globalThis.$round = Math.round;
globalThis.$sqrt = Math.sqrt;
globalThis.$min = Math.min;
globalThis.$max = Math.max;
globalThis.$imul = Math.imul;
globalThis.$clz32 = Math.clz32;
globalThis.$copySign = (x, sign) => (sign < 0 || 1 / sign < 0 ? -Math.abs(x) : Math.abs(x));
globalThis.$nearest = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
globalThis.$mulHigh = (x, y) =>
  Math.floor(((x >>> 0) * (y >>> 16) + Math.floor(((x >>> 0) * (y & 0xffff)) / 65536)) / 65536);
globalThis.$highWord = (x) => ((double[0] = x), words[1]);
globalThis.$lowWord = (x) => ((double[0] = x), words[0]);
globalThis.$fromWords = (high, low) => ((words[1] = high), (words[0] = low), double[0]);

globalThis.$createBuffer = (_proto, length) => new ArrayBuffer(length);
globalThis.$createView = (kind, _proto, buffer, offset, length) => {
  if (kind === UINT8_ARRAY) return new Uint8Array(buffer, offset, length);
  if (kind === UINT16_ARRAY) return new Uint16Array(buffer, offset, length);
  if (kind === INT32_ARRAY) return new Int32Array(buffer, offset, length);
  if (kind === UINT32_ARRAY) return new Uint32Array(buffer, offset, length);
  if (kind === FLOAT64_ARRAY) return new Float64Array(buffer, offset, length);
  throw new TypeError('unknown kind');
};
globalThis.$element = (view, index) => view[index];
globalThis.$setElement = (view, index, value) => (view[index] = value);
globalThis.$read = (view, offset, kind) => {
  if (kind !== INT32_ARRAY) throw new TypeError('unknown kind');
  return new DataView(view.buffer, view.byteOffset).getInt32(offset, true);
};
globalThis.$write = (view, offset, kind, value) => {
  const bytes = new DataView(view.buffer, view.byteOffset);
  if (kind === UINT16_ARRAY) bytes.setUint16(offset, value, true);
  else if (kind === INT32_ARRAY) bytes.setInt32(offset, value, true);
  else throw new TypeError('unknown kind');
};
globalThis.$item = (array, index) => array[index];
globalThis.$setItem = (array, index, value) => (array[index] = value);
globalThis.$createArray = (length) => new Array(length);
globalThis.$shorten = (array, length) => (array.length = length);
globalThis.$copyItems = (to, at, from, start, count) =>
  from.slice(start, start + count).forEach((item, index) => (to[at + index] = item));
globalThis.$arrayLength = (array) => array.length;
globalThis.$append = (array, value) => array.push(value);

globalThis.$stringLength = (string) => string.length;
globalThis.$charCode = (string, index) => string.charCodeAt(index);
globalThis.$charString = (unit) => String.fromCharCode(unit);
globalThis.$slice = (string, start, end) => string.slice(start, end);
globalThis.$stringFromUnits = (units, start, end) => String.fromCharCode(...units.subarray(start, end));
globalThis.$toString = String;
globalThis.$isWide = () => true;
globalThis.$indexOfUnit = (string, unit, start) => string.indexOf(String.fromCharCode(unit), start);
globalThis.$indexOfPair = (string, first, second, gap, start) => {
  for (let index = start; index + gap < string.length; index++) {
    if (string.charCodeAt(index) === first && string.charCodeAt(index + gap) === second) return index;
  }
  return -1;
};
globalThis.$copyUnits = (units, to, string, start, end) => {
  for (let index = start; index < end; index++) units[to + index - start] = string.charCodeAt(index);
};
globalThis.$matchLength = (left, start, right, from, most) => {
  let count = 0;
  while (count < most && left[start + count] === right[from + count]) count++;
  return count;
};
globalThis.$indexOfSet = (string, view, offset, start) => {
  const set = new Uint8Array(view.buffer, view.byteOffset + offset, 32);
  const has = (unit) => (set[(unit & 15) | ((unit >> 7) << 4)] >> ((unit >> 4) & 7)) & 1;
  while (start < string.length && !has(Math.min(string.charCodeAt(start), 255))) start++;
  return start;
};

globalThis.$viewBuffer = (view) => view.buffer;
globalThis.$viewLength = (view) => view.length;
globalThis.$copyBytes = (target, to, source, from, count) =>
  new Uint8Array(target).set(new Uint8Array(source, from, count), to);
globalThis.$fillBytes = (buffer, start, count, byte) => new Uint8Array(buffer, start, count).fill(byte);

const attributes = { writable: true, enumerable: true, configurable: true };
globalThis.$ObjectPrototype = Object.prototype;
globalThis.$create = (_kind, proto) => Object.create(proto);
globalThis.$toKey = (string) => string;
globalThis.$ownValue = (object, key) => object[key];
globalThis.$put = globalThis.$define = (object, key, value) =>
  Object.defineProperty(object, key, { value, ...attributes });
globalThis.$defineAll = (object, keys, values, from, count) => {
  for (let index = from; index < from + count; index++) globalThis.$put(object, keys[index], values[index]);
};

globalThis.$interprets = () => {};
globalThis.$oneOf = (index) => index;
