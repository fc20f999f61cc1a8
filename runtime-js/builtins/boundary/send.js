// Writes values for the host. Only own properties are read, and no getter runs.
//
// `isLive` is constant. Without it nothing becomes a handle: an instance is copied and a function is left out. That is
// how exceptions go, as all that a handle reaches must ship.

import * as format from '../../interop/format.js';
import { awaitValue } from '../async/functions.js';
import { AsyncGeneratorFunctionPrototype } from '../async/generators.js';
import { MapPrototype, SetPrototype } from '../collections/keyed.js';
import { DatePrototype } from '../date/index.js';
import { listEntries } from '../host/originals.js';
import {
  ARRAY,
  BIGINT_OBJECT,
  BUFFER,
  DATA_VIEW,
  DATE,
  ERROR,
  INT8_ARRAY,
  MAP,
  OBJECT,
  PROMISE,
  REGEXP,
  SET,
} from '../kinds.js';
import { GeneratorFunctionPrototype } from '../language/generators.js';
import { ACCESSOR } from '../objects/attributes.js';
import { PRIVATE_NAME } from '../objects/symbols.js';
import { putHandle, sendHandle, sendPrototype } from './handles.js';
import { loanOf } from './loans.js';
import { closeMessage, put, putString, rewind } from './message.js';
import { sendBuffer, sendView } from './pins.js';
import { ObjectConstructor, errorClassOf } from './prototypes.js';
import { sendSymbol } from './symbols.js';
import { compareAfresh, isUnchanged } from './unchanged.js';

/** Each object that is copied gets the next number in its slot `$copy`. */
let copyCount = 0;
let firstCopy = 0;
let promiseCount = 0;

export function openMessage() {
  firstCopy = copyCount;
  compareAfresh();
  rewind();
}

/**
 * Returns the address of a message that holds the value.
 * @param {any} value
 * @param {boolean} isLive
 */
export function sendAlone(value, isLive) {
  openMessage();
  send(value, isLive);
  return closeMessage();
}

/** @param {Key} key */
export function sendKey(key) {
  if (typeof key === 'string') return putString(key);
  if (typeof key === 'symbol') return sendSymbol(key);
  put(format.NUMBER);
  put(key);
}

/**
 * @param {any} value
 * @param {boolean} isLive
 */
export function send(value, isLive) {
  if (typeof value === 'number') {
    put(format.NUMBER);
    put(value);
  } else if (typeof value === 'string') {
    putString(value);
  } else if (typeof value === 'boolean') {
    put(format.BOOLEAN);
    put(+value);
  } else if (typeof value === 'bigint') {
    const count = $digitCount(value);
    put(format.BIGINT);
    put($isNegative(value) ? -count : count);
    for (let index = 0; index < count; index++) put($digit(value, index));
  } else if (typeof value === 'symbol') {
    sendSymbol(value);
  } else if ($isObject(value)) {
    sendObject(value, isLive);
  } else {
    put(value === null ? format.NULL : format.UNDEFINED);
  }
}

/**
 * @param {any} object
 * @param {boolean} isLive
 */
function sendObject(object, isLive) {
  const reference = object?.$reference;
  const copy = object?.$copy;
  if (reference !== undefined) {
    put(format.REFERENCE);
    put(reference);
  } else if (object?.$handle !== undefined) {
    putHandle(object);
  } else if (copy !== undefined && copy >= firstCopy) {
    put(format.AGAIN);
    put(copy - firstCopy);
  } else if (object === GeneratorFunctionPrototype || object === AsyncGeneratorFunctionPrototype) {
    // A generator's `constructor` leads to `Function`, and from there to the whole library.
    put(format.UNDEFINED);
  } else if (isLive && object?.$asPrototype !== undefined) {
    sendPrototype($assumeSlot(object, 'asPrototype', true));
  } else {
    const own = $assumeSlot(object, 'reference', undefined);
    sendFresh(isLive ? $assumeSlot(own, 'asPrototype', undefined) : own, isLive);
  }
}

/**
 * Each kind has its own branch, so that inference knows which objects can become handles.
 * @param {any} object
 * @param {boolean} isLive
 */
function sendFresh(object, isLive) {
  if ($kind(object) > BIGINT_OBJECT) {
    sendBranded(object, isLive);
  } else if ($kind(object) > DATA_VIEW) {
    put(format.WRAPPER);
    send(object.$primitive, false);
  } else if ($kind(object) >= INT8_ARRAY) {
    sendView(object);
  } else if ($kind(object) === BUFFER) {
    sendBuffer(object);
  } else if ($kind(object) === ARRAY) {
    if (isLive && $getProto(object) !== $ArrayPrototype) sendHandle(object);
    else sendArray(object, isLive);
  } else if ($kind(object) === OBJECT) {
    const proto = $getProto(object);
    if (isLive && proto !== $ObjectPrototype && proto !== null) return sendHandle(object);
    begin(format.RECORD, object);
    put(proto === null ? 0 : 1);
    sendProperties(object, 0, isLive);
  } else if (object === ObjectConstructor) {
    put(format.OBJECT_CLASS);
  } else if (isLive) {
    sendHandle(object);
  } else {
    put(format.UNDEFINED);
  }
}

