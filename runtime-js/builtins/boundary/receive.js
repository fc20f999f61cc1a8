// Reads the host's values. The host has checked each against its contract.
//
// `kinds` is a constant mask of tags. It is tested in each condition itself, so that inference sees only those kinds.

import * as format from '../../interop/format.js';
import { DatePrototype, createDate } from '../date/index.js';
import { MapConstructor, SetConstructor, mapSet, setAdd } from '../host/originals.js';
import * as kind from '../kinds.js';
import { throwTypeError } from '../objects/errors.js';
import { handleAt } from './handles.js';
import { earlierLoan, lendKnown, noteWrites } from './loans.js';
import { take, takeIf, takeInteger, takeString } from './message.js';
import { receiveBuffer, receiveView } from './pins.js';
import { receiveReference } from './references.js';
import { receiveSymbol } from './symbols.js';
import { noteEntries, noteTime } from './unchanged.js';

/**
 * Each kind has one function for all parameters, so that to inference all its views are one object.
 * @param {number} viewKind
 * @param {{ prototype: any }} constructor
 */
function receiverOf(viewKind, { prototype }) {
  return () => {
    'use shared';
    return receiveView(viewKind, prototype);
  };
}

const receiveInt8 = receiverOf(kind.INT8_ARRAY, $Global.Int8Array);
const receiveUint8 = receiverOf(kind.UINT8_ARRAY, $Global.Uint8Array);
const receiveUint8Clamped = receiverOf(kind.UINT8_CLAMPED_ARRAY, $Global.Uint8ClampedArray);
const receiveInt16 = receiverOf(kind.INT16_ARRAY, $Global.Int16Array);
const receiveUint16 = receiverOf(kind.UINT16_ARRAY, $Global.Uint16Array);
const receiveInt32 = receiverOf(kind.INT32_ARRAY, $Global.Int32Array);
const receiveUint32 = receiverOf(kind.UINT32_ARRAY, $Global.Uint32Array);
const receiveFloat32 = receiverOf(kind.FLOAT32_ARRAY, $Global.Float32Array);
const receiveFloat64 = receiverOf(kind.FLOAT64_ARRAY, $Global.Float64Array);
const receiveFloat16 = receiverOf(kind.FLOAT16_ARRAY, $Global.Float16Array);
const receiveBigInt64 = receiverOf(kind.BIGINT64_ARRAY, $Global.BigInt64Array);
const receiveBigUint64 = receiverOf(kind.BIGUINT64_ARRAY, $Global.BigUint64Array);
const receiveData = receiverOf(kind.DATA_VIEW, $Global.DataView);

/**
 * A missing tag is NaN, so a host that passes plain numbers is understood.
 * @param {number} kinds
 * @param {number} tag
 * @param {number} number
 */
export function receiveScalar(kinds, tag, number) {
  if (kinds & (1 << format.UNDEFINED) && tag === format.UNDEFINED) return undefined;
  if (kinds & (1 << format.NULL) && tag === format.NULL) return null;
  if (kinds & (1 << format.BOOLEAN) && tag === format.BOOLEAN) return number !== 0;
  return kinds & (1 << format.NUMBER) ? number : number !== 0;
}

/**
 * @param {number} kinds
 * @param {number} flags A constant.
 * @returns {any}
 */
export function receive(kinds, flags) {
  return kinds === format.ANY ? receiveAny() : receiveOneOf(kinds, flags);
}

/**
 * @param {number} kinds
 * @param {number} flags
 * @returns {any}
 */
