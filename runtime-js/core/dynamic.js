// Property access where inference knows only that no accessor or exotic object is in the way.

import { element, setElement, viewLength } from './buffers.js';
import { ARRAY, FLOAT64_ARRAY, INT8_ARRAY, OBJECT, STRING } from './cells.js';
import { isLength, keyHash, toIndex } from './keys.js';
import { denseItem, ownOrHole, put } from './properties.js';
import { charString } from './strings.js';

export * from './attempts.js';

/** @param {ref} object @param {any} key @returns {boolean} */
function isElementKey(object, key) {
  'use inline';
  return object.$Kind - INT8_ARRAY <= FLOAT64_ARRAY - INT8_ARRAY && $is_number(key);
}

/** @param {ref} object @param {any} key @returns {any} The hole if no object of the chain has the key. */
function lookUp(object, key) {
  'use quiet';
  const item = denseItem(object, key);
  if (!$is_hole(item)) return item;
  const hash = keyHash(key);
  for (; object.$Kind >= OBJECT; object = object.$Proto) {
    if (isElementKey(object, key)) {
      const index = toIndex(key);
      if (index >= viewLength(object)) break;
      return element(object, index);
    }
    const value = ownOrHole(object, key, hash);
    if (!$is_hole(value)) return value;
    if (object.$Kind === ARRAY && isLength(key)) return $f64_convert_i32_u(object.$Length);
  }
  return $hole();
}

/** Of a string it reads only the length and the units. @param {ref} value @param {any} key @returns {any} */
export function __dyn_get(value, key) {
  'use quiet';
  if (value.$Kind !== STRING) return $fill_hole(lookUp(value, key));
  const index = toIndex(key);
  if (index < value.$StringLength) return charString($charCode(value, index));
  if (isLength(key)) return $f64_convert_i32_s(value.$StringLength);
  return undefined;
}

/** @param {ref} object @param {any} key @returns {boolean} */
export function __dyn_has(object, key) {
  'use quiet';
  return !$is_hole(lookUp(object, key));
}

/** @param {ref} object @param {any} key @param {any} value A number, if it goes in a typed array. */
export function __dyn_set(object, key, value) {
  if (!isElementKey(object, key)) put(object, key, value);
  else if (toIndex(key) < viewLength(object)) setElement(object, toIndex(key), $unbox_f64(value));
}
