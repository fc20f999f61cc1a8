// https://tc39.es/ecma262/#sec-typedarray-constructors and the ways in which methods make typed arrays.

import { forEachValue, isPlainlyIterated } from '../arrays/for-each.js';
import {
  BIGINT64_ARRAY,
  BIGUINT64_ARRAY,
  BUFFER,
  DATA_VIEW,
  FLOAT16_ARRAY,
  FLOAT32_ARRAY,
  FLOAT64_ARRAY,
  INT16_ARRAY,
  INT32_ARRAY,
  INT8_ARRAY,
  UINT16_ARRAY,
  UINT32_ARRAY,
  UINT8_ARRAY,
  UINT8_CLAMPED_ARRAY,
} from '../kinds.js';
import { toIndex, toObject } from '../objects/conversions.js';
import {
  builtinConstructor,
  createObject,
  defineConstant,
  defineConstructor,
  defineMethod,
  defineSpecies,
} from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import {
  getMethod,
  lengthOfArrayLike,
  prototypeFromConstructor,
  requireCallable,
  speciesConstructor,
} from '../objects/properties.js';
import { symbolIterator } from '../objects/symbols.js';
import { ArrayBufferPrototype } from './buffers.js';
import { getElement, setElement, toElement, typedArraySet } from './exotic.js';
import { elementSize } from './scratch.js';
import { checkedLength, copyElements, createView, createViewOn, MAX_BYTES, requireTypedArray } from './views.js';

export const TypedArrayPrototype = createObject();

const TypedArray = builtinConstructor(
  'TypedArray',
  0,
  function () {
    'use constructor';
    throwTypeError('Abstract class TypedArray is not directly constructable');
  },
  TypedArrayPrototype,
);
defineSpecies(TypedArray);

const INVALID_LENGTH = 'Invalid typed array length';

/**
 * @param {number} kind A constant.
 * @param {any} proto
 * @param {number} length An integer.
 * @returns {View}
 */
export function allocateTypedArray(kind, proto, length) {
  'use inline';
  const size = length * elementSize(kind);
  if (!(size >= 0 && size <= MAX_BYTES)) throwRangeError(INVALID_LENGTH);
  return createView(kind, proto, $createBuffer(ArrayBufferPrototype, size, size), 0, length);
}

/**
 * @param {View} a
 * @param {View} b
 */
export function requireSameContent(a, b) {
  'use inline';
  if ($kind(a) < BIGINT64_ARRAY !== $kind(b) < BIGINT64_ARRAY) throwTypeError('Cannot mix BigInt and other types');
}

/**
 * Copies elements between typed arrays of one content type. Unless they are of one kind too, it goes forwards.
 * @param {View} target
 * @param {number} to
 * @param {View} source
 * @param {number} from
 * @param {number} count
 */
export function convertElements(target, to, source, from, count) {
  if ($kind(target) === $kind(source)) copyElements(target, to, source, from, count);
  else for (let index = 0; index < count; index++) setElement(target, to + index, getElement(source, from + index));
}

/** @param {any[]} array */
function holdsObjects(array) {
  for (let index = 0; index < $denseLength(array); index++) if ($isObject(array[index])) return true;
  return false;
}

/**
 * The values of an iterable, or the object itself if it is not one.
 * @param {any} source
 * @param {boolean} callsBack Whether the program can run, and change the source, other than by converting its values.
 */
function arrayLikeOf(source, callsBack) {
  'use inline';
  const method = getMethod(source, symbolIterator);
  if (method === undefined) return toObject(source);
  if (!callsBack && isPlainlyIterated(source, method) && !holdsObjects(source)) return source;
  /** @type {any[]} */
  const list = [];
  forEachValue(source, (value) => $append(list, value), method);
  return list;
}

/**
 * What a constructor does with an object.
 * @param {number} kind
 * @param {any} proto
 * @param {any} source
 * @param {any} byteOffset
 * @param {any} length
 */
function createFromObject(kind, proto, source, byteOffset, length) {
  if ($kind(source) === BUFFER) {
    const offset = toIndex(byteOffset, 'Invalid offset');
    if ((offset & (elementSize(kind) - 1)) !== 0) throwRangeError('The offset is not a multiple of the element size');
    return createViewOn(
      kind,
      proto,
      source,
      offset,
      length === undefined ? undefined : toIndex(length, INVALID_LENGTH),
    );
  }
  if ($kind(source) >= INT8_ARRAY && $kind(source) < DATA_VIEW) {
    const copy = allocateTypedArray(kind, proto, checkedLength(source));
    requireSameContent(copy, source);
    convertElements(copy, 0, source, 0, $viewLength(copy));
    return copy;
  }
  const values = arrayLikeOf(source, false);
  const count = lengthOfArrayLike(values);
  const view = allocateTypedArray(kind, proto, count);
  for (let index = 0; index < count; index++) setElement(view, index, toElement(view, values[index]));
  return view;
}

/**
 * @param {string} name
 * @param {number} kind
 */
