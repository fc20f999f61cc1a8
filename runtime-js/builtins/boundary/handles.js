// The module's functions and instances that the host holds, and what it does to them.
//
// Inference must assume that the host does all it can, so it can do little: read properties, call functions within
// their contracts, and set a property to a value like the one it has. A lookup stops at the prototypes that the host
// has too. Were it to continue here, every handle would reach `Object`, and from there the whole library.

import * as format from '../../interop/format.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { PLAIN, WRITABLE } from '../objects/attributes.js';
import { throwTypeError } from '../objects/errors.js';
import { get, getOwnProperty, getPrototypeOf, hasProperty, ownKeys, set } from '../objects/properties.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { closeMessage, fetchMessage, put, take, takeInteger } from './message.js';
import { receive, receiveAny } from './receive.js';
import { openMessage, send, sendAlone, sendKey } from './send.js';

const REPLACEABLE = (1 << format.BOOLEAN) | (1 << format.NUMBER) | (1 << format.STRING) | (1 << format.BIGINT);

/** False, and known to be, in a program that never gives out a handle. */
let hasHandles = false;
/**
 * By index, an object, or the index of the next free place.
 * @type {any[] | undefined}
 */
let handles;
let handleCount = 0;
let firstFree = -1;
/**
 * They are kept apart, so that none seems to be a receiver or an argument.
 * @type {any[]}
 */
const prototypes = [];

/** @param {any} object */
export function sendHandle(object) {
  'use shared';
  hasHandles = true;
  if (object?.$handle === undefined) {
    handles ??= [];
    const index = firstFree < 0 ? $arrayLength(handles) : firstFree;
    const next = itemAt(handles, index);
    storeAt(handles, index, object);
    firstFree = typeof next === 'number' ? next : -1;
    object.$handle = index;
    handleCount++;
  }
  putHandle(object);
}

/** @param {any} object One that is a handle already. */
export function putHandle(object) {
  'use shared';
  put(format.HANDLE);
  put(object?.$handle ?? -1);
  put(typeof object === 'function' ? (object?.$signature ?? 0) : -1);
}

/** @param {any} object */
export function sendPrototype(object) {
  'use shared';
  hasHandles = true;
  if (!object?.$asPrototype) {
    $append(prototypes, object);
    object.$asPrototype = $arrayLength(prototypes);
  }
  put(format.HANDLE);
  put(-(object?.$asPrototype ?? 0));
  put(-1);
}

/** @param {number} index */
export function handleAt(index) {
  const object = handles === undefined ? undefined : itemAt(handles, index);
  return $isObject(object) ? object : throwTypeError("A prototype of the module's cannot be passed to it");
}

/** @param {number} index */
export function releaseHandle(index) {
  if (!hasHandles) return 0;
  $host('probe jz:release');
  if (handles === undefined || index < 0) return 0;
  handleAt(exactly(index)).$handle = undefined;
  $setItem(handles, exactly(index), firstFree);
  firstFree = exactly(index);
  if (--handleCount === 0) {
    handles = undefined;
    firstFree = -1;
  }
  return 0;
}

// Calls. The compiler writes the entry that these are the parts of.

/** The handle that the host's message starts with. */
export function takeTarget() {
  if (!hasHandles) return undefined;
  $host('probe jz:call');
  fetchMessage();
  take();
  return handleAt(takeInteger());
}

function throwWrongReceiver() {
  return throwTypeError("The receiver is not the module's own; the host cannot extend its classes");
}

/** @param {any} object */
export function requireInstance(object) {
  return typeof object === 'function' ? throwWrongReceiver() : object;
}

function receiveHandle() {
  return take() === format.HANDLE ? handleAt(takeInteger()) : throwWrongReceiver();
}

export function receiveInstance() {
  return requireInstance(receiveHandle());
}

/** @param {number} isNew */
export function receiveInstanceUnless(isNew) {
  return isNew ? void take() : receiveInstance();
}

export function receiveClass() {
  const object = receiveHandle();
  return typeof object === 'function' ? object : throwWrongReceiver();
}

/**
 * @param {any} callee
 * @param {number} isNew
 */
export function newTargetOf(callee, isNew) {
  return isNew ? callee : undefined;
}

