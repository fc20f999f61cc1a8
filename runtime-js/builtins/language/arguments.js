// https://tc39.es/ecma262/#sec-arguments-exotic-objects
//
// A mapped parameter lives in the `arguments` object, as its ordinary element, so reads and writes of the object need
// nothing special. When the element is deleted or redefined, the parameter moves to the list `$unmapped`.

import '../arrays/copying.js';
import { arrayValues } from '../arrays/iterator.js';
import { ARGUMENTS } from '../kinds.js';
import { ACCESSOR, HIDDEN, PLAIN, WRITABLE } from '../objects/attributes.js';
import { exoticMethods } from '../objects/exotic.js';
import { throwRestricted } from '../objects/function.js';
import { ordinaryDefineOwnProperty, ordinaryDelete } from '../objects/ordinary.js';
import { symbolIterator } from '../objects/symbols.js';
import { plainRest } from './plain-iteration.js';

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

// In a function that does not make the object at its start, the list stands for it, and holds it once it is made.

/**
 * @param {any} list
 * @param {any} callee
 */
function argumentsOf(list, callee) {
  return (list.$object = list?.$object ?? createArguments(list, callee));
}

/** @param {any} list */
export function argumentsLength(list) {
  'use inline';
  const object = list?.$object;
  return object === undefined ? $arrayLength(list) : object.length;
}

/**
 * `arguments[key]`
 * @param {any} list
 * @param {any} key
 * @param {any} callee
 */
export function argumentAt(list, key, callee) {
  'use inline';
  if (typeof key !== 'number' || list?.$object !== undefined) return argumentsOf(list, callee)[key];
  return key >>> 0 === key && key < $arrayLength(list) ? $item(list, key) : $ObjectPrototype[key];
}

const apply = $FunctionPrototype.apply;
const call = $FunctionPrototype.call;
const slice = $ArrayPrototype.slice;

/**
 * `target.apply(receiver, arguments)`, where `method` is that `apply`.
 * @type {(method: any, target: any, list: any, callee: any, receiver: any) => any}
 */
export function applyArguments(method, target, list, callee, receiver) {
  'use inline';
  if (method === apply && list?.$object === undefined) return $apply(target, receiver, list);
  return $call(method, target, receiver, argumentsOf(list, callee));
}

/**
 * `target.call(arguments)` or `target.call(arguments, start)`, where `method` is that `call`.
 * @type {(method: any, target: any, list: any, callee: any, start?: any) => any}
 */
export function callOnArguments(method, target, list, callee, start) {
  'use inline';
  if (method === call && target === slice && list?.$object === undefined) {
    if (start === undefined) return plainRest(list, 0);
    if (typeof start === 'number' && start >>> 0 === start) return plainRest(list, start);
  }
  const object = argumentsOf(list, callee);
  return $argumentCount() > 4 ? $call(method, target, object, start) : $call(method, target, object);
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
