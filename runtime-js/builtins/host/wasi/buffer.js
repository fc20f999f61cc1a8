// Node's Buffer, which reading a file gives: https://nodejs.org/api/buffer.html#class-buffer
// No two share a pool, so each has an ArrayBuffer of its own size.

import { Uint8, allocateTypedArray } from '../../binary/typed-arrays.js';
import { MAX_BYTES, createViewOn } from '../../binary/views.js';
import { ARRAY, BUFFER, DATA_VIEW, INT8_ARRAY, UINT8_ARRAY } from '../../kinds.js';
import { toIndex, toIntegerOrInfinity, toRelativeIndex } from '../../objects/conversions.js';
import { builtinConstructor, createObject, defineMethod } from '../../objects/define.js';
import { lengthOfArrayLike } from '../../objects/properties.js';
import { utf8Size } from '../encoding.js';
import { bytesOf } from '../originals.js';
import { encodeUtf8 } from '../output.js';
import { defineNumberMethods, requireBuffer } from './buffer-numbers.js';
import { UTF16, UTF8, copyOf, decode, encode, findEncoding, requireBytes, toBytes, toEncoding } from './encodings.js';
import { requireIndex, throwInvalid, throwOutOfRange, throwWrongType } from './errors.js';

export const BufferPrototype = createObject(Uint8.prototype);
BufferPrototype.$isBuffer = true;

/** @param {any} size */
function allocate(size) {
  'use inline';
  if (typeof size !== 'number') return throwWrongType('size', 'of type number');
  if (!(size >= 0 && size <= MAX_BYTES)) throwOutOfRange('size');
  return allocateTypedArray(UINT8_ARRAY, BufferPrototype, size | 0);
}

/**
 * Part of a view, in place.
 * @param {any} proto
 * @param {View} bytes
 * @param {number} start
 * @param {number} end
 */
export function partOf(proto, bytes, start, end) {
  'use inline';
  return $createView(UINT8_ARRAY, proto, $viewBuffer(bytes), $viewOffset(bytes) + start, $max(end - start, 0));
}

/** @type {(value: any, second: any, third: any) => View} */
function from(value, second, third) {
  if (typeof value === 'string') return encode(value, toEncoding(second), BufferPrototype);
  if ($kind(value) === UINT8_ARRAY) return copyOf(BufferPrototype, value, $viewLength(value));
  if ($kind(value) === BUFFER) {
    return createViewOn(UINT8_ARRAY, BufferPrototype, value, toIndex(second), third === undefined ? third : toIndex(third));
  }
  const items = value?.type === 'Buffer' ? value.data : value;
  if (!$isObject(items) || items.length === undefined) {
    return throwWrongType('value', 'of type string or an instance of Buffer, ArrayBuffer, or Array');
  }
  const bytes = allocate(lengthOfArrayLike(items));
  for (let index = 0; index < $viewLength(bytes); index++) $setElement(bytes, index, +items[index]);
  return bytes;
}

export const Buffer = builtinConstructor(
  'Buffer',
  3,
  function (value, second, third) {
    'use constructor';
    return typeof value === 'number' ? allocate(value) : from(value, second, third);
  },
  BufferPrototype,
);
$setProto(Buffer, Uint8);

/**
 * What `fill` repeats or `indexOf` looks for.
 * @param {any} value
 * @param {any} encoding
 */
function toPattern(value, encoding) {
  if (typeof value === 'string' || $isObject(value)) return toBytes(value, encoding);
  const byte = allocateTypedArray(UINT8_ARRAY, null, 1);
  $setElement(byte, 0, +value);
  return byte;
}

/** @type {(bytes: View, value: any, start: number, end: number, encoding: any) => View} */
function fill(bytes, value, start, end, encoding) {
  if (typeof value === 'number' || value === '') {
    if (end > start) $fillBytes($viewBuffer(bytes), $viewOffset(bytes) + start, end - start, +value & 0xff);
    return bytes;
  }
  const pattern = toPattern(value, encoding);
  if ($viewLength(pattern) === 0) throwInvalid('ERR_INVALID_ARG_VALUE', "The argument 'value' is invalid");
  for (let at = start; at < end; at++) $setElement(bytes, at, $element(pattern, (at - start) % $viewLength(pattern)));
  return bytes;
}

