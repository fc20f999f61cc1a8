// The methods behind `match`, `matchAll`, `search` and `split`. Each runs the program itself for an untouched RegExp,
// and otherwise follows the protocol of the specification.

import { REGEXP_STRING_ITERATOR } from '../kinds.js';
import { IteratorPrototype, iteratorResult } from '../language/iteration.js';
import { sameValue, toLength } from '../objects/conversions.js';
import { createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { lengthOfArrayLike, requireObject, speciesConstructor } from '../objects/properties.js';
import { symbolMatch, symbolMatchAll, symbolSearch, symbolSplit } from '../objects/symbols.js';
import { RegExpConstructor, hasOriginalSpecies } from './constructor.js';
import {
  advanceIndex,
  capture,
  captureEnd,
  captureStart,
  execute,
  find,
  isUntouched,
  matchedText,
  regExpExec,
  resumeIndex,
} from './exec.js';
import { RegExpPrototype, createRegExp, inheritsOriginal } from './object.js';
import { isOneOf } from './reader.js';

/** @typedef {import('./program.js').Program} Program */

/** @param {string} flags */
export function isGlobal(flags) {
  return isOneOf(flags, 0x67 /* g */);
}

/** @param {string} flags */
export function isFullUnicode(flags) {
  return isOneOf(flags, 0x75 /* u */) || isOneOf(flags, 0x76 /* v */);
}

/**
 * Returns the text of a match in a global search, and moves `lastIndex` on if that is empty.
 * @param {any} regexp
 * @param {any} match
 * @param {string} string
 * @param {boolean} fullUnicode
 */
export function stepOverEmpty(regexp, match, string, fullUnicode) {
  const matched = $toString(match[0]);
  if (matched === '') regexp.lastIndex = advanceIndex(string, toLength(regexp.lastIndex), fullUnicode);
  return matched;
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%
const match = defineMethod(RegExpPrototype, symbolMatch, 1, function (value) {
  const regexp = requireObject(this);
  const string = $toString(value);
  /** @type {string[]} */
  const matches = [];
  if (isUntouched(regexp)) {
    /** @type {Program} */
    const program = regexp.$program;
    if (!program.global) return regExpExec(regexp, string);
    regexp.lastIndex = 0;
    for (let from = 0; find(program, string, from, program.sticky); from = resumeIndex(program, string)) {
      $append(matches, matchedText(string));
    }
  } else {
    const flags = $toString(regexp.flags);
    if (!isGlobal(flags)) return regExpExec(regexp, string);
    regexp.lastIndex = 0;
    for (let result; (result = regExpExec(regexp, string)) !== null;) {
      $append(matches, stepOverEmpty(regexp, result, string, isFullUnicode(flags)));
    }
  }
  return $arrayLength(matches) === 0 ? null : matches;
});

/**
 * Whether the copy that `matchAll` and `split` make would be a plain RegExp, made by none of the user's code.
 * @param {any} regexp
 */
function copiesPlainly(regexp) {
  return (
    isUntouched(regexp) &&
    inheritsOriginal(regexp, 'constructor', RegExpConstructor, false) &&
    inheritsOriginal(regexp, symbolMatch, match, false) &&
    hasOriginalSpecies()
  );
}

const RegExpStringIteratorPrototype = createObject(IteratorPrototype);

// https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%
defineMethod(RegExpPrototype, symbolMatchAll, 1, function (value) {
  const regexp = requireObject(this);
  const iterator = $create(REGEXP_STRING_ITERATOR, RegExpStringIteratorPrototype);
  iterator.$string = $toString(value);
  iterator.$done = false;
  let matcher;
  let flags;
  if (copiesPlainly(regexp)) {
    flags = regexp.$program.flags;
    matcher = createRegExp(regexp.$program, RegExpPrototype);
  } else {
    const Species = speciesConstructor(regexp, RegExpConstructor);
    flags = $toString(regexp.flags);
    matcher = new Species(regexp, flags);
  }
  matcher.lastIndex = toLength(regexp.lastIndex);
  iterator.$matcher = matcher;
  iterator.$global = isGlobal(flags);
  iterator.$fullUnicode = isFullUnicode(flags);
  return iterator;
});

// https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next
defineMethod(RegExpStringIteratorPrototype, 'next', 0, function () {
  const iterator = this;
  if ($kind(iterator) !== REGEXP_STRING_ITERATOR) return throwTypeError('Receiver is not a RegExp String Iterator');
  const result = iterator.$done ? null : regExpExec(iterator.$matcher, iterator.$string);
  if (result === null || !iterator.$global) iterator.$done = true;
  else stepOverEmpty(iterator.$matcher, result, iterator.$string, iterator.$fullUnicode);
  return iteratorResult(result ?? undefined, result === null);
});

defineToStringTag(RegExpStringIteratorPrototype, 'RegExp String Iterator');

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%
defineMethod(RegExpPrototype, symbolSearch, 1, function (value) {
  const regexp = requireObject(this);
  const string = $toString(value);
  const previous = regexp.lastIndex;
  if (!sameValue(previous, 0)) regexp.lastIndex = 0;
  const isPlain = isUntouched(regexp);
  const found = isPlain && execute(regexp, string);
  const result = isPlain ? null : regExpExec(regexp, string);
  if (!sameValue(regexp.lastIndex, previous)) regexp.lastIndex = previous;
  if (isPlain) return found ? captureStart(0) : -1;
  return result === null ? -1 : result.index;
});

/**
 * One search finds what the specification's sticky match at each index does.
 * @param {Program} program
 * @param {string} string
 * @param {number} most
 */
function splitByProgram(program, string, most) {
  const length = $stringLength(string);
  /** @type {(string | undefined)[]} */
  const parts = [];
  if (most === 0 || (length === 0 && find(program, string, 0, true))) return parts;
  let start = 0;
  for (let from = 0; from < length && find(program, string, from, false) && captureStart(0) < length;) {
    from = resumeIndex(program, string);
    if (captureEnd(0) === start) continue;
    $append(parts, $slice(string, start, captureStart(0)));
    for (let group = 1; group <= program.groupCount && $arrayLength(parts) < most; group++) {
      $append(parts, capture(string, group));
    }
    if ($arrayLength(parts) === most) return parts;
    from = start = captureEnd(0);
  }
  $append(parts, $slice(string, start, length));
  return parts;
}

/** @param {any} limit */
function toSplitLimit(limit) {
  return limit === undefined ? 0xffffffff : +limit >>> 0;
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%
defineMethod(RegExpPrototype, symbolSplit, 2, function (value, limit) {
  const regexp = requireObject(this);
  const string = $toString(value);
  if (!$isObject(limit) && copiesPlainly(regexp)) return splitByProgram(regexp.$program, string, toSplitLimit(limit));

  const Species = speciesConstructor(regexp, RegExpConstructor);
  const flags = $toString(regexp.flags);
  const splitter = new Species(regexp, isOneOf(flags, 0x79 /* y */) ? flags : `${flags}y`);
  const most = toSplitLimit(limit);
  const length = $stringLength(string);
  /** @type {any[]} */
  const parts = [];
  if (most === 0 || (length === 0 && regExpExec(splitter, string) !== null)) return parts;
  let start = 0;
  for (let index = 0; index < length;) {
    splitter.lastIndex = index;
    const result = regExpExec(splitter, string);
    const end = result === null ? start : $min(toLength(splitter.lastIndex), length);
    if (end === start) {
      index = advanceIndex(string, index, isFullUnicode(flags));
      continue;
    }
    $append(parts, $slice(string, start, index));
    if ($arrayLength(parts) === most) return parts;
    for (let group = 1, count = lengthOfArrayLike(result); group < count; group++) {
      $append(parts, result[group]);
      if ($arrayLength(parts) === most) return parts;
    }
    index = start = end;
  }
  $append(parts, $slice(string, start, length));
  return parts;
});
