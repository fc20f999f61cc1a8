// The steps that the methods of arrays are made of. Each works on any object, and takes a short cut on an array where
// no program could tell. Inference can decide most of those tests, so the long way is usually not shipped.

import { ARRAY } from '../kinds.js';
import { MAX_SAFE_INTEGER } from '../objects/conversions.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { createDataPropertyOrThrow, deletePropertyOrThrow, isArray } from '../objects/properties.js';
import { symbolSpecies } from '../objects/symbols.js';
import { ArrayConstructor, arrayCreate, MAX_ARRAY_LENGTH } from './create.js';
import { MAX_DENSE_LENGTH } from './limits.js';

export { MAX_DENSE_LENGTH };

/**
 * Whether the array's length can change freely.
 * @param {any} array
 */
function isUnrestricted(array) {
  'use inline';
  return array?.$inextensible === undefined && array?.$fixedLength === undefined && array?.$leastLength === undefined;
}

/** @param {any} array */
function hasUsualPrototypes(array) {
  'use inline';
  return $getProto(array) === $ArrayPrototype && $getProto($ArrayPrototype) === $ObjectPrototype;
}

/**
 * Whether the usual prototypes have an element in the range.
 * @param {number} start
 * @param {number} end
 */
function inheritsElements(start, end) {
  'use inline';
  if (!$mayHaveElements($ArrayPrototype) && !$mayHaveElements($ObjectPrototype)) return false;
  for (let index = start; index < end; index++) if (index in $ArrayPrototype) return true;
  return false;
}

/**
 * Whether the object is an array of that length, whose elements and holes may be handled as raw items up to `end`.
 * @param {any} object
 * @param {number} length
 */
export function isPlainArray(object, length, end = length) {
  'use inline';
  if ($kind(object) !== ARRAY || !isUnrestricted(object) || !hasUsualPrototypes(object)) return false;
  if (object?.$hasOddElements !== undefined) return false;
  if ($arrayLength(object) !== length || $denseLength(object) !== length || end > MAX_DENSE_LENGTH) return false;
  return !inheritsElements(0, end);
}

/** @param {number} length */
export function requireSafeLength(length) {
  'use inline';
  if (length > MAX_SAFE_INTEGER) throwTypeError('The array would be too long');
}

/**
 * @param {any} object
 * @param {number} length
 */
export function setLength(object, length) {
  'use inline';
  if ($kind(object) !== ARRAY || !isUnrestricted(object)) object.length = length;
  else if (length > MAX_ARRAY_LENGTH) throwRangeError('Invalid array length');
  else $setArrayLength(object, length);
}

/**
 * Deletes the last element, which is at `length`, and sets the length.
 * @param {any} object
 * @param {number} length
 */
export function dropLast(object, length) {
  deletePropertyOrThrow(object, length);
  setLength(object, length);
}

/**
 * Whether the object is an array whose last element, at `index`, can be read and dropped without running any code.
 * @param {any} object
 * @param {number} index
 */
export function canPop(object, index) {
  'use inline';
  if ($kind(object) !== ARRAY || !isUnrestricted(object) || !hasUsualPrototypes(object)) return false;
  return object?.$hasOddElements === undefined && !(index in $ArrayPrototype);
}

/**
 * Whether the object is an array that simply takes so many more items.
 * @param {any} object
 * @param {number} count
 */
export function canAppend(object, count) {
  'use inline';
  if ($kind(object) !== ARRAY || !isUnrestricted(object) || !hasUsualPrototypes(object)) return false;
  const length = $arrayLength(object);
  if (count === 1) return !(length in $ArrayPrototype);
  return length + count <= MAX_ARRAY_LENGTH && !inheritsElements(length, length + count);
}

/**
 * `$append` with the check of `push`.
 * @param {any[]} array
 * @param {any} item
 */
export function pushItem(array, item) {
  'use inline';
  if ($arrayLength(array) === MAX_ARRAY_LENGTH) overflow(array, item);
  $append(array, item);
}

/**
 * @param {any} array
 * @param {any} item
 */
function overflow(array, item) {
  'use cold';
  $put(array, MAX_ARRAY_LENGTH, item);
  throwRangeError('Invalid array length');
}

