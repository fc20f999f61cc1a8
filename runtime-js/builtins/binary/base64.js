// Uint8Array to and from base64 and hexadecimal: https://tc39.es/ecma262/#sec-uint8array

import { UINT8_ARRAY } from '../kinds.js';
import { defineMethod } from '../objects/define.js';
import { throwSyntaxError, throwTypeError } from '../objects/errors.js';
import { requireObject } from '../objects/properties.js';
import { digitValue } from '../strings/characters.js';
import { createScratch } from './scratch.js';
import { allocateTypedArray, Uint8 } from './typed-arrays.js';
import { checkedLength, copyElements } from './views.js';

const Uint8ArrayPrototype = Uint8.prototype;

const STANDARD = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const URL_SAFE = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const PADDING = 0x3d;

/** For each ASCII character its value, plus 64 if only the standard alphabet has it or 128 if only the other; or 255. */
const sextets = createScratch(UINT8_ARRAY, 128);
$fillBytes($viewBuffer(sextets), 0, 128, 255);
for (let value = 0; value < 64; value++) {
  $setElement(sextets, $charCode(STANDARD, value), value < 62 ? value : value + 64);
  $setElement(sextets, $charCode(URL_SAFE, value), value < 62 ? value : value + 128);
}

/** @param {any} value */
function requireBytes(value) {
  return $kind(value) === UINT8_ARRAY ? value : throwTypeError('Not a Uint8Array');
}

/**
 * @param {any} value
 * @returns {string}
 */
function requireString(value) {
  return typeof value === 'string' ? value : throwTypeError('Argument is not a string');
}

/** @param {any} options */
function isUrlSafe(options) {
  const alphabet = options === undefined ? undefined : requireObject(options).alphabet;
  if (alphabet === undefined || alphabet === 'base64') return false;
  return alphabet === 'base64url' || throwTypeError('Invalid alphabet');
}

/** @param {any} options */
function lastChunkHandling(options) {
  const handling = options === undefined ? undefined : options.lastChunkHandling;
  if (handling === undefined) return 'loose';
  const isValid = handling === 'loose' || handling === 'strict' || handling === 'stop-before-partial';
  return isValid ? handling : throwTypeError('Invalid lastChunkHandling');
}

/**
 * @param {View} bytes
 * @param {boolean} isForUrls
 * @param {boolean} isPadded
 */
export function encodeBase64(bytes, isForUrls, isPadded) {
  const alphabet = isForUrls ? URL_SAFE : STANDARD;
  const length = $viewLength(bytes);
  const text = createScratch(UINT8_ARRAY, $ceil(length / 3) * 4);
  for (let from = 0, to = 0; from < length; from += 3, to += 4) {
    let bits = $element(bytes, from) << 16;
    if (from + 1 < length) bits |= $element(bytes, from + 1) << 8;
    if (from + 2 < length) bits |= $element(bytes, from + 2);
    $setElement(text, to, $charCode(alphabet, bits >> 18));
    $setElement(text, to + 1, $charCode(alphabet, (bits >> 12) & 63));
    $setElement(text, to + 2, $charCode(alphabet, (bits >> 6) & 63));
    $setElement(text, to + 3, $charCode(alphabet, bits & 63));
  }
  const end = $ceil((length * 4) / 3);
  for (let to = end; to < $viewLength(text); to++) $setElement(text, to, PADDING);
  return $stringFromUnits(text, 0, isPadded ? $viewLength(text) : end);
}

/**
 * @param {string} string
 * @param {number} index
 */
function skipWhitespace(string, index) {
  for (; index < $stringLength(string); index++) {
    const unit = $charCode(string, index);
    if (unit !== 0x20 && unit !== 9 && unit !== 10 && unit !== 12 && unit !== 13) break;
  }
  return index;
}

/**
 * https://tc39.es/ecma262/#sec-frombase64, straight into `bytes`. What precedes an error stays written.
 * @param {View} bytes
 * @param {string} string
 * @param {boolean} isForUrls
 * @param {string} handling
 */
