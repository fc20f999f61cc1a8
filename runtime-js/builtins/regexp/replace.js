// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%

import { toIntegerOrInfinity, toObject } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { lengthOfArrayLike, requireObject } from '../objects/properties.js';
import { symbolReplace } from '../objects/symbols.js';
import { getSubstitution } from '../strings/operations.js';
import {
  capture,
  captureEnd,
  captureList,
  captureStart,
  execute,
  find,
  isUntouched,
  matchedText,
  namedGroups,
  regExpExec,
  resumeIndex,
} from './exec.js';
import { isFullUnicode, isGlobal, stepOverEmpty } from './methods.js';
import { RegExpPrototype } from './object.js';

/** @typedef {import('./program.js').Program} Program */

/**
 * @param {Function} replacer
 * @param {any[]} captures The whole match first. The other arguments are added to it.
 * @param {number} position
 * @param {string} string
 * @param {any} groups
 */
function applyReplacer(replacer, captures, position, string, groups) {
  $append(captures, position);
  $append(captures, string);
  if (groups !== undefined) $append(captures, groups);
  return $apply(replacer, undefined, captures);
}

/**
 * With few groups the arguments are passed one by one, which needs no list and keeps their types apart.
 * @param {Function} replacer
 * @param {Program} program
 * @param {string} string
 */
function callReplacer(replacer, program, string) {
  const position = captureStart(0);
  const { groupCount } = program;
  if (groupCount > 3 || program.names !== undefined) {
    const captures = captureList(program, string);
    return applyReplacer(replacer, captures, position, string, namedGroups(program, captures));
  }
  const matched = matchedText(string);
  if (groupCount === 0) return replacer(matched, position, string);
  const first = capture(string, 1);
  if (groupCount === 1) return replacer(matched, first, position, string);
  const second = capture(string, 2);
  if (groupCount === 2) return replacer(matched, first, second, position, string);
  return replacer(matched, first, second, capture(string, 3), position, string);
}

/**
 * Replaces the match that the program holds, and those after it if the program is global.
 *
 * The specification finds every match before it replaces any. Taking turns differs only in `RegExp.$1`, where it gives
 * a replacer the current match, as browsers do.
 * @param {Program} program
 * @param {string} string
 * @param {Function | string} replacer
 */
function replaceMatches(program, string, replacer) {
  'use inline';
  const hasReferences = typeof replacer === 'string' && $indexOfUnit(replacer, 0x24, 0) >= 0;
  let result = '';
  let copied = 0;
  let from;
  do {
    const position = captureStart(0);
    result += $slice(string, copied, position);
    copied = captureEnd(0);
    from = resumeIndex(program, string);
    if (typeof replacer === 'function') result += $toString(callReplacer(replacer, program, string));
    else if (hasReferences) {
      const captures = captureList(program, string);
      result += getSubstitution(string, position, captures, namedGroups(program, captures), replacer);
    } else result += replacer;
  } while (program.global && find(program, string, from, program.sticky));
  return result + $slice(string, copied, $stringLength(string));
}

/**
 * One copy serves every call that has no function to specialize on.
 * @param {Program} program
 * @param {string} string
 * @param {string} template
 */
function replaceMatchesByTemplate(program, string, template) {
  'use shared';
  return replaceMatches(program, string, template);
}

/**
 * @param {any} regexp
 * @param {string} string
 * @param {Function | string} replacer
 */
function replaceUntouched(regexp, string, replacer) {
  const { global, sticky } = regexp.$program;
  if (global) regexp.lastIndex = 0;
  if (!(global ? find(regexp.$program, string, 0, sticky) : execute(regexp, string))) return string;
  if (typeof replacer === 'string') return replaceMatchesByTemplate(regexp.$program, string, replacer);
  return replaceMatches(regexp.$program, string, replacer);
}

/**
 * @param {any} regexp
 * @param {string} string
 * @param {Function | string} replacer
 */
function replaceByProtocol(regexp, string, replacer) {
  const flags = $toString(regexp.flags);
  if (isGlobal(flags)) regexp.lastIndex = 0;
  /** @type {any[]} */
  const matches = [];
  for (let match; (match = regExpExec(regexp, string)) !== null;) {
    $append(matches, match);
    if (!isGlobal(flags)) break;
    stepOverEmpty(regexp, match, string, isFullUnicode(flags));
  }

  const length = $stringLength(string);
  let result = '';
  let copied = 0;
  for (let index = 0; index < $arrayLength(matches); index++) {
    const match = $item(matches, index);
    const count = lengthOfArrayLike(match);
    const matched = $toString(match[0]);
    const position = $max($min(toIntegerOrInfinity(match.index), length), 0);
    /** @type {(string | undefined)[]} */
    const captures = [matched];
    for (let group = 1; group < count; group++) {
      const text = match[group];
      $append(captures, text === undefined ? undefined : $toString(text));
    }
    const { groups } = match;
    const replacement =
      typeof replacer === 'function'
        ? $toString(applyReplacer(replacer, captures, position, string, groups))
        : getSubstitution(string, position, captures, groups === undefined ? undefined : toObject(groups), replacer);
    if (position < copied) continue;
    result = result + $slice(string, copied, position) + replacement;
    copied = position + $stringLength(matched);
  }
  return result + $slice(string, $min(copied, length), length);
}

defineMethod(RegExpPrototype, symbolReplace, 2, function (value, replaceValue) {
  const regexp = requireObject(this);
  const string = $toString(value);
  const replacer = typeof replaceValue === 'function' ? replaceValue : $toString(replaceValue);
  return isUntouched(regexp) ? replaceUntouched(regexp, string, replacer) : replaceByProtocol(regexp, string, replacer);
});
