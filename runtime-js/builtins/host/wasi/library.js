// What the exports of a library give a host that knows only numbers and memory.

import { FULFILLED, PENDING } from '../../async/promise.js';
import { BUFFER, DATA_VIEW, INT8_ARRAY, PROMISE, UINT8_ARRAY } from '../../kinds.js';
import { throwTypeError } from '../../objects/errors.js';
import { createBytes } from '../../strings/units.js';
import { utf8Size } from '../encoding.js';
import { bytesOf } from '../originals.js';
import { encodeUtf8 } from '../output.js';
import { runEventLoop } from './loop.js';
import { describeThrown } from './program.js';

/**
 * The bytes of the last result that had any. They stay until the next.
 * @type {View}
 */
let held = undefined;

/** @param {View} bytes */
function hold(bytes) {
  $host('probe length');
  held = bytes;
  return $address(bytes) >>> 0;
}

/** @param {string} string */
function toCString(string) {
  const bytes = createBytes(utf8Size(string) + 1);
  return $createView(UINT8_ARRAY, null, $viewBuffer(bytes), 0, encodeUtf8(string, 0, bytes));
}

/**
 * Runs what a call has queued, as there is no host to do it later, and gives the call's final value.
 * @param {any} result
 */
export function awaitResult(result) {
  if ($kind(result) !== PROMISE) {
    runEventLoop();
    return result;
  }
  result.$reactions ??= [];
  runEventLoop();
  if (result.$state === PENDING) throwTypeError('The promise that the export returned never settles');
  if (result.$state !== FULFILLED) throw result.$reason;
  return result.$value;
}

/** @param {any} value Not undefined. */
export function resultAsNumber(value) {
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return +value;
  if (typeof value === 'string') return hold(toCString(value));
  if ($kind(value) === BUFFER || ($kind(value) >= INT8_ARRAY && $kind(value) <= DATA_VIEW)) return hold(bytesOf(value));
  return throwTypeError('An export can give this host only a number, a boolean, a string or a typed array');
}

export function resultLength() {
  return held === undefined ? 0 : $viewLength(held);
}

const trapText = createBytes(1024);
let trapLength = 0;

/** The address of a text, ended by a zero, that describes the exception behind the last trap. */
export function describeTrap() {
  trapLength = 0;
  describeThrown($takeException(), (text) => {
    const room = $createView(UINT8_ARRAY, null, $viewBuffer(trapText), trapLength, $viewLength(trapText) - 1 - trapLength);
    trapLength = (trapLength + encodeUtf8(text, 0, room)) | 0;
  });
  $setElement(trapText, trapLength, 0);
  return $address(trapText) >>> 0;
}
