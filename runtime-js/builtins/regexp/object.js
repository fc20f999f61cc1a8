// RegExp objects and their flags. An object holds its compiled pattern in `$program`, which others may share.

import { REGEXP } from '../kinds.js';
import { ACCESSOR, WRITABLE } from '../objects/attributes.js';
import { createObject, defineGetter } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { requireObject } from '../objects/properties.js';
import { isLineTerminator } from '../strings/characters.js';
import { compileCached } from './cache.js';

export const RegExpPrototype = createObject();

/**
 * @param {import('./program.js').Program} program
 * @param {any} proto
 */
export function createRegExp(program, proto) {
  'use inline';
  const regexp = $create(REGEXP, proto);
  regexp.$program = program;
  $define(regexp, 'lastIndex', 0, WRITABLE);
  return regexp;
}

/**
 * The part of https://tc39.es/ecma262/#sec-regexpinitialize that makes the program.
 * @param {any} pattern
 * @param {any} flags
 */
export function compileValues(pattern, flags) {
  return compileCached(pattern === undefined ? '' : $toString(pattern), flags === undefined ? '' : $toString(flags));
}

/**
 * https://tc39.es/ecma262/#sec-regexpcreate
 * @param {any} pattern
 * @param {string | undefined} flags
 */
export function regExpCreate(pattern, flags) {
  return createRegExp(compileValues(pattern, flags), RegExpPrototype);
}

/**
 * The receiver's program, or undefined for the prototype.
 * @param {any} receiver
 * @returns {import('./program.js').Program | undefined}
 */
function programOrPrototype(receiver) {
  if ($kind(receiver) === REGEXP) return receiver.$program;
  return receiver === RegExpPrototype ? undefined : throwTypeError('Receiver is not a RegExp');
}

/**
 * https://tc39.es/ecma262/#sec-regexphasflag
 * @param {any} receiver
 * @param {string} letter
 */
function hasFlag(receiver, letter) {
  const program = programOrPrototype(receiver);
  return program === undefined ? undefined : $indexOfUnit(program.flags, $charCode(letter, 0), 0) >= 0;
}

/**
 * @param {string} key
 * @param {(this: any) => any} getter
 */
function defineFlag(key, getter) {
  defineGetter(RegExpPrototype, key, getter);
  return getter;
}

const getDotAll = defineFlag('dotAll', function () {
  return hasFlag(this, 's');
});

const getGlobal = defineFlag('global', function () {
  return programOrPrototype(this)?.global;
});

const getHasIndices = defineFlag('hasIndices', function () {
  return programOrPrototype(this)?.hasIndices;
});

const getIgnoreCase = defineFlag('ignoreCase', function () {
  return hasFlag(this, 'i');
});

const getMultiline = defineFlag('multiline', function () {
  return hasFlag(this, 'm');
});

const getSticky = defineFlag('sticky', function () {
  return programOrPrototype(this)?.sticky;
});

const getUnicode = defineFlag('unicode', function () {
  return hasFlag(this, 'u');
});

const getUnicodeSets = defineFlag('unicodeSets', function () {
  return hasFlag(this, 'v');
});

// https://tc39.es/ecma262/#sec-get-regexp.prototype.flags
const getFlags = defineFlag('flags', function () {
  if (hasOriginalFlags(this)) return this.$program.flags;
  const regexp = requireObject(this);
  let flags = regexp.hasIndices ? 'd' : '';
  if (regexp.global) flags += 'g';
  if (regexp.ignoreCase) flags += 'i';
  if (regexp.multiline) flags += 'm';
  if (regexp.dotAll) flags += 's';
  if (regexp.unicode) flags += 'u';
  if (regexp.unicodeSets) flags += 'v';
  if (regexp.sticky) flags += 'y';
  return flags;
});

/**
 * Whether a plain RegExp inherits a method or getter that is still the built-in one.
 * @param {any} regexp
 * @param {string | symbol} key
 * @param {Function} original
 * @param {boolean} isGetter
 */
export function inheritsOriginal(regexp, key, original, isGetter) {
  'use inline';
  if ($ownFlags(regexp, key) >= 0) return false;
  if ($ownFlags(RegExpPrototype, key) >= ACCESSOR) return isGetter && $ownGetter(RegExpPrototype, key) === original;
  return !isGetter && $ownValue(RegExpPrototype, key) === original;
}

/**
 * Whether reading `flags` would give those of `$program` and run none of the user's code. Inference folds this to a
 * constant in a program that leaves RegExps as they are.
 * @param {any} value
 */
export function hasOriginalFlags(value) {
  return (
    $kind(value) === REGEXP &&
    $getProto(value) === RegExpPrototype &&
    inheritsOriginal(value, 'flags', getFlags, true) &&
    inheritsOriginal(value, 'dotAll', getDotAll, true) &&
    inheritsOriginal(value, 'global', getGlobal, true) &&
    inheritsOriginal(value, 'hasIndices', getHasIndices, true) &&
    inheritsOriginal(value, 'ignoreCase', getIgnoreCase, true) &&
    inheritsOriginal(value, 'multiline', getMultiline, true) &&
    inheritsOriginal(value, 'sticky', getSticky, true) &&
    inheritsOriginal(value, 'unicode', getUnicode, true) &&
    inheritsOriginal(value, 'unicodeSets', getUnicodeSets, true)
  );
}

/**
 * https://tc39.es/ecma262/#sec-escaperegexppattern
 * @param {string} source
 */
export function escapePattern(source) {
  'use shared';
  if (source === '') return '(?:)';
  let result = '';
  let copied = 0;
  let inClass = false;
  let isEscaped = false;
  for (let index = 0; index < $stringLength(source); index++) {
    const unit = $charCode(source, index);
    if (isLineTerminator(unit) || (unit === 0x2f && !isEscaped && !inClass)) {
      const letters = unit === 0x2f ? '/' : unit === 10 ? 'n' : unit === 13 ? 'r' : unit === 0x2028 ? 'u2028' : 'u2029';
      result = result + $slice(source, copied, index) + (isEscaped ? '' : '\\') + letters;
      copied = index + 1;
    } else if (!isEscaped && (unit === 0x5b || unit === 0x5d)) inClass = unit === 0x5b;
    isEscaped = !isEscaped && unit === 0x5c;
  }
  return result + $slice(source, copied, $stringLength(source));
}

defineGetter(RegExpPrototype, 'source', function () {
  return escapePattern(programOrPrototype(this)?.source ?? '');
});
