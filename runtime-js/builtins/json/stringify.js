// https://tc39.es/ecma262/#sec-json.stringify

import { BIGINT_OBJECT, BOOLEAN_OBJECT, HOST_OBJECT, NUMBER_OBJECT, OBJECT, RAW_JSON, STRING_OBJECT } from '../kinds.js';
import { appendNumber } from '../numbers/print.js';
import { keyToValue, toIntegerOrInfinity } from '../objects/conversions.js';
import { throwTypeError } from '../objects/errors.js';
import { isArray, isOwnEnumerable, isRecord, lengthOfArrayLike, ownKeys } from '../objects/properties.js';
import {
  appendPoint,
  appendSlice,
  appendString,
  appendUnit,
  createBuilder,
  finish,
  reserve,
} from '../strings/builder.js';
import { codePointAt, hexDigits, isSurrogate, unitCount } from '../strings/characters.js';
import { createUnitSet } from '../strings/unit-sets.js';

/** @typedef {import('../strings/builder.js').Builder} Builder */

/**
 * @typedef {object} Writer
 * @property {Builder} builder
 * @property {any[]} ancestors
 * @property {string} gap
 * @property {Function | undefined} replacer
 * @property {Key[] | undefined} allowedKeys
 */

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
/** With 255, which stands for all wide units too. */
const MAY_NEED_ESCAPE = createUnitSet((unit) => unit < 0x20 || unit === QUOTE || unit === 0x5c || unit === 0xff);
/** Up to this many units are copied one by one. */
const SHORT_STRING = 16;

/**
 * @param {Builder} builder
 * @param {string} string
 */
function appendEscaped(builder, string) {
  'use shared';
  appendUnit(builder, QUOTE);
  for (let index = 0; index < $stringLength(string);) {
    const end = $charCode(string, index) < 0xff ? $indexOfSet(string, MAY_NEED_ESCAPE, 0, index) : index;
    if (end > index) {
      appendSlice(builder, string, index, end);
      index = end;
      continue;
    }
    const point = codePointAt(string, index);
    index += unitCount(point);
    if (point >= 0x20 && point !== QUOTE && point !== 0x5c && !isSurrogate(point)) {
      appendPoint(builder, point);
      continue;
    }
    appendUnit(builder, 0x5c);
    const short = $indexOfUnit('"\\\b\f\n\r\t', point, 0);
    if (short >= 0) appendUnit(builder, $charCode('"\\bfnrt', short));
    else appendString(builder, `u${hexDigits(point, 4, false)}`);
  }
  appendUnit(builder, QUOTE);
}

/**
 * Writes a short string in quotes, and returns where that ends; or -1 if it needs more care. There is room for it.
 * @param {View} units
 * @param {number} start
 * @param {string} string
 */
function writePlain(units, start, string) {
  'use inline';
  const length = $stringLength(string);
  if (length > SHORT_STRING) return -1;
  $setElement(units, start, QUOTE);
  for (let index = 0; index < length; index++) {
    const unit = $charCode(string, index);
    if (unit === 0x5c || ((unit - 0x23) >>> 0 >= 0xd800 - 0x23 && unit !== 0x20 && unit !== 0x21)) return -1;
    $setElement(units, (start + 1 + index) | 0, unit);
  }
  $setElement(units, (start + 1 + length) | 0, QUOTE);
  return (start + 2 + length) | 0;
}

/**
 * https://tc39.es/ecma262/#sec-quotejsonstring
 * @param {Builder} builder
 * @param {string} string
 */
function appendQuoted(builder, string) {
  'use shared';
  reserve(builder, SHORT_STRING + 2);
  const end = writePlain(builder.units, builder.length | 0, string);
  if (end < 0) appendEscaped(builder, string);
  else builder.length = end;
}

/**
 * @param {Builder} builder
 * @param {string} key
 * @param {boolean} needsComma
 */
function appendKey(builder, key, needsComma) {
  'use shared';
  reserve(builder, SHORT_STRING + 4);
  const { units } = builder;
  $setElement(units, builder.length, COMMA);
  const start = (builder.length + (needsComma ? 1 : 0)) | 0;
  const end = writePlain(units, start, key);
  if (end < 0) {
    builder.length = start;
    appendEscaped(builder, key);
    appendUnit(builder, COLON);
  } else {
    $setElement(units, end, COLON);
    builder.length = (end + 1) | 0;
  }
}

/**
 * The keys of https://tc39.es/ecma262/#sec-enumerableownproperties
 * @param {any} object
 */
export function enumerableKeys(object) {
  return isRecord(object) ? $ownNames(object) : filterKeys(object, ownKeys(object));
}

/**
 * Keeps the enumerable keys that are not symbols, in place.
 * @param {any} object
 * @param {Key[]} keys
 */
function filterKeys(object, keys) {
  let count = 0;
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key !== 'symbol' && isOwnEnumerable(object, key)) $setItem(keys, count++, key);
  }
  $shorten(keys, count);
  return keys;
}

/**
 * The first half of https://tc39.es/ecma262/#sec-serializejsonproperty: what to write, or undefined for nothing.
 * @param {Writer} writer
 * @param {any} holder
 * @param {Key} key
 * @param {any} value
 */
