// Stand-ins for the host's objects and functions: exotic objects whose internal methods are in `questions.js`.

import * as format from '../../interop/format.js';
import { EPHEMERON, HOST_OBJECT } from '../kinds.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { take, takeInteger } from './message.js';
import { callHost, methods } from './questions.js';

/**
 * By the host's index, an ephemeron whose key needs that value.
 * @type {any[] | undefined}
 */
let watched;
let watchedCount = 0;

// Each maker sets the slots itself, so that inference knows that they are there.

/**
 * @param {number} index
 * @param {number} yields A constant.
 */
export function createHostObject(index, yields) {
  const standIn = $create(HOST_OBJECT, null);
  standIn.$reference = index;
  standIn.$yields = yields;
  standIn.$exotic = methods;
  $intercept(standIn, 3);
  return standIn;
}

/**
 * @param {number} index
 * @param {number} yields A constant.
 */
function createHostFunction(index, yields) {
  /** @type {any} */
  const standIn = /** @this {any} */ function host(/** @type {any[]} */ ...args) {
    'use constructor';
    'use inline';
    return callHost(host, this, new.target, args);
  };
  standIn.$reference = index;
  standIn.$yields = yields;
  standIn.$exotic = methods;
  $intercept(standIn, 3);
  return standIn;
}

/**
 * @param {number} index
 * @param {number} yields
 * @param {number} result What calling it yields.
 * @param {Function} caller
 */
export function createImport(index, yields, result, caller) {
  const standIn = createHostFunction(index, yields);
  standIn.$result = result;
  standIn.$caller = caller;
  return standIn;
}

/**
 * Has the host keep the value with that index while the object lives.
 * @param {number} index
 * @param {any} object
 */
export function watch(index, object) {
  'use shared';
  const weak = $create(EPHEMERON, null);
  weak.$key = object;
  weak.$value = undefined;
  watched ??= [];
  const isNew = itemAt(watched, index) === undefined;
  storeAt(watched, index, weak);
  if (isNew) watchedCount++;
}

/**
 * What follows the tag.
 * @param {number} flags A constant.
 */
export function receiveReference(flags) {
  const index = takeInteger();
  const isFunction = take();
  const yields = (flags >> format.YIELDS_SHIFT) & 3;
  const alive = flags & format.TRANSIENT || watched === undefined ? undefined : itemAt(watched, index)?.$key;
  if (alive !== undefined) return $assumeSlot(alive, 'yields', yields);
  const standIn = isFunction ? createHostFunction(index, yields) : createHostObject(index, yields);
  if (!(flags & format.TRANSIENT)) watch(index, standIn);
  return standIn;
}

/**
 * Returns 0, and forgets the index, if the collector has found the module done with that value.
 * @param {number} index
 */
export function holdsReference(index) {
  if (watched === undefined) return 0;
  $host('probe jz:holds');
  const known = itemAt(watched, exactly(index));
  if (known === undefined) return 0;
  if (known.$key !== undefined) return 1;
  storeAt(watched, exactly(index), undefined);
  if (--watchedCount === 0) watched = undefined;
  return 0;
}
