// https://html.spec.whatwg.org/multipage/webappapis.html#atob

import { defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { isAsciiLetter, isDigit } from '../strings/characters.js';
import { createBytes } from '../strings/units.js';
import { throwDOMException } from './dom-exception.js';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const PADDING = 0x3d;

/** @returns {never} */
function throwInvalidCharacter() {
  return throwDOMException('InvalidCharacterError', 'Invalid character');
}

defineMethod($Global, 'btoa', 1, function (data) {
  if ($argumentCount() === 0) throwTypeError('btoa needs an argument');
  const string = $toString(data);
  const text = createBytes($ceil($stringLength(string) / 3) * 4);
  let length = 0;
  let bits = 0;
  let count = 0;
  for (let index = 0; index < $stringLength(string); index++) {
    const byte = $charCode(string, index);
    if (byte > 0xff) throwInvalidCharacter();
    bits = (bits << 8) | byte;
    for (count += 8; count >= 6; count -= 6)
      $setElement(text, length++, $charCode(ALPHABET, (bits >> (count - 6)) & 63));
  }
  if (count > 0) $setElement(text, length++, $charCode(ALPHABET, (bits << (6 - count)) & 63));
  while (length < $viewLength(text)) $setElement(text, length++, PADDING);
  return $stringFromUnits(text, 0, length);
});

/** @param {number} unit */
export function sextet(unit) {
  if (isAsciiLetter(unit)) return unit < 0x61 ? unit - 0x41 : unit - 0x61 + 26;
  if (isDigit(unit)) return unit - 0x30 + 52;
  return unit === 0x2b ? 62 : unit === 0x2f ? 63 : throwInvalidCharacter();
}

defineMethod($Global, 'atob', 1, function (data) {
  if ($argumentCount() === 0) throwTypeError('atob needs an argument');
  const string = $toString(data);
  const bytes = createBytes($stringLength(string));
  let length = 0;
  let bits = 0;
  let sextets = 0;
  let padding = 0;
  for (let index = 0; index < $stringLength(string); index++) {
    const unit = $charCode(string, index);
    if (unit === 0x20 || unit === 9 || unit === 10 || unit === 12 || unit === 13) continue;
    if (unit === PADDING) padding++;
    else if (padding > 0) throwInvalidCharacter();
    else {
      bits = (bits << 6) | sextet(unit);
      if ((sextets++ & 3) !== 0) $setElement(bytes, length++, bits >> ((-sextets & 3) * 2));
    }
  }
  if (padding > 2 || (padding > 0 && ((sextets + padding) & 3) !== 0)) throwInvalidCharacter();
  if ((sextets & 3) === 1)
    throwDOMException('InvalidCharacterError', 'The string to be decoded is not correctly encoded.');
  return $stringFromUnits(bytes, 0, length);
});
