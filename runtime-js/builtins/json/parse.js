// JSON text to values: https://tc39.es/ecma262/#sec-parsejson
//
// The parser keeps its own stack, so any depth fits. It runs none of the user's code, so its position can be a variable
// of the module.

import { OBJECT } from '../kinds.js';
import { scanDecimal, scannedEnd } from '../numbers/parse.js';
import { int32ToString } from '../numbers/print.js';
import { throwSyntaxError } from '../objects/errors.js';
import { hexValue, isDigit, unitAt } from '../strings/characters.js';
import { occursAt } from '../strings/operations.js';
import { createUnitSet } from '../strings/unit-sets.js';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** Each closing bracket is this far from its opening one. */
const TO_CLOSE = 2;

const NEEDS_ESCAPE = createUnitSet((unit) => unit < 0x20 || unit === QUOTE || unit === BACKSLASH);

let position = 0;

/**
 * @param {string} text
 * @param {number} index
 * @returns {never}
 */
function fail(text, index) {
  'use cold';
  if (index >= $stringLength(text)) throwSyntaxError('Unexpected end of JSON input');
  return throwSyntaxError(
    `Unexpected token '${$slice(text, index, index + 1)}' in JSON at position ${int32ToString(index)}`,
  );
}

/**
 * Skips white space and returns the unit after it, or -1.
 * @param {string} text
 */
function peekToken(text) {
  'use inline';
  const unit = unitAt(text, position);
  return unit > 0x20 ? unit : skipSpace(text);
}

/** @param {string} text */
function skipSpace(text) {
  'use shared';
  let index = position;
  let unit = unitAt(text, index);
  while (unit === 0x20 || unit === 10 || unit === 13 || unit === 9) unit = unitAt(text, ++index);
  position = index | 0;
  return unit;
}

/**
 * Where the units that stand for themselves end.
 * @param {string} text
 * @param {number} index
 */
function skipPlain(text, index) {
  'use inline';
  return $indexOfSet(text, NEEDS_ESCAPE, 0, index);
}

/**
 * Reads the string whose opening quote is next.
 * @param {string} text
 */
function readString(text) {
  'use shared';
  let end = skipPlain(text, (position + 1) | 0);
  let string = $slice(text, (position + 1) | 0, end);
  while (unitAt(text, end) === BACKSLASH) {
    const letter = unitAt(text, end + 1);
    const short = letter < 0 ? -1 : $indexOfUnit('"\\/bfnrt', letter, 0);
    const unit = short >= 0 ? $charCode('"\\/\b\f\n\r\t', short) : letter === 0x75 ? hexValue(text, end + 2, 4) : -1;
    if (unit < 0) fail(text, end + 1);
    const start = end + (short >= 0 ? 2 : 6);
    end = skipPlain(text, start | 0);
    string = string + $charString(unit) + $slice(text, start, end);
  }
  if (unitAt(text, end) !== QUOTE) fail(text, end);
  position = (end + 1) | 0;
  return string;
}

/** @param {string} text */
function readNumber(text) {
  const negative = unitAt(text, position) === 0x2d;
  const start = (negative ? position + 1 : position) | 0;
  let index = start;
  let unit = unitAt(text, index);
  let value = 0;
  if (unit === 0x30) unit = unitAt(text, ++index);
  else for (; isDigit(unit); unit = unitAt(text, ++index)) value = value * 10 + (unit - 0x30);
  if (index === start) fail(text, index);
  if (unit === 0x2e && !isDigit(unitAt(text, index + 1))) fail(text, index + 1);
  if (unit === 0x2e || (unit | 0x20) === 0x65 || index - start > 15) {
    // An exponent without digits is left unread, and fails as the next token.
    value = scanDecimal(text, start);
    index = scannedEnd;
  }
  position = index | 0;
  return negative ? -value : value;
}

/**
 * @param {string} text
 * @param {string} word
 */
function readWord(text, word) {
  'use shared';
  const end = (position + $stringLength(word)) | 0;
  if (end > $stringLength(text) || !occursAt(text, word, position)) fail(text, position);
  position = end;
}

/**
 * @param {string} text
 * @param {number} unit Its first.
 */
function readPrimitive(text, unit) {
  'use inline';
  if (unit === QUOTE) return readString(text);
  if (unit < 0x66) return readNumber(text);
  readWord(text, unit === 0x74 ? 'true' : unit === 0x66 ? 'false' : 'null');
  return unit === 0x74 ? true : unit === 0x66 ? false : null;
}