/**
 * Moves elements and holes within any object.
 * @param {any} object
 * @param {number} to
 * @param {number} from
 * @param {number} count
 * @param {boolean} backwards
 */
export function moveElements(object, to, from, count, backwards) {
  'use cold';
  for (let step = 0; step < count; step++) {
    const index = backwards ? count - 1 - step : step;
    if (from + index in object) object[to + index] = object[from + index];
    else deletePropertyOrThrow(object, to + index);
  }
}

/**
 * The constructor that https://tc39.es/ecma262/#sec-arrayspeciescreate calls, or undefined for `Array`. The functions
 * below take this as `species`.
 * @param {any} object
 */
export function arraySpecies(object) {
  'use inline';
  if (!isArray(object)) return undefined;
  let constructor = object.constructor;
  if ($isObject(constructor)) constructor = constructor[symbolSpecies] ?? undefined;
  if (constructor === undefined || constructor === ArrayConstructor) return undefined;
  return $isConstructor(constructor) ? constructor : throwTypeError('The species is not a constructor');
}

/**
 * The same for the receiver of a static method.
 * @param {any} receiver
 */
export function staticSpecies(receiver) {
  'use inline';
  return receiver !== ArrayConstructor && $isConstructor(receiver) ? receiver : undefined;
}

/**
 * @param {any} species
 * @param {number} length
 * @returns {any}
 */
export function createResult(species, length) {
  'use inline';
  return species === undefined ? arrayCreate(length) : new species(length);
}

/**
 * @param {any} species
 * @param {any} result
 * @param {number} index
 * @param {any} value
 */
export function defineResult(species, result, index, value) {
  'use inline';
  if (species === undefined) $put(result, index, value);
  else createDataPropertyOrThrow(result, index, value);
}

/**
 * `defineResult` within the length that the result was created with.
 * @param {any} species
 * @param {any} result
 * @param {number} length
 * @param {number} index
 * @param {any} value
 */
export function fillResult(species, result, length, index, value) {
  'use inline';
  if (species === undefined && length <= MAX_DENSE_LENGTH) $setItem(result, index, value);
  else defineResult(species, result, index, value);
}

/**
 * `defineResult` where the result has no holes and ends before `index`.
 * @param {any} species
 * @param {any} result
 * @param {number} index
 * @param {any} value
 */
export function appendResult(species, result, index, value) {
  'use inline';
  if (species === undefined) $append(result, value);
  else createDataPropertyOrThrow(result, index, value);
}

/**
 * Defines the elements that the source has, and skips its holes.
 * @param {any} species
 * @param {any} result
 * @param {number} room The length that the result was created with, or Infinity if the copy may go past that.
 * @param {number} to
 * @param {any} source
 * @param {number} from
 * @param {number} count
 */
export function copyToResult(species, result, room, to, source, from, count) {
  for (let index = 0; index < count; index++) {
    if (from + index in source) fillResult(species, result, room, to + index, source[from + index]);
  }
}

/**
 * Reads a range of any object into a new array of length `room`, with undefined for holes.
 * @param {any[]} result
 * @param {number} room
 * @param {number} to
 * @param {any} source
 * @param {number} length The source's.
 * @param {number} from
 * @param {number} count
 */
export function copyValues(result, room, to, source, length, from, count) {
  if (!isPlainArray(source, length, $max(length, room))) {
    for (let index = 0; index < count; index++) fillResult(undefined, result, room, to + index, source[from + index]);
    return;
  }
  $copyItems(result, to, source, from, count);
  for (let index = to | 0, end = (to + count) | 0; index < end; index++) {
    if (!(index in result)) $setItem(result, index, undefined);
  }
}

/**
 * What `slice` returns, once its arguments are converted.
 * @param {any} object
 * @param {number} length
 * @param {number} start
 * @param {number} count
 */
export function sliceElements(object, length, start, count) {
  'use inline';
  const species = arraySpecies(object);
  const result = createResult(species, count);
  if (species === undefined && isPlainArray(object, length)) $copyItems(result, 0, object, start, count);
  else copyToResult(species, result, count, 0, object, start, count);
  if (species !== undefined) result.length = count;
  return result;
}
