// `exec` and `test`, and the match objects they make.

import { OBJECT, REGEXP } from '../kinds.js';
import { toLength } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { requireObject } from '../objects/properties.js';
import { codePointAt, unitCount } from '../strings/characters.js';
import { registers, search } from './matcher.js';
import { RegExpPrototype, hasOriginalFlags, inheritsOriginal } from './object.js';

/** @typedef {import('./program.js').Program} Program */

// The last match, from which `RegExp.$1` and its kind are worked out when they are read.
/** @type {Program | undefined} */
export let lastProgram;
export let lastSubject = '';
export let lastStart = 0;
/** `RegExp.input`, which can also be assigned. */
export let lastInput = '';

/** @param {string} input */
export function setLastInput(input) {
  lastInput = input;
}

/** @param {number} group */
export function captureStart(group) {
  'use inline';
  return $element(registers, (group * 2) | 0);
}

/** @param {number} group */
export function captureEnd(group) {
  'use inline';
  return $element(registers, (group * 2 + 1) | 0);
}

/** @param {string} string */
export function matchedText(string) {
  'use inline';
  return $slice(string, captureStart(0), captureEnd(0));
}

/**
 * @param {string} string
 * @param {number} group
 */
export function capture(string, group) {
  const start = captureStart(group);
  return start < 0 ? undefined : $slice(string, start, captureEnd(group));
}

/**
 * Searches from any index that is not negative, and leaves a match in the registers.
 * @param {Program} program
 * @param {string} string
 * @param {number} from
 * @param {boolean} sticky
 */
export function find(program, string, from, sticky) {
  if (from > $stringLength(string) || !search(program, string, from, sticky)) return false;
  lastProgram = program;
  lastSubject = lastInput = string;
  lastStart = captureStart(0);
  return true;
}

/**
 * https://tc39.es/ecma262/#sec-advancestringindex
 * @param {string} string
 * @param {number} index
 * @param {boolean} fullUnicode
 */
export function advanceIndex(string, index, fullUnicode) {
  return index + (fullUnicode && index < $stringLength(string) ? unitCount(codePointAt(string, index)) : 1);
}

/**
 * Where a global search goes on after the current match.
 * @param {Program} program
 * @param {string} string
 */
export function resumeIndex(program, string) {
  'use shared';
  const end = captureEnd(0);
  return end === captureStart(0) ? advanceIndex(string, end, program.fullUnicode) : end;
}

/**
 * https://tc39.es/ecma262/#sec-regexpbuiltinexec, short of making the result.
 * @param {any} regexp
 * @param {string} string
 */
export function execute(regexp, string) {
  const lastIndex = toLength(regexp.lastIndex);
  /** @type {Program} */
  const program = regexp.$program;
  const isStateful = program.global || program.sticky;
  const found = find(program, string, isStateful ? lastIndex : 0, program.sticky);
  if (isStateful) regexp.lastIndex = found ? captureEnd(0) : 0;
  return found;
}

/**
 * The whole match and each group.
 * @param {Program} program
 * @param {string} string
 */
export function captureList(program, string) {
  /** @type {(string | undefined)[]} */
  const list = $createArray(program.groupCount + 1);
  for (let group = 0; group <= program.groupCount; group++) $setItem(list, group, capture(string, group));
  return list;
}

/**
 * The `groups` object for a list that has an item for each group.
 * @param {Program} program
 * @param {any[]} list
 */
export function namedGroups({ names }, list) {
  if (names === undefined) return undefined;
  const groups = $create(OBJECT, null);
  for (let index = 0; index < $arrayLength(names); index++) {
    const { key, group } = $item(names, index);
    if ($ownValue(groups, key) === undefined) $put(groups, key, $item(list, group));
  }
  return groups;
}

/**
 * https://tc39.es/ecma262/#sec-makematchindicesindexpairarray
 * @param {Program} program
 */
function captureIndices(program) {
  'use shared';
  /** @type {(number[] | undefined)[]} */
  const indices = [];
  for (let group = 0; group <= program.groupCount; group++) {
    const start = captureStart(group);
    $append(indices, start < 0 ? undefined : [start, captureEnd(group)]);
  }
  $put(indices, 'groups', namedGroups(program, indices));
  return indices;
}

/**
 * @param {Program} program
 * @param {string} string
 */
export function matchObject(program, string) {
  const match = captureList(program, string);
  $put(match, 'index', captureStart(0));
  $put(match, 'input', string);
  $put(match, 'groups', namedGroups(program, match));
  if (program.hasIndices) $put(match, 'indices', captureIndices(program));
  return match;
}

/**
 * @param {any} regexp
 * @param {string} string
 */
function builtinExec(regexp, string) {
  return execute(regexp, string) ? matchObject(regexp.$program, string) : null;
}

const exec = defineMethod(RegExpPrototype, 'exec', 1, function (string) {
  const regexp = this;
  return $kind(regexp) === REGEXP ? builtinExec(regexp, $toString(string)) : throwTypeError('Receiver is not a RegExp');
});

/**
 * Whether the methods may skip the protocol of `exec` and `flags`, as none of the user's code would see it.
 * @param {any} value
 */
export function isUntouched(value) {
  return hasOriginalFlags(value) && inheritsOriginal(value, 'exec', exec, false);
}

/**
 * https://tc39.es/ecma262/#sec-regexpexec
 * @param {any} regexp
 * @param {string} string
 * @param {any} method Its `exec`.
 * @returns {any}
 */
export function regExpExec(regexp, string, method = regexp.exec) {
  if (typeof method !== 'function') return $call(exec, regexp, string);
  const result = $call(method, regexp, string);
  return result === null || $isObject(result) ? result : throwTypeError('exec must return an object or null');
}

defineMethod(RegExpPrototype, 'test', 1, function (value) {
  const regexp = requireObject(this);
  const string = $toString(value);
  const method = regexp.exec;
  if (method === exec && $kind(regexp) === REGEXP) return execute(regexp, string);
  return regExpExec(regexp, string, method ?? null) !== null;
});