/** @type {(target: View, to: number, source: View, start: number, end: number) => number} */
function copy(target, to, source, start, end) {
  const count = $min($min(end, $viewLength(source)) - start, $viewLength(target) - to);
  if (!(count > 0)) return 0;
  $copyBytes($viewBuffer(target), $viewOffset(target) + to, $viewBuffer(source), $viewOffset(source) + start, count);
  return count;
}

/** @type {(a: View, b: View) => number} */
function compare(a, b) {
  const length = $min($viewLength(a), $viewLength(b));
  for (let index = 0; index < length; index++) {
    if ($element(a, index) !== $element(b, index)) return $element(a, index) < $element(b, index) ? -1 : 1;
  }
  return $viewLength(a) === $viewLength(b) ? 0 : $viewLength(a) < $viewLength(b) ? -1 : 1;
}

/** @type {(bytes: View, value: any, position: any, encoding: any, step: number) => number} */
function search(bytes, value, position, encoding, step) {
  const pattern = toPattern(value, typeof position === 'string' ? position : encoding);
  const last = $viewLength(bytes) - $viewLength(pattern);
  let start = typeof position === 'string' ? NaN : $trunc(+position);
  if (start !== start) start = step > 0 ? 0 : last;
  else if (start < 0) start += $viewLength(bytes);
  start = step > 0 ? $max(start, 0) : $min(start, last);
  if ($viewLength(pattern) === 0) return $min($max(start, 0), last);
  for (let at = start; at >= 0 && at <= last; at += step) {
    let matched = 0;
    while (matched < $viewLength(pattern) && $element(bytes, at + matched) === $element(pattern, matched)) matched++;
    if (matched === $viewLength(pattern)) return at;
  }
  return -1;
}

/** @type {(value: any, name: string, absent: number, most: number) => number} */
function optionalIndex(value, name, absent, most) {
  return value === undefined ? absent : requireIndex(value, name, most);
}

defineMethod(Buffer, 'from', 3, (value, second, third) => from(value, second, third));
defineMethod(Buffer, 'allocUnsafe', 1, (size) => allocate(size));
defineMethod(Buffer, 'allocUnsafeSlow', 1, (size) => allocate(size));
defineMethod(Buffer, 'isEncoding', 1, (name) => findEncoding(name) !== 0);
defineMethod(Buffer, 'compare', 2, (a, b) => compare(requireBytes(a, 'buf1'), requireBytes(b, 'buf2')));
defineMethod(Buffer, 'isBuffer', 1, (value) => $kind(value) === UINT8_ARRAY && value instanceof Buffer);

defineMethod(Buffer, 'alloc', 3, (size, value, encoding) => {
  const bytes = allocate(size);
  return value === undefined ? bytes : fill(bytes, value, 0, $viewLength(bytes), encoding);
});

defineMethod(Buffer, 'byteLength', 2, (value, encodingName) => {
  if (typeof value === 'string') {
    const encoding = findEncoding(encodingName) || UTF8;
    return encoding === UTF8 ? utf8Size(value) : $viewLength(encode(value, encoding, null));
  }
  const isBinary = $kind(value) === BUFFER || ($kind(value) >= INT8_ARRAY && $kind(value) <= DATA_VIEW);
  return isBinary ? $viewLength(bytesOf(value)) : throwWrongType('string', 'of type string or an instance of Buffer');
});

defineMethod(Buffer, 'concat', 2, (list, length) => {
  if ($kind(list) !== ARRAY) return throwWrongType('list', 'an instance of Array');
  let total = 0;
  for (let index = 0; index < list.length; index++) total += $viewLength(requireBytes(list[index], 'list'));
  const bytes = allocate(list.length === 0 ? 0 : optionalIndex(length, 'length', total, MAX_BYTES));
  for (let index = 0, at = 0; index < list.length; index++) {
    at += copy(bytes, at, requireBytes(list[index], 'list'), 0, MAX_BYTES);
  }
  return bytes;
});

