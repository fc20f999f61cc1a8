// Node's encodings of text as bytes: https://nodejs.org/api/buffer.html#buffers-and-character-encodings

import { encodeBase64 } from '../../binary/base64.js';
import { allocateTypedArray } from '../../binary/typed-arrays.js';
import { DATA_VIEW, INT8_ARRAY, UINT16_ARRAY, UINT8_ARRAY } from '../../kinds.js';
import { digitValue, isAsciiLetter, isDigit } from '../../strings/characters.js';
import { createBytes, createUnits } from '../../strings/units.js';
import { sextet } from '../base64.js';
import { utf8Size, utf8Text } from '../encoding.js';
import { bytesOf } from '../originals.js';
import { encodeUtf8 } from '../output.js';
import { throwInvalid, throwWrongType } from './errors.js';

export const UTF8 = 1;
const LATIN1 = 2;
const ASCII = 3;
export const UTF16 = 4;
const HEX = 5;
const BASE64 = 6;
const BASE64URL = 7;

/** @param {string} name In lower case. */
function byName(name) {
  'use inline';
  if (name === 'utf8' || name === 'utf-8') return UTF8;
  if (name === 'latin1' || name === 'binary') return LATIN1;
  if (name === 'utf16le' || name === 'utf-16le' || name === 'ucs2' || name === 'ucs-2') return UTF16;
  if (name === 'base64') return BASE64;
  if (name === 'base64url') return BASE64URL;
  return name === 'hex' ? HEX : name === 'ascii' ? ASCII : 0;
}

/** @param {string} name */
function lowerCase(name) {
  let lower = '';
  for (let index = 0; index < $stringLength(name); index++) {
    const unit = $charCode(name, index);
    lower += $charString(isAsciiLetter(unit) ? unit | 0x20 : unit);
  }
  return lower;
}

/**
 * 0 if there is none of that name. For a constant name this is a constant, so that only its code ships.
 * @param {any} name
 */
export function findEncoding(name) {
  return typeof name === 'string' ? byName(name) || byName(lowerCase(name)) : 0;
}

/** @param {any} name */
export function toEncoding(name) {
  if (name === undefined || name === null || name === '') return UTF8;
  return findEncoding(name) || throwInvalid('ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
}

/**
 * Node takes both alphabets, skips what is in neither, and stops at padding.
 * @param {string} string
 * @param {View} bytes
 */
function parseBase64(string, bytes) {
  let length = 0;
  for (let index = 0, bits = 0, count = 0; index < $stringLength(string); index++) {
    const unit = $charCode(string, index);
    if (unit === 0x3d) break;
    const standard = unit === 0x2d ? 0x2b : unit === 0x5f ? 0x2f : unit;
    if (!isAsciiLetter(standard) && !isDigit(standard) && standard !== 0x2b && standard !== 0x2f) continue;
    bits = (bits << 6) | sextet(standard);
    if ((count++ & 3) !== 0) $setElement(bytes, length++, bits >> ((-count & 3) * 2));
  }
  return length;
}

/**
 * Node stops at the first pair that is not hexadecimal.
 * @param {string} string
 * @param {View} bytes
 */
function parseHex(string, bytes) {
  let length = 0;
  for (; length * 2 + 1 < $stringLength(string); length++) {
    const high = digitValue($charCode(string, length * 2));
    const low = digitValue($charCode(string, length * 2 + 1));
    if ((high | low) > 15) break;
    $setElement(bytes, length, (high << 4) | low);
  }
  return length;
}

/**
 * @param {any} proto
 * @param {View} bytes
 * @param {number} length
 */
export function copyOf(proto, bytes, length) {
  const copy = allocateTypedArray(UINT8_ARRAY, proto, length);
  $copyBytes($viewBuffer(copy), 0, $viewBuffer(bytes), $viewOffset(bytes), length);
  return copy;
}

/**
 * @param {string} string
 * @param {number} encoding
 * @param {any} proto Of the result, a Uint8Array.
 */
export function encode(string, encoding, proto) {
  const length = $stringLength(string);
  if (encoding >= HEX) {
    const room = createBytes(length);
    return copyOf(proto, room, encoding === HEX ? parseHex(string, room) : parseBase64(string, room));
  }
  const size = encoding === UTF8 ? utf8Size(string) : encoding === UTF16 ? length * 2 : length;
  const bytes = allocateTypedArray(UINT8_ARRAY, proto, size);
  if (encoding === UTF8) encodeUtf8(string, 0, bytes);
  else {
    for (let index = 0; index < length; index++) {
      if (encoding === UTF16) $write(bytes, index * 2, UINT16_ARRAY, $charCode(string, index));
      else $setElement(bytes, index, $charCode(string, index));
    }
  }
  return bytes;
}

/**
 * @param {View} bytes
 * @param {number} encoding
 */
export function decode(bytes, encoding) {
  const length = $viewLength(bytes);
  if (encoding === UTF8) return utf8Text(bytes);
  if (encoding === LATIN1) return $stringFromUnits(bytes, 0, length);
  if (encoding >= BASE64) return encodeBase64(bytes, encoding === BASE64URL, encoding === BASE64);
  if (encoding === UTF16) {
    const units = createUnits(length >> 1);
    $copyBytes($viewBuffer(units), 0, $viewBuffer(bytes), $viewOffset(bytes), length & ~1);
    return $stringFromUnits(units, 0, length >> 1);
  }
  const text = createBytes(encoding === HEX ? length * 2 : length);
  for (let index = 0; index < length; index++) {
    const byte = $element(bytes, index);
    if (encoding === HEX) {
      $setElement(text, index * 2, $charCode('0123456789abcdef', byte >> 4));
      $setElement(text, index * 2 + 1, $charCode('0123456789abcdef', byte & 15));
    } else $setElement(text, index, byte & 0x7f);
  }
  return $stringFromUnits(text, 0, $viewLength(text));
}

/**
 * The bytes of a typed array or a DataView, in place.
 * @param {any} value
 * @param {string} name
 */
export function requireBytes(value, name) {
  if ($kind(value) >= INT8_ARRAY && $kind(value) <= DATA_VIEW) return bytesOf(value);
  return throwWrongType(name, 'an instance of Buffer, TypedArray, or DataView');
}

/**
 * What there is to write of a string or a view.
 * @param {any} data
 * @param {any} encodingName
 */
export function toBytes(data, encodingName) {
  return typeof data === 'string' ? encode(data, toEncoding(encodingName), null) : requireBytes(data, 'data');
}