function defineTypedArray(name, kind) {
  const prototype = createObject(TypedArrayPrototype);
  const constructor = defineConstructor(
    name,
    3,
    function (first, byteOffset, length) {
      'use constructor';
      if (new.target === undefined) throwTypeError("The constructor requires 'new'");
      if ($isObject(first)) {
        return createFromObject(kind, prototypeFromConstructor(new.target, prototype), first, byteOffset, length);
      }
      const count = toIndex(first, INVALID_LENGTH);
      return allocateTypedArray(kind, prototypeFromConstructor(new.target, prototype), count);
    },
    prototype,
  );
  $setProto(constructor, TypedArray);
  defineConstant(constructor, 'BYTES_PER_ELEMENT', elementSize(kind));
  defineConstant(prototype, 'BYTES_PER_ELEMENT', elementSize(kind));
  constructor.$typeName = name;
  return constructor;
}

const Int8 = defineTypedArray('Int8Array', INT8_ARRAY);
export const Uint8 = defineTypedArray('Uint8Array', UINT8_ARRAY);
const Uint8Clamped = defineTypedArray('Uint8ClampedArray', UINT8_CLAMPED_ARRAY);
const Int16 = defineTypedArray('Int16Array', INT16_ARRAY);
const Uint16 = defineTypedArray('Uint16Array', UINT16_ARRAY);
const Int32 = defineTypedArray('Int32Array', INT32_ARRAY);
const Uint32 = defineTypedArray('Uint32Array', UINT32_ARRAY);
const Float16 = defineTypedArray('Float16Array', FLOAT16_ARRAY);
const Float32 = defineTypedArray('Float32Array', FLOAT32_ARRAY);
const Float64 = defineTypedArray('Float64Array', FLOAT64_ARRAY);
const BigInt64 = defineTypedArray('BigInt64Array', BIGINT64_ARRAY);
const BigUint64 = defineTypedArray('BigUint64Array', BIGUINT64_ARRAY);

/**
 * The built-in constructor of a kind of typed array. Its slot `$typeName` has its name.
 * @param {number} kind
 */
export function constructorOfKind(kind) {
  'use inline';
  if (kind === INT8_ARRAY) return Int8;
  if (kind === UINT8_ARRAY) return Uint8;
  if (kind === UINT8_CLAMPED_ARRAY) return Uint8Clamped;
  if (kind === INT16_ARRAY) return Int16;
  if (kind === UINT16_ARRAY) return Uint16;
  if (kind === INT32_ARRAY) return Int32;
  if (kind === UINT32_ARRAY) return Uint32;
  if (kind === FLOAT16_ARRAY) return Float16;
  if (kind === FLOAT32_ARRAY) return Float32;
  if (kind === FLOAT64_ARRAY) return Float64;
  return kind === BIGINT64_ARRAY ? BigInt64 : BigUint64;
}

/**
 * https://tc39.es/ecma262/#sec-typedarray-create-same-type
 * @param {View} view
 * @param {number} length
 * @returns {View}
 */
export function createSameType(view, length) {
  'use inline';
  return new (constructorOfKind($kind(view)))(length);
}

/** @param {View} view */
export function typedArraySpecies(view) {
  'use inline';
  return speciesConstructor(view, constructorOfKind($kind(view)));
}

/**
 * https://tc39.es/ecma262/#sec-typedarraycreatefromctor
 * @param {any} constructor
 * @param {number} length
 */
function createWith(constructor, length) {
  'use inline';
  const view = requireTypedArray(new constructor(length));
  return checkedLength(view) >= length ? view : throwTypeError('The constructor made too short a typed array');
}

/**
 * https://tc39.es/ecma262/#typedarray-species-create
 * @param {View} view
 * @param {number} length
 */
export function speciesCreate(view, length) {
  'use inline';
  const result = createWith(typedArraySpecies(view), length);
  requireSameContent(result, view);
  return result;
}

/** @param {any} value */
function requireConstructor(value) {
  if (!$isConstructor(value)) throwTypeError('The receiver is not a constructor');
}

// https://tc39.es/ecma262/#sec-%typedarray%.from
defineMethod(TypedArray, 'from', 1, function (source, mapper, thisArg) {
  requireConstructor(this);
  if (mapper !== undefined) requireCallable(mapper);
  const values = arrayLikeOf(source, true);
  const length = lengthOfArrayLike(values);
  const view = createWith(this, length);
  for (let index = 0; index < length; index++) {
    const value = values[index];
    typedArraySet(view, index, mapper === undefined ? value : $call(mapper, thisArg, value, index));
  }
  return view;
});

// https://tc39.es/ecma262/#sec-%typedarray%.of
defineMethod(TypedArray, 'of', 0, function (...items) {
  requireConstructor(this);
  const view = createWith(this, $arrayLength(items));
  for (let index = 0; index < $arrayLength(items); index++) typedArraySet(view, index, $item(items, index));
  return view;
});
