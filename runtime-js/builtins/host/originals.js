// The standard built-ins that the host's services are made of, taken before a program can replace them.

import '../binary/index.js';
import '../collections/index.js';
import { elementSize } from '../binary/scratch.js';
import { BUFFER, DATA_VIEW, INT8_ARRAY, MAP, UINT8_ARRAY } from '../kinds.js';

export const ArrayBufferPrototype = $Global.ArrayBuffer.prototype;
export const Uint8ArrayPrototype = $Global.Uint8Array.prototype;
export const MapConstructor = $Global.Map;
export const SetConstructor = $Global.Set;
export const mapGet = MapConstructor.prototype.get;
export const mapSet = MapConstructor.prototype.set;
export const setAdd = SetConstructor.prototype.add;
const mapForEach = MapConstructor.prototype.forEach;
const setForEach = SetConstructor.prototype.forEach;

/** In the order of their kinds. */
const viewConstructors = [
  $Global.Int8Array,
  $Global.Uint8Array,
  $Global.Uint8ClampedArray,
  $Global.Int16Array,
  $Global.Uint16Array,
  $Global.Int32Array,
  $Global.Uint32Array,
  $Global.Float32Array,
  $Global.Float64Array,
  $Global.Float16Array,
  $Global.BigInt64Array,
  $Global.BigUint64Array,
  $Global.DataView,
];

/** @param {number} kind */
export function viewConstructor(kind) {
  return $item(viewConstructors, kind - INT8_ARRAY);
}

/** @param {any} collection A Map or a Set. */
export function listEntries(collection) {
  /** @type {{ keys: any[], values: any[] }} */
  const entries = { keys: [], values: [] };
  $call(
    $kind(collection) === MAP ? mapForEach : setForEach,
    collection,
    (/** @type {any} */ value, /** @type {any} */ key) => {
      $append(entries.keys, key);
      $append(entries.values, value);
    },
  );
  return entries;
}

/**
 * The bytes of a buffer or of any view, in place.
 * @param {any} source
 */
export function bytesOf(source) {
  if ($kind(source) === UINT8_ARRAY) return source;
  if ($kind(source) === BUFFER) return $createView(UINT8_ARRAY, null, source, 0, $bufferLength(source));
  const length = $viewLength(source) * ($kind(source) === DATA_VIEW ? 1 : elementSize($kind(source)));
  return $createView(UINT8_ARRAY, null, $viewBuffer(source), length === 0 ? 0 : $viewOffset(source), length);
}
