// Writing text to the host's streams, and the UTF-8 encoder behind it.

import { codePointAt, isSurrogate, unitCount } from '../strings/characters.js';
import { createBytes } from '../strings/units.js';
import { utf8Byte, utf8Length } from '../strings/utf8.js';
import { writeBytes } from './services.js';

export const STDOUT = 1;
export const STDERR = 2;

/** The index in the string at which `encodeUtf8` last stopped. */
export let encodedEnd = 0;

/**
 * Encodes as many whole characters as fit, with U+FFFD for a lone surrogate, and returns the count of bytes.
 * @param {string} string
 * @param {number} start
 * @param {View} bytes A Uint8Array.
 */
export function encodeUtf8(string, start, bytes) {
  const capacity = $viewLength(bytes);
  let written = 0;
  let index = start | 0;
  while (index < $stringLength(string) && written < capacity) {
    const unit = $charCode(string, index);
    if (unit < 0x80) {
      $setElement(bytes, written, unit);
      written = (written + 1) | 0;
      index = (index + 1) | 0;
      continue;
    }
    const found = codePointAt(string, index);
    const point = isSurrogate(found) ? 0xfffd : found;
    const length = utf8Length(point);
    if (length > ((capacity - written) | 0)) break;
    for (let at = 0; at < length; at++) $setElement(bytes, (written + at) | 0, utf8Byte(point, length, at));
    written = (written + length) | 0;
    index = (index + unitCount(point)) | 0;
  }
  encodedEnd = index;
  return written;
}

const chunk = createBytes(1 << 14);

/**
 * @param {number} stream
 * @param {string} text
 * @param {boolean} endsLine
 */
export function writeText(stream, text, endsLine) {
  'use shared';
  for (let start = 0, isDone = false; !isDone; start = encodedEnd) {
    let length = encodeUtf8(text, start, chunk);
    isDone = encodedEnd >= $stringLength(text) && length < $viewLength(chunk);
    if (isDone && endsLine) $setElement(chunk, length++, 10);
    if (length > 0) writeBytes(stream, chunk, length);
  }
}