function decodeBase64(bytes, string, isForUrls, handling) {
  const room = $viewLength(bytes);
  const length = $stringLength(string);
  const foreign = isForUrls ? 64 : 128;
  let read = 0;
  let written = 0;
  let bits = 0;
  let count = 0;
  let index = 0;
  for (; index < length; index++) {
    if (written === room) return { read, written };
    const unit = $charCode(string, index);
    const sextet = unit < 128 ? $element(sextets, unit) : 255;
    if (sextet & foreign) {
      if (unit === PADDING) break;
      const next = skipWhitespace(string, index);
      if (next === index) throwSyntaxError('Invalid character in base64');
      index = next - 1;
      continue;
    }
    if (count > room - written) return { read, written };
    bits = (bits << 6) | (sextet & 63);
    if (++count < 4) continue;
    $setElement(bytes, written++, bits >> 16);
    $setElement(bytes, written++, bits >> 8);
    $setElement(bytes, written++, bits);
    count = 0;
    read = index + 1;
  }
  if (index === length) {
    if (count === 0) return { read: length, written };
    if (handling === 'stop-before-partial') return { read, written };
    if (handling === 'strict' || count === 1) throwSyntaxError('The base64 ends within a chunk');
  } else {
    if (count < 2) throwSyntaxError('Invalid padding in base64');
    index = skipWhitespace(string, index + 1);
    if (count === 2) {
      if (index === length && handling === 'stop-before-partial') return { read, written };
      if (index === length || $charCode(string, index) !== PADDING) throwSyntaxError('Invalid padding in base64');
      index = skipWhitespace(string, index + 1);
    }
    if (index < length) throwSyntaxError('Invalid padding in base64');
    if (handling === 'strict' && (bits & (count === 2 ? 15 : 3)) !== 0) throwSyntaxError('Stray bits in base64');
  }
  $setElement(bytes, written++, bits >> (count === 2 ? 4 : 10));
  if (count === 3) $setElement(bytes, written++, bits >> 2);
  return { read: length, written };
}

/**
 * https://tc39.es/ecma262/#sec-fromhex. Returns how many bytes it wrote.
 * @param {View} bytes
 * @param {string} string
 */
function decodeHex(bytes, string) {
  if ($stringLength(string) & 1) throwSyntaxError('Hexadecimal text must have an even length');
  const count = $min($viewLength(bytes), $stringLength(string) >> 1);
  for (let index = 0; index < count; index++) {
    const high = digitValue($charCode(string, 2 * index));
    const low = digitValue($charCode(string, 2 * index + 1));
    if ((high | low) > 15) throwSyntaxError('Invalid hexadecimal digit');
    $setElement(bytes, index, (high << 4) | low);
  }
  return count;
}

defineMethod(Uint8, 'fromBase64', 1, function (string, options) {
  const room = createScratch(UINT8_ARRAY, $stringLength(requireString(string)) + 1);
  const length = decodeBase64(room, string, isUrlSafe(options), lastChunkHandling(options)).written;
  const bytes = allocateTypedArray(UINT8_ARRAY, Uint8ArrayPrototype, length);
  copyElements(bytes, 0, room, 0, length);
  return bytes;
});

defineMethod(Uint8, 'fromHex', 1, function (string) {
  const bytes = allocateTypedArray(UINT8_ARRAY, Uint8ArrayPrototype, $stringLength(requireString(string)) >> 1);
  decodeHex(bytes, string);
  return bytes;
});

defineMethod(Uint8ArrayPrototype, 'setFromBase64', 1, function (string, options) {
  const bytes = requireBytes(this);
  requireString(string);
  const isForUrls = isUrlSafe(options);
  const handling = lastChunkHandling(options);
  return checkedLength(bytes) === 0 ? { read: 0, written: 0 } : decodeBase64(bytes, string, isForUrls, handling);
});

defineMethod(Uint8ArrayPrototype, 'setFromHex', 1, function (string) {
  const bytes = requireBytes(this);
  requireString(string);
  checkedLength(bytes);
  const written = decodeHex(bytes, string);
  return { read: 2 * written, written };
});

defineMethod(Uint8ArrayPrototype, 'toBase64', 0, function (options) {
  const bytes = requireBytes(this);
  const isForUrls = isUrlSafe(options);
  const isPadded = options === undefined || !options.omitPadding;
  checkedLength(bytes);
  return encodeBase64(bytes, isForUrls, isPadded);
});

defineMethod(Uint8ArrayPrototype, 'toHex', 0, function () {
  const bytes = requireBytes(this);
  const length = checkedLength(bytes);
  const text = createScratch(UINT8_ARRAY, 2 * length);
  for (let index = 0; index < length; index++) {
    $setElement(text, 2 * index, $charCode('0123456789abcdef', $element(bytes, index) >> 4));
    $setElement(text, 2 * index + 1, $charCode('0123456789abcdef', $element(bytes, index) & 15));
  }
  return $stringFromUnits(text, 0, 2 * length);
});
