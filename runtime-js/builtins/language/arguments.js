// https://tc39.es/ecma262/#sec-arguments-exotic-objects
//
// A mapped parameter lives in the `arguments` object, as its ordinary element, so reads and writes of the object need
// nothing special. When the element is deleted or redefined, the parameter moves to the list `$unmapped`.

import { arrayValues } from '../arrays/iterator.js';
import { ARGUMENTS } from '../kinds.js';
import { ACCESSOR, HIDDEN, PLAIN, WRITABLE } from '../objects/attributes.js';
import { exoticMethods } from '../objects/exotic.js';
import { throwRestricted } from '../objects/function.js';
import { ordinaryDefineOwnProperty, ordinaryDelete } from '../objects/ordinary.js';
import { symbolIterator } from '../objects/symbols.js';

/**
 * @param {any[]} list
 * @param {any} callee undefined if reading it throws
 */
export function createArguments(list, callee) {
  const object = $create(ARGUMENTS, $ObjectPrototype);
  for (let index = 0; index < $arrayLength(list); index++) $define(object, index, $item(list, index), PLAIN);
  $define(object, 'length', $arrayLength(list), HIDDEN);
  if (callee === undefined) $defineAccessor(object, 'callee', throwRestricted, throwRestricted, 0);
  else $define(object, 'callee', callee, HIDDEN);
  $define(object, symbolIterator, arrayValues, HIDDEN);
  return object;
}

/**
 * @param {any[]} list
 * @param {number} index
 */
export function parameterAt(list, index) {
  'use inline';
  return index < $arrayLength(list) ? $item(list, index) : undefined;
}

/**
 * `arguments[key]`, in a function that has not made the object.
 * @param {any[]} list
 * @param {any} key
 * @param {any} callee
 */
export function argumentAt(list, key, callee) {
  'use inline';
  if (typeof key !== 'number') return createArguments(list, callee)[key];
  return key >>> 0 === key && key < $arrayLength(list) ? $item(list, key) : $ObjectPrototype[key];
}

/**
 * Makes a change to a property, and ends its mapping if it is then no longer a writable value.
 * @param {any} object
 * @param {Key} key
 * @param {() => boolean} change
 */
function changeProperty(object, key, change) {
  const unmapped = object.$unmapped;
  if (typeof key !== 'number' || key >>> 0 !== key || key >= $arrayLength(unmapped)) return change();
  if ($item(unmapped, key) !== undefined) return change();
  const before = $ownValue(object, key);
  const isDone = change();
  const flags = $ownFlags(object, key);
  if (flags < 0 || flags & ACCESSOR) $setItem(unmapped, key, { value: before });
  else if (!(flags & WRITABLE)) $setItem(unmapped, key, { value: $ownValue(object, key) });
  return isDone;
}

const mappedMethods = exoticMethods({
  defineOwnProperty: (object, key, fields, value, setter) =>
    changeProperty(object, key, () => ordinaryDefineOwnProperty(object, key, fields, value, setter)),
  deleteProperty: (object, key) => changeProperty(object, key, () => ordinaryDelete(object, key)),
});

/**
 * @param {any} object
 * @param {any[]} list
 * @param {number} count how many parameters there are
 */
export function mapParameters(object, list, count) {
  /** @type {({ value: any } | undefined)[]} */
  const unmapped = [];
  for (let index = 0; index < count; index++) {
    $append(unmapped, index < $arrayLength(list) ? undefined : { value: undefined });
  }
  object.$unmapped = unmapped;
  object.$exotic = mappedMethods;
}

/**
 * @param {any} object
 * @param {number} index
 */
export function getParameter(object, index) {
  const cell = $item(object.$unmapped, index);
  return cell === undefined ? $ownValue(object, index) : cell.value;
}

/**
 * @param {any} object
 * @param {number} index
 * @param {any} value
 */
export function setParameter(object, index, value) {
  const cell = $item(object.$unmapped, index);
  if (cell === undefined) $put(object, index, value);
  else cell.value = value;
}
