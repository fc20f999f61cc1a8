// https://tc39.es/ecma262/#sec-regexp-constructor

import { REGEXP } from '../kinds.js';
import { ACCESSOR } from '../objects/attributes.js';
import { defineConstructor, defineMethod, defineSpecies } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireObject } from '../objects/properties.js';
import { symbolSpecies } from '../objects/symbols.js';
import {
  codePointAt,
  codePointString,
  hexDigits,
  isAsciiLetter,
  isDigit,
  isSpace,
  isSurrogate,
  unitCount,
} from '../strings/characters.js';
import { isRegExp } from './is-regexp.js';
import { RegExpPrototype, compileValues, createRegExp } from './object.js';
import { SYNTAX_CHARACTERS, isOneOf } from './reader.js';

/** @type {any} */
export const RegExpConstructor = defineConstructor(
  'RegExp',
  2,
  function (pattern, flags) {
    'use constructor';
    const patternIsRegExp = isRegExp(pattern);
    if (
      new.target === undefined &&
      patternIsRegExp &&
      flags === undefined &&
      pattern.constructor === RegExpConstructor
    ) {
      return pattern;
    }
    const target = new.target ?? RegExpConstructor;
    let source = pattern;
    if ($kind(pattern) === REGEXP) {
      const program = pattern.$program;
      if (flags === undefined) return createRegExp(program, prototypeFromConstructor(target, RegExpPrototype));
      source = program.source;
    } else if (patternIsRegExp) {
      source = pattern.source;
      if (flags === undefined) flags = pattern.flags;
    }
    const proto = prototypeFromConstructor(target, RegExpPrototype);
    return createRegExp(compileValues(source, flags), proto);
  },
  RegExpPrototype,
);

defineSpecies(RegExpConstructor);
const getSpecies = $ownGetter(RegExpConstructor, symbolSpecies);

/** Whether RegExp is still its own species. */
export function hasOriginalSpecies() {
  return (
    $ownFlags(RegExpConstructor, symbolSpecies) >= ACCESSOR &&
    $ownGetter(RegExpConstructor, symbolSpecies) === getSpecies
  );
}

/**
 * https://tc39.es/ecma262/#sec-encodeforregexpescape
 * @param {number} point
 * @param {boolean} isFirst
 */
function escapePoint(point, isFirst) {
  if (isOneOf(SYNTAX_CHARACTERS, point)) return `\\${$charString(point)}`;
  if (point >= 9 && point <= 13) return `\\${$charString($charCode('tnvfr', point - 9))}`;
  const couldJoinEscape = isFirst && (isDigit(point) || isAsciiLetter(point));
  if (couldJoinEscape || isOneOf(',-=<>#&!%:;@~\'`"', point) || isSpace(point) || isSurrogate(point)) {
    return point < 0x100 ? `\\x${hexDigits(point, 2, false)}` : `\\u${hexDigits(point, 4, false)}`;
  }
  return codePointString(point);
}

// https://tc39.es/ecma262/#sec-regexp.escape
defineMethod(RegExpConstructor, 'escape', 1, (string) => {
  if (typeof string !== 'string') return throwTypeError('RegExp.escape takes a string');
  let escaped = '';
  for (let index = 0, point; index < $stringLength(string); index += unitCount(point)) {
    point = codePointAt(string, index);
    escaped += escapePoint(point, index === 0);
  }
  return escaped;
});

// https://tc39.es/ecma262/#sec-regexp.prototype.compile
defineMethod(RegExpPrototype, 'compile', 2, function (pattern, flags) {
  const regexp = this;
  if ($kind(regexp) !== REGEXP) return throwTypeError('Receiver is not a RegExp');
  if ($kind(pattern) !== REGEXP) regexp.$program = compileValues(pattern, flags);
  else if (flags === undefined) regexp.$program = pattern.$program;
  else throwTypeError('Flags cannot be given with a RegExp');
  regexp.lastIndex = 0;
  return regexp;
});

// https://tc39.es/ecma262/#sec-regexp.prototype.tostring
defineMethod(RegExpPrototype, 'toString', 0, function () {
  const regexp = requireObject(this);
  const source = $toString(regexp.source);
  return `/${source}/${$toString(regexp.flags)}`;
});
