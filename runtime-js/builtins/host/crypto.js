// https://w3c.github.io/webcrypto/#crypto-interface

import { BIGUINT64_ARRAY, FLOAT16_ARRAY, FLOAT32_ARRAY, INT8_ARRAY } from '../kinds.js';
import { createObject, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { hexDigits } from '../strings/characters.js';
import { createBytes } from '../strings/units.js';
import { throwDOMException } from './dom-exception.js';
import { bytesOf } from './originals.js';
import { randomBytes } from './services.js';

const crypto = createObject();
const entropy = createBytes(256);

/** @param {View} bytes */
function fillRandom(bytes) {
  for (let start = 0; start < $viewLength(bytes); start += $viewLength(entropy)) {
    const count = $min($viewLength(entropy), $viewLength(bytes) - start);
    randomBytes(entropy, count);
    $copyBytes($viewBuffer(bytes), $viewOffset(bytes) + start, $viewBuffer(entropy), 0, count);
    $fillBytes($viewBuffer(entropy), 0, count, 0);
  }
}

defineMethod(crypto, 'getRandomValues', 1, (array) => {
  if (
    $kind(array) < INT8_ARRAY ||
    $kind(array) > BIGUINT64_ARRAY ||
    ($kind(array) >= FLOAT32_ARRAY && $kind(array) <= FLOAT16_ARRAY)
  ) {
    return throwDOMException('TypeMismatchError', 'The data argument must be an integer-type TypedArray');
  }
  const bytes = bytesOf(array);
  if ($viewLength(bytes) > 65536) throwDOMException('QuotaExceededError', 'The requested length exceeds 65,536 bytes');
  fillRandom(bytes);
  return array;
});

defineMethod(crypto, 'randomUUID', 0, () => {
  const bytes = createBytes(16);
  fillRandom(bytes);
  // Version 4, variant 1.
  $setElement(bytes, 6, ($element(bytes, 6) & 0x0f) | 0x40);
  $setElement(bytes, 8, ($element(bytes, 8) & 0x3f) | 0x80);
  let text = '';
  for (let index = 0; index < 16; index++) {
    if (index >= 4 && index <= 10 && (index & 1) === 0) text += '-';
    text += hexDigits($element(bytes, index), 2, false);
  }
  return text;
});

defineToStringTag(crypto, 'Crypto');
defineGlobal('crypto', crypto);
