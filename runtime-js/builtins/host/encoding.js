// TextEncoder and TextDecoder: https://encoding.spec.whatwg.org/
// The decoder knows UTF-8, UTF-16 and windows-1252, which is also what the labels for ASCII and Latin-1 mean.

import { allocateBuffer } from '../binary/views.js';
import { BUFFER, DATA_VIEW, INT8_ARRAY, INT32_ARRAY, TEXT_DECODER, TEXT_ENCODER, UINT8_ARRAY } from '../kinds.js';
import { createObject, defineConstructor, defineGetter, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor } from '../objects/properties.js';
import { appendPoint, appendUnit, createBuilder, finish, reserve } from '../strings/builder.js';
import {
  codePointAt,
  isLeadSurrogate,
  isSurrogate,
  isTrailSurrogate,
  skipLeadingSpace,
  skipTrailingSpace,
  unitAt,
  unitCount,
} from '../strings/characters.js';
import { indexOf } from '../strings/operations.js';
import { createBytes } from '../strings/units.js';
import { continuationCount, isContinuation, utf8Length } from '../strings/utf8.js';
import { ArrayBufferPrototype, Uint8ArrayPrototype, bytesOf } from './originals.js';
import { encodeUtf8, encodedEnd } from './output.js';

/** @typedef {import('../strings/builder.js').Builder} Builder */

/** @param {string} string */
export function utf8Size(string) {
  let length = 0;
  for (let index = 0, point; index < $stringLength(string); index += unitCount(point)) {
    point = codePointAt(string, index);
    length += utf8Length(point);
  }
  return length;
}

const TextEncoderPrototype = createObject();

/** @param {any} value */
function requireEncoder(value) {
  if ($kind(value) !== TEXT_ENCODER) throwTypeError('Receiver is not a TextEncoder');
}

defineConstructor(
  'TextEncoder',
  0,
  function () {
    'use constructor';
    if (new.target === undefined) throwTypeError("Constructor TextEncoder requires 'new'");
    return $create(TEXT_ENCODER, prototypeFromConstructor(new.target, TextEncoderPrototype));
  },
  TextEncoderPrototype,
);

defineGetter(TextEncoderPrototype, 'encoding', function () {
  requireEncoder(this);
  return 'utf-8';
});

defineMethod(TextEncoderPrototype, 'encode', 0, function (input = '') {
  requireEncoder(this);
  const string = $toString(input);
  const length = utf8Size(string);
  const bytes = $createView(UINT8_ARRAY, Uint8ArrayPrototype, allocateBuffer(ArrayBufferPrototype, length), 0, length);
  encodeUtf8(string, 0, bytes);
  return bytes;
});

defineMethod(TextEncoderPrototype, 'encodeInto', 2, function (source, destination) {
  requireEncoder(this);
  const string = $toString(source);
  if ($kind(destination) !== UINT8_ARRAY) return throwTypeError('The destination is not a Uint8Array');
  const written = encodeUtf8(string, 0, destination);
  return { read: encodedEnd, written };
});

defineToStringTag(TextEncoderPrototype, 'TextEncoder');

/**
 * @param {Builder} builder
 * @param {boolean} fatal
 */
function appendReplacement(builder, fatal) {
  if (fatal) throwTypeError('The encoded data is not valid');
  appendUnit(builder, 0xfffd);
}

/**
 * Appends the run of ASCII that starts there, and returns its end.
 * @param {Builder} builder
 * @param {View} bytes
 * @param {number} start
 */
function appendAscii(builder, bytes, start) {
  'use inline';
  const length = $viewLength(bytes);
  let end = start;
  while (end + 4 <= length && ($read(bytes, end, INT32_ARRAY) & 0x80808080) === 0) end = (end + 4) | 0;
  while (end < length && $element(bytes, end) < 0x80) end = (end + 1) | 0;
  reserve(builder, end - start);
  const { units, length: at } = builder;
  for (let index = start; index < end; index++) $setElement(units, (at + index - start) | 0, $element(bytes, index));
  builder.length = (at + end - start) | 0;
  return end;
}

// Each decoder stops before an incomplete character at the end, and returns where.

/**
 * @param {Builder} builder
 * @param {View} bytes
 * @param {boolean} fatal
 */
function decodeUtf8(builder, bytes, fatal) {
  const length = $viewLength(bytes);
  for (let index = 0; index < length;) {
    const lead = $element(bytes, index);
    if (lead < 0x80) {
      index = appendAscii(builder, bytes, index);
      continue;
    }
    const count = continuationCount(lead);
    let point = lead & (0x3f >> count);
    let taken = 1;
    for (; taken <= count; taken++) {
      if (index + taken === length) return index;
      const byte = $element(bytes, index + taken);
      if (!isContinuation(lead, taken, byte)) break;
      point = (point << 6) | (byte & 0x3f);
    }
    if (count > 0 && taken > count) appendPoint(builder, point);
    else appendReplacement(builder, fatal);
    index = (index + taken) | 0;
  }
  return length;
}

/**
 * @param {Builder} builder
 * @param {View} bytes
 * @param {boolean} fatal
 * @param {number} high Which byte of a unit is the high one.
 */
function decodeUtf16(builder, bytes, fatal, high) {
  /** @param {number} at */
  const unitFrom = (at) => ($element(bytes, at + high) << 8) | $element(bytes, at + 1 - high);
  let index = 0;
  for (; index + 2 <= $viewLength(bytes); index += 2) {
    const unit = unitFrom(index);
    if (isLeadSurrogate(unit) && index + 4 > $viewLength(bytes)) break;
    if (!isSurrogate(unit)) appendUnit(builder, unit);
    else if (isLeadSurrogate(unit) && isTrailSurrogate(unitFrom(index + 2))) {
      appendUnit(builder, unit);
      appendUnit(builder, unitFrom((index += 2)));
    } else appendReplacement(builder, fatal);
  }
  return index;
}

