// The module's functions and instances that the host holds, and what it does to them.
//
// A lookup stops at the prototypes that the host has too, and the host goes on in its own. Were it to continue here,
// every handle would reach `Object`, and from there the whole library.

import * as format from '../../interop/format.js';
import { OBJECT, PROXY } from '../kinds.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { ACCESSOR, WRITABLE } from '../objects/attributes.js';
import { throwTypeError } from '../objects/errors.js';
import {
  defineOwnProperty,
  deleteProperty,
  get,
  getOwnProperty,
  getPrototypeOf,
  ownKeys,
  set,
  setOnReceiver,
} from '../objects/properties.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { closeMessage, fetchMessage, put, take, takeIf, takeInteger } from './message.js';
import { receive, receiveAny } from './receive.js';
import { openMessage, sendAny } from './send.js';

const KEYS = (1 << format.STRING) | (1 << format.SYMBOL);

/**
 * By index, an object, or the index of the next free place.
 * @type {any[] | undefined}
 */
let handles;
let firstFree = -1;

/** @param {any} object */
export function sendHandle(object) {
  'use shared';
  if (object?.$handle === undefined) {
    handles ??= [];
    const index = firstFree < 0 ? $arrayLength(handles) : firstFree;
    const next = itemAt(handles, index);
    storeAt(handles, index, object);
    firstFree = typeof next === 'number' ? next : -1;
    object.$handle = index;
  }
  putHandle(object);
}

/** @param {any} object One that is a handle already. */
export function putHandle(object) {
  'use shared';
  put(format.HANDLE);
  put(object?.$handle ?? -1);
  put(typeof object === 'function' ? 1 : 0);
}

/** @param {number} index */
export function handleAt(index) {
  const object = handles === undefined ? undefined : $item(handles, index);
  return $isObject(object) ? object : throwTypeError('The handle has been released');
}

/** @param {number} index */
export function releaseHandle(index) {
  if (handles === undefined) return 0;
  $host('probe jz:release');
  handleAt(exactly(index)).$handle = undefined;
  $setItem(handles, exactly(index), firstFree);
  firstFree = exactly(index);
  return 0;
}

/**
 * An object, or the number of a shared prototype, or 0 for none.
 * @param {any} object
 */
function parentOf(object) {
  const parent = $kind(object) === PROXY ? getPrototypeOf(object) : $getProto(object);
  if (parent === null) return 0;
  if (parent === $ObjectPrototype) return format.OBJECT_PROTOTYPE;
  if (parent === $FunctionPrototype) return format.FUNCTION_PROTOTYPE;
  if (parent === IteratorPrototype) return format.ITERATOR_PROTOTYPE;
  return parent?.$errorClass === undefined ? parent : format.ERROR_PROTOTYPE + parent.$errorClass;
}

/**
 * The property, or where the host should go on.
 * @param {any} object
 * @param {Key} key
 * @returns {import('../objects/ordinary.js').Property | number}
 */
function find(object, key) {
  for (;;) {
    const property = getOwnProperty(object, key);
    if (property !== undefined) return property;
    object = parentOf(object);
    if (typeof object === 'number') return object;
  }
}

/**
 * An answer is its status and then, if that is 0, a value.
 * @param {any} value
 */
function answer(value, asHandle = false) {
  openMessage();
  put(0);
  if (asHandle && $kind(value) === OBJECT) sendHandle(value);
  else sendAny(value);
}

/** @param {number} shared */
function defer(shared) {
  if (shared === 0) return answer(undefined);
  openMessage();
  put(shared);
}

/**
 * @param {any} object
 * @param {Key} key
 * @param {any} receiver
 */
function read(object, key, receiver) {
  if ($kind(object) === PROXY) return answer(get(object, key, receiver));
  const found = find(object, key);
  if (typeof found === 'number') return defer(found);
  const value = found.value;
  if (found.flags >= ACCESSOR) return answer(value === undefined ? value : $call(value, receiver));
  answer(value, key === 'prototype');
}

/**
 * Whether it succeeded, or undefined if the host is to define the property on a receiver of its own.
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 * @param {any} receiver
 */
function write(object, key, value, receiver) {
  if ($kind(object) === PROXY) return receiver === object ? set(object, key, value, object) : undefined;
  const found = find(object, key);
  if (typeof found === 'number' || found.flags & WRITABLE) {
    return receiver === object ? setOnReceiver(object, key, value) : undefined;
  }
  const setter = found.setter;
  if (setter !== undefined) $call(setter, receiver, value);
  return setter !== undefined;
}

/**
 * @param {any} object
 * @param {Key} key
 */
function describe(object, key) {
  const property = getOwnProperty(object, key);
  answer(property?.flags);
  if (property === undefined) return;
  const value = property.value;
  if (key === 'prototype' && $kind(value) === OBJECT) sendHandle(value);
  else sendAny(value);
  sendAny(property.setter);
}

/**
 * Performs what the host's message asks, and returns the address of the answer.
 * @param {number} operation
 */
export function operateOnHandle(operation) {
  if (handles === undefined) return 0;
  $host('probe jz:operate');
  fetchMessage();
  const object = handleAt(takeInteger());
  if (operation >= format.APPLY) {
    const receiver = receiveAny();
    /** @type {any[]} */
    const args = [];
    while (!takeIf(format.END)) $append(args, receiveAny());
    closeMessage();
    answer(operation === format.APPLY ? $apply(object, receiver, args) : $construct(object, args, receiver));
  } else if (operation === format.OWN_KEYS) {
    answer(ownKeys(object));
  } else if (operation === format.GET_PROTOTYPE) {
    const parent = parentOf(object);
    if (typeof parent === 'number') defer(parent);
    else answer(parent, true);
  } else {
    operateOnProperty(operation, object, $toKey(receive(KEYS)));
  }
  return closeMessage();
}

/**
 * @param {number} operation
 * @param {any} object
 * @param {Key} key
 */
function operateOnProperty(operation, object, key) {
  if (operation === format.GET) return read(object, key, receiveAny());
  if (operation === format.PUT) return answer(write(object, key, receiveAny(), receiveAny()));
  if (operation === format.DEFINE) return answer(defineOwnProperty(object, key, take(), receiveAny(), receiveAny()));
  if (operation === format.DELETE) return answer(deleteProperty(object, key));
  if (operation === format.DESCRIBE) return describe(object, key);
  const found = find(object, key);
  return typeof found === 'number' && found > 0 ? defer(found) : answer(found !== 0);
}
