// https://tc39.es/ecma262/#sec-dataview-objects

import { toBigInt } from '../bigint/operations.js';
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
} from '../kinds.js';
import { float16Bits, float16Value } from '../math/float16.js';
import { toIndex } from '../objects/conversions.js';
import { createObject, defineConstructor, defineGetter, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor } from '../objects/properties.js';
import { createScratch, elementSize } from './scratch.js';
import { checkedLength, createViewOn, requireAttached } from './views.js';

export const DataViewPrototype = createObject();

const OUT_OF_BOUNDS = 'Offset is outside the bounds of the DataView';

defineConstructor(
  'DataView',
  1,
  function (buffer, byteOffset, byteLength) {
    'use constructor';
    if (new.target === undefined) throwTypeError("The constructor requires 'new'");
    if ($kind(buffer) !== BUFFER) return throwTypeError('Not an ArrayBuffer');
    const offset = toIndex(byteOffset, OUT_OF_BOUNDS);
    requireAttached(buffer);
    const available = $bufferLength(buffer) - offset;
    if (available < 0) throwRangeError(OUT_OF_BOUNDS);
    let length = buffer?.$maxLength === undefined ? available : undefined;
    if (byteLength !== undefined) length = toIndex(byteLength, 'Invalid DataView length');
    if (length !== undefined && length > available) throwRangeError('Invalid DataView length');
    return createViewOn(DATA_VIEW, prototypeFromConstructor(new.target, DataViewPrototype), buffer, offset, length);
  },
  DataViewPrototype,
);
defineToStringTag(DataViewPrototype, 'DataView');

/** @param {any} value */
function requireDataView(value) {
  'use inline';
  return $kind(value) === DATA_VIEW ? value : throwTypeError('Not a DataView');
}

defineGetter(DataViewPrototype, 'buffer', function () {
  return $viewBuffer(requireDataView(this));
});

defineGetter(DataViewPrototype, 'byteLength', function () {
  return checkedLength(requireDataView(this));
});

defineGetter(DataViewPrototype, 'byteOffset', function () {
  const view = requireDataView(this);
  checkedLength(view);
  return $viewOffset(view);
});

/** Where a big-endian float32 turns into its bits and back. */
const float32 = createScratch(FLOAT32_ARRAY, 1);

/** @param {number} word */
function swapBytes(word) {
  'use inline';
  return (word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24);
}

/**
 * @param {View} view
 * @param {number} offset
 * @param {boolean} isLittle
 */
function readWord(view, offset, isLittle) {
  'use inline';
  const word = $read(view, offset, INT32_ARRAY);
  return isLittle ? word : swapBytes(word);
}

/**
 * @param {View} view
 * @param {number} offset
 * @param {number} word
 * @param {boolean} isLittle
 */
function writeWord(view, offset, word, isLittle) {
  'use inline';
  $write(view, offset, INT32_ARRAY, isLittle ? word : swapBytes(word));
}

/**
 * @param {View} view
 * @param {number} offset
 * @param {number} kind
 * @param {boolean} isLittle
 */
function read(view, offset, kind, isLittle) {
  'use inline';
  const size = elementSize(kind);
  if (kind < FLOAT16_ARRAY && (isLittle || size === 1)) return $read(view, offset, kind);
  if (size === 2) {
    const stored = $read(view, offset, UINT16_ARRAY);
    const bits = isLittle ? stored : ((stored & 0xff) << 8) | (stored >> 8);
    return kind === FLOAT16_ARRAY ? float16Value(bits) : kind === INT16_ARRAY ? (bits << 16) >> 16 : bits;
  }
  if (size === 4) {
    const word = readWord(view, offset, false);
    if (kind !== FLOAT32_ARRAY) return kind === INT32_ARRAY ? word : word >>> 0;
    $write(float32, 0, INT32_ARRAY, word);
    return $element(float32, 0);
  }
  const low = readWord(view, isLittle ? offset : offset + 4, isLittle);
  const high = readWord(view, isLittle ? offset + 4 : offset, isLittle);
  if (kind !== FLOAT64_ARRAY) return $joinBigInt(low, high, kind === BIGINT64_ARRAY);
  const x = $fromWords(high, low);
  // The bits of a NaN might spell a reference.
  return x === x ? x : NaN;
}

/**
 * @param {View} view
 * @param {number} offset
 * @param {number} kind
 * @param {number | bigint} value
 * @param {boolean} isLittle
 */
function write(view, offset, kind, value, isLittle) {
  'use inline';
  const size = elementSize(kind);
  if (typeof value === 'bigint') {
    writeWord(view, isLittle ? offset : offset + 4, $bigIntHalf(value, 0), isLittle);
    writeWord(view, isLittle ? offset + 4 : offset, $bigIntHalf(value, 1), isLittle);
  } else if (kind < FLOAT16_ARRAY && (isLittle || size === 1)) {
    $write(view, offset, kind, value);
  } else if (size === 2) {
    const bits = kind === FLOAT16_ARRAY ? float16Bits(value) : value & 0xffff;
    $write(view, offset, UINT16_ARRAY, isLittle ? bits : (bits << 8) | (bits >> 8));
  } else if (size === 4) {
    if (kind === FLOAT32_ARRAY) $setElement(float32, 0, value);
    writeWord(view, offset, kind === FLOAT32_ARRAY ? $read(float32, 0, INT32_ARRAY) : value | 0, false);
  } else {
    writeWord(view, offset, $highWord(value), false);
    writeWord(view, offset + 4, $lowWord(value), false);
  }
}

/**
 * https://tc39.es/ecma262/#sec-getviewvalue and https://tc39.es/ecma262/#sec-setviewvalue
 * @param {string} type
 * @param {number} kind
 */
function defineAccessors(type, kind) {
  defineMethod(DataViewPrototype, `get${type}`, 1, function (byteOffset, littleEndian) {
    'use inline';
    const view = requireDataView(this);
    const offset = toIndex(byteOffset, OUT_OF_BOUNDS);
    if (offset > checkedLength(view) - elementSize(kind)) throwRangeError(OUT_OF_BOUNDS);
    return read(view, offset, kind, !!littleEndian);
  });

  defineMethod(DataViewPrototype, `set${type}`, 2, function (byteOffset, value, littleEndian) {
    'use inline';
    const view = requireDataView(this);
    const offset = toIndex(byteOffset, OUT_OF_BOUNDS);
    const element = kind < BIGINT64_ARRAY ? +value : toBigInt(value);
    if (offset > checkedLength(view) - elementSize(kind)) throwRangeError(OUT_OF_BOUNDS);
    write(view, offset, kind, element, !!littleEndian);
  });
}

defineAccessors('Int8', INT8_ARRAY);
defineAccessors('Uint8', UINT8_ARRAY);
defineAccessors('Int16', INT16_ARRAY);
defineAccessors('Uint16', UINT16_ARRAY);
defineAccessors('Int32', INT32_ARRAY);
defineAccessors('Uint32', UINT32_ARRAY);
defineAccessors('Float16', FLOAT16_ARRAY);
defineAccessors('Float32', FLOAT32_ARRAY);
defineAccessors('Float64', FLOAT64_ARRAY);
defineAccessors('BigInt64', BIGINT64_ARRAY);
defineAccessors('BigUint64', BIGUINT64_ARRAY);