const RECENT_KEYS = 64;
/** A shorter text has too few keys to pay for remembering them. */
const MIN_TEXT_FOR_RECENT_KEYS = 256;

/**
 * Reads a key and its colon. Documents repeat their keys, and one that is used again is neither made nor hashed again.
 * @param {string} text
 * @param {string[]} recent Keys without escapes, by their first units; or empty.
 */
function readKey(text, recent) {
  'use shared';
  if (peekToken(text) !== QUOTE) fail(text, position);
  const start = (position + 1) | 0;
  let key;
  if ($arrayLength(recent) === 0 || start + 3 > $stringLength(text)) key = $toKey(readString(text));
  else {
    const mixed = $charCode(text, start) * 25 + $charCode(text, (start + 1) | 0) * 5 + $charCode(text, (start + 2) | 0);
    const known = $item(recent, mixed & (RECENT_KEYS - 1));
    const end = (start + $stringLength(known)) | 0;
    if (unitAt(text, end) === QUOTE && occursAt(text, known, start)) {
      key = known;
      position = (end + 1) | 0;
    } else {
      key = $toKey(readString(text));
      if (typeof key === 'string' && start + $stringLength(key) + 1 === position) {
        $setItem(recent, mixed & (RECENT_KEYS - 1), key);
      }
    }
  }
  if (peekToken(text) !== 0x3a) fail(text, position);
  position = (position + 1) | 0;
  return key;
}

/**
 * @param {string} text
 * @param {boolean} asSource Whether each primitive is given as its source text instead.
 * @returns {any}
 */
export function parseJson(text, asSource) {
  // For each open object, where its members start among `keys` and `values`; for each open array, -1.
  const starts = /** @type {number[]} */ ([]);
  const arrays = /** @type {any[][]} */ ([]);
  const keys = /** @type {Key[]} */ ([]);
  const values = /** @type {any[]} */ ([]);
  const recent = /** @type {string[]} */ ([]);
  if ($stringLength(text) >= MIN_TEXT_FOR_RECENT_KEYS) while ($arrayLength(recent) < RECENT_KEYS) $append(recent, '');
  let depth = 0;
  let members = 0;
  let arrayDepth = 0;
  position = 0;
  for (;;) {
    const unit = peekToken(text);
    let value;
    if (unit === OPEN_OBJECT || unit === OPEN_ARRAY) {
      position = (position + 1) | 0;
      const isEmpty = peekToken(text) === unit + TO_CLOSE;
      if (isEmpty) position = (position + 1) | 0;
      else store(starts, depth++, unit === OPEN_OBJECT ? members : -1);
      if (unit === OPEN_OBJECT) {
        if (!isEmpty) {
          store(keys, members, readKey(text, recent));
          store(values, members++, null);
          continue;
        }
        value = createObject(keys, values, 0, 0);
      } else {
        value = /** @type {any[]} */ ([]);
        if (!isEmpty) {
          store(arrays, arrayDepth++, value);
          continue;
        }
      }
    } else {
      const start = position;
      value = readPrimitive(text, unit);
      if (asSource) value = $slice(text, start, position);
    }

    for (;;) {
      const next = peekToken(text);
      if (depth === 0) return next < 0 ? value : fail(text, position);
      const start = $item(starts, depth - 1);
      if (next !== COMMA && next !== (start < 0 ? OPEN_ARRAY : OPEN_OBJECT) + TO_CLOSE) fail(text, position);
      position = (position + 1) | 0;
      if (start >= 0) {
        $setItem(values, members - 1, value);
        if (next === COMMA) {
          store(keys, members, readKey(text, recent));
          store(values, members++, null);
        } else {
          value = createObject(keys, values, start, members - start);
          members = start;
        }
      } else {
        $append($item(arrays, arrayDepth - 1), value);
        if (next !== COMMA) value = $item(arrays, --arrayDepth);
      }
      if (next === COMMA) break;
      depth--;
    }
  }
}

/**
 * An object is made once all its members are known, so that its storage has the right size at once.
 * @param {Key[]} keys
 * @param {any[]} values
 * @param {number} start
 * @param {number} count
 */
function createObject(keys, values, start, count) {
  'use inline';
  const object = $create(OBJECT, $ObjectPrototype);
  $defineAll(object, keys, values, start, count);
  return object;
}

/**
 * @template T
 * @param {T[]} stack
 * @param {number} depth At most its length.
 * @param {T} item
 */
function store(stack, depth, item) {
  'use inline';
  if (depth < $arrayLength(stack)) $setItem(stack, depth, item);
  else $append(stack, item);
}