/**
 * @param {any} object
 * @param {boolean} isLive
 */
function sendBranded(object, isLive) {
  if ($kind(object) === MAP) {
    if (isLive && $getProto(object) !== MapPrototype) sendHandle(object);
    else sendCollection(format.MAP, object, isLive);
  } else if ($kind(object) === SET) {
    if (isLive && $getProto(object) !== SetPrototype) sendHandle(object);
    else sendCollection(format.SET, object, isLive);
  } else if ($kind(object) === DATE) {
    if (isLive && $getProto(object) !== DatePrototype) return sendHandle(object);
    begin(format.DATE, object);
    put(object.$time);
  } else if ($kind(object) === ERROR) {
    sendError(object);
  } else if ($kind(object) === REGEXP) {
    begin(format.REGEXP, object);
    putString(object.$program.source);
    putString(object.$program.flags);
  } else if (!isLive) {
    put(format.UNDEFINED);
  } else if ($kind(object) === PROMISE) {
    sendPromise(object);
  } else {
    sendHandle(object);
  }
}

/** @param {any} error */
function sendError(error) {
  const proto = $getProto(error);
  begin(format.ERROR, error);
  put(errorClassOf(proto));
  put(-(proto?.$asPrototype ?? 0));
  send(inheritedName(proto), false);
  sendProperties(error, 0, false);
}

/**
 * @param {number} tag
 * @param {any} object
 */
function begin(tag, object) {
  object.$copy = copyCount++;
  put(tag);
}

/**
 * @param {number} tag
 * @param {any} collection
 * @param {boolean} isLive
 */
function sendCollection(tag, collection, isLive) {
  const { keys, values } = listEntries(collection);
  begin(tag, collection);
  for (let index = 0; index < $arrayLength(keys); index++) {
    send($item(keys, index), isLive);
    if (tag === format.MAP) send($item(values, index), isLive);
  }
  put(format.END);
}

/**
 * @param {any[]} array
 * @param {boolean} isLive
 */
function sendArray(array, isLive) {
  const count = $denseLength(array);
  begin(format.ARRAY, array);
  const loan = loanOf(array);
  put(loan);
  put($arrayLength(array));
  put(count);
  let present = 0;
  for (let index = 0; index < count; index++) {
    // An element with unusual flags leaves a hole here, and goes with the properties.
    if ($ownFlags(array, index) === 7) {
      if (loan < 0 || !sendOriginal($item(array, index))) send($item(array, index), isLive);
      present++;
    } else {
      put(format.HOLE);
    }
  }
  sendProperties(array, present, isLive);
}

/**
 * Sends an element of a lent array as the host's own object, and returns whether it is the unchanged copy of one.
 * @param {any} item
 */
function sendOriginal(item) {
  const loan = $kind(item) > BUFFER ? loanOf(item) : -1;
  if (loan < 0 || !isUnchanged(item)) return false;
  copyCount++;
  put(format.ARRAY);
  put(loan);
  put(0);
  put(0);
  put(format.END);
  return true;
}

/**
 * @param {any} object
 * @param {number} skipped How many of its keys are done.
 * @param {boolean} isLive
 */
function sendProperties(object, skipped, isLive) {
  const keys = $ownKeys(object);
  for (let index = skipped; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    const flags = $ownFlags(object, key);
    if ((typeof key === 'symbol' && $symbolTag(key) === PRIVATE_NAME) || (flags >= ACCESSOR && !isLive)) continue;
    put(flags);
    sendKey(key);
    if (flags < ACCESSOR) {
      send($ownValue(object, key), isLive);
    } else if (isLive) {
      send($ownGetter(object, key), true);
      send($ownSetter(object, key), true);
    }
  }
  put(format.END);
}

/**
 * @param {any} proto
 * @returns {any}
 */
function inheritedName(proto) {
  for (; proto !== null; proto = $getProto(proto)) {
    const flags = $ownFlags(proto, 'name');
    if (flags >= 0) return flags < ACCESSOR ? $ownValue(proto, 'name') : undefined;
  }
}

/** @param {any} promise */
function sendPromise(promise) {
  const number = promiseCount++;
  put(format.PROMISE);
  put(number);
  awaitValue(
    promise,
    (/** @type {any} */ value) => $host('settle', number, 1, sendAlone(value, true)),
    (/** @type {any} */ reason) => $host('settle', number, 0, sendAlone(reason, false)),
  );
}