/** @type {(name: string, length: number, code: (this: any, ...args: any[]) => any) => void} */
const define = (name, length, code) => void defineMethod(BufferPrototype, name, length, code);

define('toString', 3, function (encoding, start, end) {
  const bytes = requireBuffer(this);
  if (start === undefined && end === undefined) return decode(bytes, toEncoding(encoding));
  /** @param {any} value */
  const clamp = (value) => $min($max(toIntegerOrInfinity(value), 0), $viewLength(bytes));
  return decode(partOf(null, bytes, clamp(start), clamp(end === undefined ? Infinity : end)), toEncoding(encoding));
});

define('toJSON', 0, function () {
  const bytes = requireBuffer(this);
  /** @type {number[]} */
  const data = [];
  for (let index = 0; index < $viewLength(bytes); index++) $append(data, $element(bytes, index));
  return { type: 'Buffer', data };
});

/** @type {(bytes: View, start: any, end: any) => View} */
function subarray(bytes, start, end) {
  const length = $viewLength(bytes);
  const first = toRelativeIndex(start, length);
  return partOf(BufferPrototype, bytes, first, end === undefined ? length : toRelativeIndex(end, length));
}

define('subarray', 2, function (start, end) {
  return subarray(requireBuffer(this), start, end);
});

define('slice', 2, function (start, end) {
  return subarray(requireBuffer(this), start, end);
});

define('write', 4, function (string, offset, length, encodingName) {
  const bytes = requireBuffer(this);
  if (typeof string !== 'string') return throwWrongType('string', 'of type string');
  const encoding = toEncoding(typeof offset === 'string' ? offset : typeof length === 'string' ? length : encodingName);
  const size = $viewLength(bytes);
  const start = typeof offset === 'string' ? 0 : optionalIndex(offset, 'offset', 0, size);
  const room = $min(typeof length === 'string' ? size : optionalIndex(length, 'length', size, size), size - start);
  // No character is written in part.
  if (encoding === UTF8) return encodeUtf8(string, 0, partOf(null, bytes, start, start + room));
  return copy(bytes, start, encode(string, encoding, null), 0, encoding === UTF16 ? room & ~1 : room);
});

define('fill', 4, function (value, start, end, encoding) {
  const bytes = requireBuffer(this);
  const size = $viewLength(bytes);
  if (typeof start === 'string') return fill(bytes, value, 0, size, start);
  const first = optionalIndex(start, 'offset', 0, MAX_BYTES);
  if (typeof end === 'string') return fill(bytes, value, first, size, end);
  return fill(bytes, value, first, optionalIndex(end, 'end', size, size), encoding);
});

define('copy', 4, function (target, to, start, end) {
  const bytes = requireBuffer(this);
  const first = requireIndex(toIntegerOrInfinity(start), 'sourceStart', $viewLength(bytes));
  const last = end === undefined ? MAX_BYTES : requireIndex(toIntegerOrInfinity(end), 'sourceEnd', Infinity);
  const at = requireIndex(toIntegerOrInfinity(to), 'targetStart', Infinity);
  return copy(requireBytes(target, 'target'), at, bytes, first, last);
});

define('equals', 1, function (other) {
  return compare(requireBuffer(this), requireBytes(other, 'otherBuffer')) === 0;
});

/** @type {(bytes: View, start: any, end: any) => View} */
function comparedPart(bytes, start, end) {
  const size = $viewLength(bytes);
  return partOf(null, bytes, $min(optionalIndex(start, 'start', 0, MAX_BYTES), size), optionalIndex(end, 'end', size, size));
}

define('compare', 5, function (target, targetStart, targetEnd, start, end) {
  const other = comparedPart(requireBytes(target, 'target'), targetStart, targetEnd);
  return compare(comparedPart(requireBuffer(this), start, end), other);
});

define('indexOf', 3, function (value, position, encoding) {
  return search(requireBuffer(this), value, position, encoding, 1);
});

define('lastIndexOf', 3, function (value, position, encoding) {
  return search(requireBuffer(this), value, position, encoding, -1);
});

define('includes', 3, function (value, position, encoding) {
  return search(requireBuffer(this), value, position, encoding, 1) >= 0;
});

defineNumberMethods(BufferPrototype);