function prepare({ replacer }, holder, key, value) {
  'use inline';
  if ($isObject(value) || typeof value === 'bigint') {
    const { toJSON } = value;
    if (typeof toJSON === 'function') value = $call(toJSON, value, keyToValue(key));
  }
  if (replacer !== undefined) value = $call(replacer, holder, keyToValue(key), value);
  if (typeof value === 'function' || typeof value === 'symbol') return undefined;
  if ($kind(value) === NUMBER_OBJECT) return +value;
  if ($kind(value) === STRING_OBJECT) return $toString(value);
  return $kind(value) === BOOLEAN_OBJECT || $kind(value) === BIGINT_OBJECT ? value.$primitive : value;
}

/** @param {Writer} writer */
function breakLine({ builder, ancestors, gap }) {
  'use inline';
  if (gap === '') return;
  appendUnit(builder, 10);
  for (let depth = $arrayLength(ancestors); depth > 0; depth--) appendString(builder, gap);
}

/**
 * @param {Writer} writer
 * @param {any} array
 */
function writeItems(writer, array) {
  const length = lengthOfArrayLike(array);
  for (let index = 0; index < length; index++) {
    if (index > 0) appendUnit(writer.builder, COMMA);
    breakLine(writer);
    write(writer, prepare(writer, array, index, array[index]));
  }
  return length > 0;
}

/**
 * @param {Writer} writer
 * @param {any} object
 */
function writeMembers(writer, object) {
  const { builder } = writer;
  // The values can be read at once, and hold until some of the program's code may have run.
  let values = writer.allowedKeys === undefined && isRecord(object) ? $ownValues(object) : undefined;
  const keys = values !== undefined ? $ownNames(object) : (writer.allowedKeys ?? filterKeys(object, ownKeys(object)));
  let hasMembers = false;
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key === 'symbol') continue;
    const stored = values === undefined ? object[key] : $item(values, index);
    if ($isObject(stored) || typeof stored === 'bigint' || writer.replacer !== undefined) values = undefined;
    const value = prepare(writer, object, key, stored);
    if (value === undefined) continue;
    if (writer.gap === '') appendKey(builder, $toString(key), hasMembers);
    else {
      if (hasMembers) appendUnit(builder, COMMA);
      breakLine(writer);
      appendKey(builder, $toString(key), false);
      appendUnit(builder, 0x20);
    }
    hasMembers = true;
    write(writer, value);
  }
  return hasMembers;
}

/**
 * @param {Writer} writer
 * @param {any} object
 */
function writeObject(writer, object) {
  const { builder, ancestors } = writer;
  const depth = $arrayLength(ancestors);
  const bracket = isArray(object) ? 0x5b : 0x7b;
  for (let index = 0; index < depth; index++) {
    if ($item(ancestors, index) === object) throwTypeError('Converting circular structure to JSON');
  }
  $append(ancestors, object);
  appendUnit(builder, bracket);
  let hasContents;
  if (bracket === 0x5b) hasContents = writeItems(writer, object);
  // A host's keys can be any strings. Apart, they do not seem to find the methods of other objects.
  else if ($kind(object) === HOST_OBJECT) hasContents = writeMembers(writer, object);
  else hasContents = writeMembers(writer, object);
  $shorten(ancestors, depth);
  if (hasContents) breakLine(writer);
  appendUnit(builder, bracket + 2);
}

/**
 * @param {Writer} writer
 * @param {any} value From `prepare`.
 */
function write(writer, value) {
  const { builder } = writer;
  if (typeof value === 'string') appendQuoted(builder, value);
  else if (typeof value === 'number' && $abs(value) < Infinity) appendNumber(builder, value);
  else if (typeof value === 'bigint') throwTypeError('Do not know how to serialize a BigInt');
  else if ($kind(value) === RAW_JSON) appendString(builder, value.rawJSON);
  else if ($isObject(value)) writeObject(writer, value);
  else appendString(builder, value === true ? 'true' : value === false ? 'false' : 'null');
}

/** @param {any} list */
function readAllowedKeys(list) {
  const seen = $create(OBJECT, null);
  /** @type {Key[]} */
  const keys = [];
  for (let index = 0, length = lengthOfArrayLike(list); index < length; index++) {
    const item = list[index];
    const isKey = typeof item === 'string' || typeof item === 'number';
    if (!isKey && $kind(item) !== STRING_OBJECT && $kind(item) !== NUMBER_OBJECT) continue;
    const key = $toKey($toString(item));
    if ($ownFlags(seen, key) >= 0) continue;
    $put(seen, key, true);
    $append(keys, key);
  }
  return keys;
}

/** @param {any} space */
function readGap(space) {
  if ($kind(space) === NUMBER_OBJECT) space = +space;
  else if ($kind(space) === STRING_OBJECT) space = $toString(space);
  if (typeof space === 'number') return $slice('          ', 0, $max($min(toIntegerOrInfinity(space), 10), 0));
  return typeof space === 'string' ? $slice(space, 0, $min($stringLength(space), 10)) : '';
}

/**
 * @param {any} value
 * @param {any} replacer
 * @param {any} space
 */
export function stringify(value, replacer, space) {
  /** @type {Writer} */
  const writer = {
    builder: createBuilder(64),
    ancestors: [],
    replacer: typeof replacer === 'function' ? replacer : undefined,
    allowedKeys: isArray(replacer) ? readAllowedKeys(replacer) : undefined,
    gap: readGap(space),
  };
  const prepared = prepare(writer, { '': value }, '', value);
  if (prepared === undefined) return undefined;
  write(writer, prepared);
  return finish(writer.builder);
}
