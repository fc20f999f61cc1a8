// The state of the pattern parser, and the pieces of syntax that stand for one character.
// https://tc39.es/ecma262/#sec-patterns, with https://tc39.es/ecma262/#sec-regular-expressions-patterns

import { throwSyntaxError } from '../objects/errors.js';
import {
  codePointAt,
  digitValue,
  hexValue,
  isAsciiLetter,
  isDigit,
  isLeadSurrogate,
  isTrailSurrogate,
  joinSurrogates,
  unitAt,
  unitCount,
} from '../strings/characters.js';
import { closeOverCase } from './ignore-case.js';

/**
 * @typedef {object} Reader
 * @property {string} source
 * @property {string} flags
 * @property {number} index
 * @property {number} depth
 * @property {boolean} fullUnicode
 * @property {boolean} unicodeSets
 * @property {number} modifiers
 * @property {number} groupCount Opened so far.
 * @property {number} totalGroups
 * @property {boolean} hasNames
 * @property {{ name: string, group: number }[]} names
 * @property {string[]} visibleNames Those that could take part in the same match as what is being read.
 * @property {import('./tree.js').Node[]} references
 * @property {{ text: string, modifiers: number, set: number[] }[]} largeClasses Those read so far.
 * @property {number[] | undefined} nameStarts The set ID_Start, once a name has needed it.
 * @property {number[] | undefined} nameParts The same for ID_Continue.
 */

// The bits of `modifiers`, in the order of their letters.
export const MODIFIER_LETTERS = 'ims';
export const IGNORE_CASE = 1;
export const MULTILINE = 2;
export const DOT_ALL = 4;

export const SYNTAX_CHARACTERS = '^$\\.*+?()[]{}|/';

/** Parsing and compiling recurse on nested groups and classes. */
const MAX_DEPTH = 1000;

/**
 * @param {Reader} reader
 * @param {string} reason
 * @returns {never}
 */
export function fail(reader, reason) {
  'use cold';
  return throwSyntaxError(`Invalid regular expression: /${reader.source}/${reader.flags}: ${reason}`);
}

/** @param {Reader} reader */
export function descend(reader) {
  'use shared';
  if (++reader.depth > MAX_DEPTH) fail(reader, 'Regular expression too large');
}

/**
 * A unit ahead, or -1 at the end.
 * @param {Reader} reader
 */
export function peek(reader, offset = 0) {
  'use shared';
  const { source } = reader;
  const index = reader.index + offset;
  return index < $stringLength(source) ? $charCode(source, index) : -1;
}

/**
 * Skips `text` if it comes next.
 * @param {Reader} reader
 * @param {string} text
 */
export function eat(reader, text) {
  'use shared';
  for (let offset = 0; offset < $stringLength(text); offset++) {
    if (unitAt(reader.source, reader.index + offset) !== $charCode(text, offset)) return false;
  }
  reader.index += $stringLength(text);
  return true;
}

/**
 * @param {string} units
 * @param {number} unit May be -1 or a code point.
 */
export function isOneOf(units, unit) {
  return unit >>> 0 < 0x80 && $indexOfUnit(units, unit, 0) >= 0;
}

/**
 * Reads a character, which there must be.
 * @param {Reader} reader
 */
export function readCharacter(reader, fullUnicode = reader.fullUnicode) {
  'use shared';
  const point = fullUnicode ? codePointAt(reader.source, reader.index) : $charCode(reader.source, reader.index);
  reader.index += unitCount(point);
  return point;
}

/**
 * Reads up to `most` digits; -1 if there are none.
 * @param {Reader} reader
 * @param {number} radix
 */
export function readDigits(reader, radix, most = Infinity) {
  'use shared';
  let value = -1;
  for (let count = 0; count < most && digitValue(peek(reader)) < radix; count++) {
    value = $max(value, 0) * radix + digitValue(readCharacter(reader));
  }
  return value;
}

/**
 * The set, with all that matches it under the current flags.
 * @param {Reader} reader
 * @param {import('./sets.js').CharacterSet} set
 */
export function withCases(reader, set) {
  'use shared';
  return reader.modifiers & IGNORE_CASE ? closeOverCase(set, reader.fullUnicode) : set;
}

/**
 * Reads what follows `\u`; -1 if it is malformed, and then nothing is read unless `fullUnicode`.
 * @param {Reader} reader
 * @param {boolean} fullUnicode
 */
export function readUnicodeEscape(reader, fullUnicode) {
  'use shared';
  if (fullUnicode && eat(reader, '{')) {
    const point = readDigits(reader, 16);
    return point <= 0x10ffff && eat(reader, '}') ? point : -1;
  }
  const lead = hexValue(reader.source, reader.index, 4);
  if (lead < 0) return -1;
  reader.index += 4;
  const trail = hexValue(reader.source, reader.index + 2, 4);
  if (!fullUnicode || !isLeadSurrogate(lead) || !isTrailSurrogate(trail) || !eat(reader, '\\u')) return lead;
  reader.index += 4;
  return joinSurrogates(lead, trail);
}

/**
 * Reads what follows a backslash, when that stands for one character.
 * @param {Reader} reader
 * @param {boolean} inClass
 */
export function readCharacterEscape(reader, inClass) {
  'use shared';
  const { fullUnicode } = reader;
  if (peek(reader) < 0) fail(reader, '\\ at end of pattern');
  if (!fullUnicode && digitValue(peek(reader)) < 8) return readDigits(reader, 8, peek(reader) < 0x34 ? 3 : 2);
  const letter = readCharacter(reader);
  const next = peek(reader);
  if (isOneOf('tnvfr', letter)) return 9 + $indexOfUnit('tnvfr', letter, 0);
  if (letter === 0x62 /* b */) return 8;
  if (letter === 0x30 && !isDigit(next)) return 0;
  if (letter === 0x63 /* c */) {
    if (isAsciiLetter(next) || (inClass && !fullUnicode && (isDigit(next) || next === 0x5f))) {
      return readCharacter(reader) & 31;
    }
    if (!fullUnicode) {
      // The backslash stands for itself.
      reader.index--;
      return 0x5c;
    }
  } else if (letter === 0x78 /* x */) {
    const value = hexValue(reader.source, reader.index, 2);
    if (value >= 0) {
      reader.index += 2;
      return value;
    }
  } else if (letter === 0x75 /* u */) {
    const value = readUnicodeEscape(reader, fullUnicode);
    if (value >= 0) return value;
    if (fullUnicode) fail(reader, 'Invalid Unicode escape');
  }
  const isIdentity = fullUnicode
    ? isOneOf(SYNTAX_CHARACTERS, letter) || (inClass && isOneOf(reader.unicodeSets ? '&-!#%,:;<=>@`~' : '-', letter))
    : letter !== 0x6b /* k */ || !reader.hasNames;
  return isIdentity ? letter : fail(reader, 'Invalid escape');
}