/** What windows-1252 has from 0x80 to 0x9f. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/**
 * @param {Builder} builder
 * @param {View} bytes
 */
function decodeWindows1252(builder, bytes) {
  for (let index = 0; index < $viewLength(bytes); index++) {
    const byte = $element(bytes, index);
    appendUnit(builder, byte >> 5 === 4 ? $charCode(WINDOWS_1252, byte & 31) : byte);
  }
  return $viewLength(bytes);
}

/** @param {string} label */
function encodingOfLabel(label) {
  let word = ' ';
  for (let index = skipLeadingSpace(label); index < skipTrailingSpace(label, 0); index++) {
    const unit = $charCode(label, index);
    word += $charString(unit === 0x20 ? 0 : (unit - 0x41) >>> 0 < 26 ? unit | 0x20 : unit);
  }
  /** @param {string} labels */
  const isAmong = (labels) => indexOf(labels, `${word} `, 0) >= 0;
  if (isAmong(' utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8 ')) return 'utf-8';
  if (isAmong(' utf-16le utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2 ')) return 'utf-16le';
  if (isAmong(' utf-16be unicodefffe ')) return 'utf-16be';
  if (isAmong(' windows-1252 cp1252 x-cp1252 latin1 l1 iso-8859-1 iso8859-1 iso88591 iso_8859-1 ascii us-ascii ')) {
    return 'windows-1252';
  }
  return throwRangeError(`The "${label}" encoding is not supported`);
}

const TextDecoderPrototype = createObject();

/** @param {any} value */
function requireDecoder(value) {
  return $kind(value) === TEXT_DECODER ? value : throwTypeError('Receiver is not a TextDecoder');
}

defineConstructor(
  'TextDecoder',
  0,
  function (label, options) {
    'use constructor';
    if (new.target === undefined) throwTypeError("Constructor TextDecoder requires 'new'");
    const decoder = $create(TEXT_DECODER, prototypeFromConstructor(new.target, TextDecoderPrototype));
    decoder.$encoding = label === undefined || label === 'utf-8' ? 'utf-8' : encodingOfLabel($toString(label));
    decoder.$fatal = !!options?.fatal;
    decoder.$ignoreBOM = !!options?.ignoreBOM;
    // The bytes of an incomplete character in a stream, one to a unit.
    decoder.$pending = '';
    decoder.$started = false;
    return decoder;
  },
  TextDecoderPrototype,
);

defineGetter(TextDecoderPrototype, 'encoding', function () {
  return requireDecoder(this).$encoding;
});

defineGetter(TextDecoderPrototype, 'fatal', function () {
  return requireDecoder(this).$fatal;
});

defineGetter(TextDecoderPrototype, 'ignoreBOM', function () {
  return requireDecoder(this).$ignoreBOM;
});

/**
 * @param {string} pending
 * @param {any} input
 */
function bytesToDecode(pending, input) {
  let bytes;
  if (input === undefined) bytes = createBytes(0);
  else if ($kind(input) === BUFFER || ($kind(input) >= INT8_ARRAY && $kind(input) <= DATA_VIEW)) bytes = bytesOf(input);
  else return throwTypeError('The input is not an ArrayBuffer or a view');
  if (pending === '') return bytes;
  const joined = createBytes($stringLength(pending) + $viewLength(bytes));
  for (let index = 0; index < $stringLength(pending); index++) $setElement(joined, index, $charCode(pending, index));
  $copyBytes($viewBuffer(joined), $stringLength(pending), $viewBuffer(bytes), $viewOffset(bytes), $viewLength(bytes));
  return joined;
}

/** @param {View} bytes */
function isAscii(bytes) {
  let bits = 0;
  for (let index = 0; index < $viewLength(bytes); index++) bits |= $element(bytes, index);
  return bits < 0x80;
}

/**
 * Keeps a byte order mark, and replaces what is not valid.
 * @param {View} bytes
 */
export function utf8Text(bytes) {
  'use shared';
  if (isAscii(bytes)) return $stringFromUnits(bytes, 0, $viewLength(bytes));
  const builder = createBuilder($viewLength(bytes));
  if (decodeUtf8(builder, bytes, false) < $viewLength(bytes)) appendReplacement(builder, false);
  return finish(builder);
}

defineMethod(TextDecoderPrototype, 'decode', 0, function (input, options) {
  const decoder = requireDecoder(this);
  const isStream = !!options?.stream;
  const bytes = bytesToDecode(decoder.$pending, input);
  const length = $viewLength(bytes);
  const encoding = decoder.$encoding;
  const started = decoder.$started;
  decoder.$pending = '';
  decoder.$started = false;

  let text;
  if (encoding === 'utf-8' && isAscii(bytes)) text = $stringFromUnits(bytes, 0, length);
  else {
    const builder = createBuilder(length);
    let end;
    if (encoding === 'utf-8') end = decodeUtf8(builder, bytes, decoder.$fatal);
    else if (encoding === 'windows-1252') end = decodeWindows1252(builder, bytes);
    else end = decodeUtf16(builder, bytes, decoder.$fatal, encoding === 'utf-16le' ? 1 : 0);
    if (isStream) decoder.$pending = $stringFromUnits(bytes, end, length);
    else if (end < length) appendReplacement(builder, decoder.$fatal);
    text = finish(builder);
  }
  decoder.$started = isStream && (started || text !== '');
  return !started && !decoder.$ignoreBOM && unitAt(text, 0) === 0xfeff ? $slice(text, 1, $stringLength(text)) : text;
});

defineToStringTag(TextDecoderPrototype, 'TextDecoder');