/**
 * @param {any} target
 * @param {number} isNew
 */
export function callWithoutContract(target, isNew) {
  if (typeof target !== 'function') return 0;
  const callee = $assumeSlot(target, 'entry', undefined);
  const receiver = receiveAny();
  const args = receive(1 << format.ARRAY, format.READ_ONLY);
  closeMessage();
  return sendAlone(isNew ? $construct(callee, args, callee) : $apply(callee, receiver, args), true);
}

/**
 * @param {any} object
 * @param {string} name A constant.
 * @param {any} value
 */
export function assignField(object, name, value) {
  $host('probe fields');
  closeMessage();
  object[name] = value;
}

// Properties.

/**
 * An object, or the number of a shared prototype, or 0 for none.
 * @param {any} object
 */
function parentOf(object) {
  if (typeof object === 'function') {
    // The host sees what a class inherits from the program's own classes only.
    const base = $getProto(object);
    return base?.$entry === undefined ? format.FUNCTION_PROTOTYPE : $assumeSlot(base, 'entry', true);
  }
  const parent = getPrototypeOf(object);
  if (parent === null) return 0;
  if (parent === $FunctionPrototype) return format.FUNCTION_PROTOTYPE;
  if (parent === $ObjectPrototype) return format.OBJECT_PROTOTYPE;
  if (parent === IteratorPrototype) return format.ITERATOR_PROTOTYPE;
  const errorClass = parent?.$errorClass;
  return errorClass === undefined ? $assumeSlot(parent, 'errorClass', undefined) : format.ERROR_PROTOTYPE + errorClass;
}

/**
 * The property of a proxy is what its traps say.
 * @param {any} object
 * @param {Key} key
 */
function propertyOf(object, key) {
  if (object?.$proxyHandler === undefined) return getOwnProperty(object, key);
  const proxy = $assumeSlot(object, 'proxyHandler', true);
  const value = get(proxy, key, proxy);
  return value !== undefined || hasProperty(proxy, key) ? { flags: PLAIN, value, setter: undefined } : undefined;
}

/**
 * @param {any} object
 * @param {Key} key
 */
function find(object, key) {
  let holder = object;
  let property;
  while (typeof holder !== 'number' && (property = propertyOf(holder, key)) === undefined) holder = parentOf(holder);
  openMessage();
  if (property === undefined) return put(typeof holder === 'number' ? holder : 0);
  put(format.FOUND);
  put(holder === object ? 1 : 0);
  put(property.flags);
  send(property.value, true);
  send(property.setter, true);
}

/**
 * The host has checked that the value is of the type that the property has.
 * @param {any} object
 * @param {Key} key
 * @param {any} value
 */
function replace(object, key, value) {
  if (object?.$proxyHandler !== undefined) {
    const proxy = $assumeSlot(object, 'proxyHandler', true);
    return set(proxy, key, value, proxy);
  }
  const flags = $ownFlags(object, key);
  if (typeof key !== 'string' || flags < 0 || !(flags & WRITABLE)) return false;
  $replace(object, key, value);
  return true;
}

/**
 * Performs what the host's message asks, and returns the address of the answer.
 * @param {number} operation
 */
export function operateOnHandle(operation) {
  if (!hasHandles) return 0;
  $host('probe jz:operate');
  fetchMessage();
  take();
  const index = takeInteger();
  const key = receive(format.KEY_KINDS, 0);
  const value = operation === format.REPLACE ? receive(REPLACEABLE, 0) : 0;
  closeMessage();
  if (operation === format.REPLACE) return sendAlone(replace(handleAt(index), key, value), true);
  const object = index < 0 ? $item(prototypes, ~index) : handleAt(index);
  if (operation === format.FIND) {
    find(object, key);
  } else if (operation === format.OWN_KEYS) {
    const keys = ownKeys(object);
    openMessage();
    for (let next = 0; next < $arrayLength(keys); next++) sendKey($item(keys, next));
    put(format.END);
  } else {
    const parent = parentOf(object);
    openMessage();
    if (typeof parent === 'number' || typeof parent === 'function') send(parent, true);
    else sendPrototype(parent);
  }
  return closeMessage();
}
