// The elements of typed arrays, for the internal methods in `objects/properties.js`. Nothing runs at the top level
// here or in what this imports for them, because those two modules import each other.

import { toBigInt } from '../bigint/operations.js';
import { BIGINT64_ARRAY, FLOAT16_ARRAY, INT32_ARRAY, UINT16_ARRAY } from '../kinds.js';
import { float16Bits, float16Value } from '../math/float16.js';

/**
 * Converts a value to what the elements of a typed array are: a number or a BigInt.
 * @param {View} view
 * @param {any} value
 * @returns {any}
 */
export function toElement(view, value) {
  'use inline';
  return $kind(view) < BIGINT64_ARRAY ? +value : toBigInt(value);
}

/**
 * @param {View} view
 * @param {number} index In bounds.
 * @returns {any}
 */
export function getElement(view, index) {
  'use inline';
  if ($kind(view) < FLOAT16_ARRAY) return $element(view, index);
  if ($kind(view) === FLOAT16_ARRAY) return float16Value($read(view, index * 2, UINT16_ARRAY));
  const low = $read(view, index * 8, INT32_ARRAY);
  const high = $read(view, index * 8 + 4, INT32_ARRAY);
  return $joinBigInt(low, high, $kind(view) === BIGINT64_ARRAY);
}

/**
 * @param {View} view
 * @param {number} index In bounds.
 * @param {any} element From `toElement`.
 */
export function setElement(view, index, element) {
  'use inline';
  if (typeof element === 'bigint') {
    $write(view, index * 8, INT32_ARRAY, $bigIntHalf(element, 0));
    $write(view, index * 8 + 4, INT32_ARRAY, $bigIntHalf(element, 1));
  } else if ($kind(view) < FLOAT16_ARRAY) {
    $setElement(view, index, element);
  } else if ($kind(view) === FLOAT16_ARRAY) {
    $write(view, index * 2, UINT16_ARRAY, float16Bits(element));
  }
}

/**
 * https://tc39.es/ecma262/#sec-isvalidintegerindex
 * @param {View} view
 * @param {number} index
 */
export function typedArrayHas(view, index) {
  'use inline';
  return index >= 0 && index < $viewLength(view) && $trunc(index) === index;
}

/**
 * https://tc39.es/ecma262/#sec-typedarraygetelement
 * @param {View} view
 * @param {number} index
 */
export function typedArrayGet(view, index) {
  return typedArrayHas(view, index) ? getElement(view, index) : undefined;
}

/**
 * https://tc39.es/ecma262/#sec-typedarraysetelement
 * @param {View} view
 * @param {number} index
 * @param {any} value
 */
export function typedArraySet(view, index, value) {
  const element = toElement(view, value);
  if (typedArrayHas(view, index)) setElement(view, index, element);
}

/**
 * https://tc39.es/ecma262/#sec-istypedarrayfixedlength
 * @param {View} view
 */
export function typedArrayIsFixedLength(view) {
  const buffer = $viewBuffer(view);
  return buffer?.$maxLength === undefined || (buffer?.$shared !== undefined && view?.$tracksLength === undefined);
}