function receiveOneOf(kinds, flags) {
  const tag = takeInteger();
  if (kinds & (1 << format.NUMBER) && tag === format.NUMBER) return take();
  if (kinds & (1 << format.STRING) && tag === format.STRING) return takeString();
  if (kinds & (1 << format.UNDEFINED) && tag === format.UNDEFINED) return undefined;
  if (kinds & (1 << format.NULL) && tag === format.NULL) return null;
  if (kinds & (1 << format.BOOLEAN) && tag === format.BOOLEAN) return take() !== 0;
  if (kinds & (1 << format.REFERENCE) && tag === format.REFERENCE) return receiveReference(flags);
  if (kinds & (1 << format.HANDLE) && tag === format.HANDLE) return handleAt(takeInteger());
  if (kinds & (1 << format.NUMBER_ARRAY) && tag === format.NUMBER_ARRAY) return noteWrites(receiveNumbers(), flags);
  if (kinds & (1 << format.ARRAY) && tag === format.ARRAY) return receiveArray(flags);
  if (kinds & (1 << format.BIGINT) && tag === format.BIGINT) return receiveBigInt();
  if (kinds & (1 << format.SYMBOL) && tag === format.SYMBOL) return receiveSymbol();
  if (kinds & (1 << format.BUFFER) && tag === format.BUFFER) return receiveBuffer();
  if (kinds & (1 << format.MAP) && tag === format.MAP) return receiveCollection(kind.MAP, flags);
  if (kinds & (1 << format.SET) && tag === format.SET) return receiveCollection(kind.SET, flags);
  if (kinds & (1 << format.DATE) && tag === format.DATE) return receiveDate();
  if (kinds & (1 << kind.INT8_ARRAY) && tag === kind.INT8_ARRAY) return receiveInt8();
  if (kinds & (1 << kind.UINT8_ARRAY) && tag === kind.UINT8_ARRAY) return receiveUint8();
  if (kinds & (1 << kind.UINT8_CLAMPED_ARRAY) && tag === kind.UINT8_CLAMPED_ARRAY) return receiveUint8Clamped();
  if (kinds & (1 << kind.INT16_ARRAY) && tag === kind.INT16_ARRAY) return receiveInt16();
  if (kinds & (1 << kind.UINT16_ARRAY) && tag === kind.UINT16_ARRAY) return receiveUint16();
  if (kinds & (1 << kind.INT32_ARRAY) && tag === kind.INT32_ARRAY) return receiveInt32();
  if (kinds & (1 << kind.UINT32_ARRAY) && tag === kind.UINT32_ARRAY) return receiveUint32();
  if (kinds & (1 << kind.FLOAT32_ARRAY) && tag === kind.FLOAT32_ARRAY) return receiveFloat32();
  if (kinds & (1 << kind.FLOAT64_ARRAY) && tag === kind.FLOAT64_ARRAY) return receiveFloat64();
  if (kinds & (1 << kind.FLOAT16_ARRAY) && tag === kind.FLOAT16_ARRAY) return receiveFloat16();
  if (kinds & (1 << kind.BIGINT64_ARRAY) && tag === kind.BIGINT64_ARRAY) return receiveBigInt64();
  if (kinds & (1 << kind.BIGUINT64_ARRAY) && tag === kind.BIGUINT64_ARRAY) return receiveBigUint64();
  if (kinds & (1 << kind.DATA_VIEW) && tag === kind.DATA_VIEW) return receiveData();
  return throwTypeError('Malformed message');
}

/** @returns {any} */
export function receiveAny() {
  'use shared';
  return receiveOneOf(format.ANY, 0);
}

/** @returns {any} */
function receiveShallow() {
  'use shared';
  return receiveOneOf(format.SHALLOW_KINDS, format.SHALLOW_FLAGS);
}

/**
 * A part of a host's value that yields so much.
 * @param {number} yields
 */
export function receivePart(yields) {
  return yields === format.EVERYTHING ? receiveAny() : receiveShallow();
}

function receiveBigInt() {
  const signedCount = take();
  const count = $abs(signedCount) | 0;
  const result = $createBigInt(count);
  for (let index = 0; index < count; index++) $setDigit(result, index, take());
  return $finishBigInt(result, signedCount < 0);
}

function receiveNumbers() {
  'use shared';
  const loan = takeInteger();
  const earlier = earlierLoan(loan, kind.ARRAY);
  if (earlier !== undefined) return earlier;
  const length = take();
  /** @type {number[]} */
  const array = [];
  for (let count = takeInteger(); count > 0; count--) $append(array, take());
  if ($arrayLength(array) < length) $setArrayLength(array, length);
  return lendKnown(loan, array);
}

/** @param {number} flags */
function receiveArray(flags) {
  const loan = takeInteger();
  const earlier = earlierLoan(loan, kind.ARRAY);
  if (earlier !== undefined) return noteWrites(earlier, flags);
  const length = take();
  const array = noteWrites(lendKnown(loan, $createArray(length)), flags);
  const yields = (flags >> format.YIELDS_SHIFT) & 3;
  for (let index = 0; index < length; index++) if (!takeIf(format.HOLE)) $put(array, index, receivePart(yields));
  return array;
}

/**
 * @param {number} collectionKind A constant.
 * @param {number} flags
 */
function receiveCollection(collectionKind, flags) {
  const loan = takeInteger();
  const earlier = earlierLoan(loan, collectionKind);
  if (earlier !== undefined) return earlier;
  const isMap = collectionKind === kind.MAP;
  const collection = lendKnown(loan, isMap ? new MapConstructor() : new SetConstructor());
  const yields = (flags >> format.YIELDS_SHIFT) & 3;
  while (!takeIf(format.END)) {
    $call(isMap ? mapSet : setAdd, collection, receivePart(yields), isMap ? receivePart(yields) : undefined);
  }
  return noteEntries(collection);
}

function receiveDate() {
  'use shared';
  const loan = takeInteger();
  return earlierLoan(loan, kind.DATE) ?? lendKnown(loan, noteTime(createDate(take(), DatePrototype)));
}
