// The methods of `String.prototype` that take a pattern. Only an object is asked for its own way to match, so a string
// pattern does not reach the regular expression engine, except in `match`, `matchAll` and `search`.

import { requireObjectCoercible } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { symbolMatch, symbolMatchAll, symbolReplace, symbolSearch, symbolSplit } from '../objects/symbols.js';
import { isRegExp } from '../regexp/is-regexp.js';
import { hasOriginalFlags, regExpCreate } from '../regexp/object.js';
import { appendSlice, appendString, createBuilder, finish } from './builder.js';
import { getSubstitution, indexOf } from './operations.js';

/** @param {any} pattern */
function requireGlobal(pattern) {
  if (!isRegExp(pattern)) return;
  const global = hasOriginalFlags(pattern)
    ? pattern.$program.global
    : $indexOfUnit($toString(requireObjectCoercible(pattern.flags)), 0x67, 0) >= 0;
  if (!global) throwTypeError('The regular expression must have the g flag');
}

// https://tc39.es/ecma262/#sec-string.prototype.match
defineMethod($StringPrototype, 'match', 1, function (pattern) {
  requireObjectCoercible(this);
  const matcher = $isObject(pattern) ? pattern[symbolMatch] : undefined;
  if (matcher != null) return $call(matcher, pattern, this);
  const string = $toString(this);
  return regExpCreate(pattern, undefined)[symbolMatch](string);
});

// https://tc39.es/ecma262/#sec-string.prototype.matchall
defineMethod($StringPrototype, 'matchAll', 1, function (pattern) {
  requireObjectCoercible(this);
  if ($isObject(pattern)) {
    requireGlobal(pattern);
    const matcher = pattern[symbolMatchAll];
    if (matcher != null) return $call(matcher, pattern, this);
  }
  const string = $toString(this);
  return regExpCreate(pattern, 'g')[symbolMatchAll](string);
});

// https://tc39.es/ecma262/#sec-string.prototype.search
defineMethod($StringPrototype, 'search', 1, function (pattern) {
  requireObjectCoercible(this);
  const searcher = $isObject(pattern) ? pattern[symbolSearch] : undefined;
  if (searcher != null) return $call(searcher, pattern, this);
  const string = $toString(this);
  return regExpCreate(pattern, undefined)[symbolSearch](string);
});

/**
 * @param {string} string
 * @param {string} search
 * @param {Function | string} replaceValue
 * @param {boolean} all
 */
function replaceOccurrences(string, search, replaceValue, all) {
  'use inline';
  const template = typeof replaceValue === 'string' ? replaceValue : '';
  const hasReferences = $indexOfUnit(template, 0x24, 0) >= 0;
  const length = $stringLength(string);
  let result = '';
  let copied = 0;
  for (let position = indexOf(string, search, 0); position >= 0;) {
    let replacement = template;
    if (typeof replaceValue === 'function') replacement = $toString(replaceValue(search, position, string));
    else if (hasReferences) replacement = getSubstitution(string, position, [search], undefined, template);
    result = result + $slice(string, copied, position) + replacement;
    copied = position + $stringLength(search);
    const next = $max(copied, position + 1);
    position = all && next <= length ? indexOf(string, search, next) : -1;
  }
  return result + $slice(string, copied, length);
}

/**
 * One copy serves every call that has no function to specialize on.
 * @param {string} string
 * @param {string} search
 * @param {string} template
 * @param {boolean} all
 */
function replaceByTemplate(string, search, template, all) {
  'use shared';
  const isPlain = all && search !== '' && $indexOfUnit(template, 0x24, 0) < 0;
  let position = isPlain ? indexOf(string, search, 0) : -1;
  if (position < 0) return isPlain ? string : replaceOccurrences(string, search, template, all);
  const builder = createBuilder($stringLength(string));
  let copied = 0;
  for (; position >= 0; position = indexOf(string, search, copied)) {
    appendSlice(builder, string, copied, position);
    appendString(builder, template);
    copied = (position + $stringLength(search)) | 0;
  }
  appendSlice(builder, string, copied, $stringLength(string));
  return finish(builder);
}

/**
 * @param {string} string
 * @param {string} search
 * @param {any} replaceValue
 * @param {boolean} all
 */
export function replaceString(string, search, replaceValue, all) {
  if (typeof replaceValue === 'function') return replaceOccurrences(string, search, replaceValue, all);
  return replaceByTemplate(string, search, $toString(replaceValue), all);
}

// https://tc39.es/ecma262/#sec-string.prototype.replace
defineMethod($StringPrototype, 'replace', 2, function (pattern, replaceValue) {
  requireObjectCoercible(this);
  const replacer = $isObject(pattern) ? pattern[symbolReplace] : undefined;
  if (replacer != null) return $call(replacer, pattern, this, replaceValue);
  return replaceString($toString(this), $toString(pattern), replaceValue, false);
});

// https://tc39.es/ecma262/#sec-string.prototype.replaceall
defineMethod($StringPrototype, 'replaceAll', 2, function (pattern, replaceValue) {
  requireObjectCoercible(this);
  if ($isObject(pattern)) {
    requireGlobal(pattern);
    const replacer = pattern[symbolReplace];
    if (replacer != null) return $call(replacer, pattern, this, replaceValue);
  }
  return replaceString($toString(this), $toString(pattern), replaceValue, true);
});

// https://tc39.es/ecma262/#sec-string.prototype.split
defineMethod($StringPrototype, 'split', 2, function (pattern, limit) {
  requireObjectCoercible(this);
  const splitter = $isObject(pattern) ? pattern[symbolSplit] : undefined;
  if (splitter != null) return $call(splitter, pattern, this, limit);
  const string = $toString(this);
  const most = limit === undefined ? 0xffffffff : +limit >>> 0;
  const separator = $toString(pattern);
  const length = $stringLength(string);
  /** @type {string[]} */
  const parts = [];
  if (pattern !== undefined && separator === '') {
    for (let index = 0; index < length && index < most; index++) $append(parts, $charString($charCode(string, index)));
    return parts;
  }
  for (let start = 0; $arrayLength(parts) < most;) {
    const end = pattern === undefined ? -1 : indexOf(string, separator, start);
    $append(parts, $slice(string, start, end < 0 ? length : end));
    if (end < 0) break;
    start = end + $stringLength(separator);
  }
  return parts;
});
