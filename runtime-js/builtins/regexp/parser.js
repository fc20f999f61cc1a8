// From the text of a pattern to its tree.
// https://tc39.es/ecma262/#sec-patterns, with https://tc39.es/ecma262/#sec-regular-expressions-patterns

import { codePointString, isAsciiLetter, isDigit } from '../strings/characters.js';
import { classNode, parseClass, parseClassEscape, wordCharacters } from './classes.js';
import { BOUNDARY, INPUT_END, INPUT_START, LINE_END, LINE_START, UNBOUNDED } from './program.js';
import { propertySet } from './properties.js';
import {
  DOT_ALL,
  IGNORE_CASE,
  MODIFIER_LETTERS,
  MULTILINE,
  SYNTAX_CHARACTERS,
  descend,
  eat,
  fail,
  isOneOf,
  peek,
  readCharacter,
  readCharacterEscape,
  readDigits,
  readUnicodeEscape,
  withCases,
} from './reader.js';
import { LARGE_SET, LINE_TERMINATORS, UNION, combine, complement, contains } from './sets.js';
import {
  ASSERTION,
  BACKREFERENCE,
  CHARACTER,
  CHOICE,
  GROUP,
  LOOK,
  REPEAT,
  SEQUENCE,
  characterNode,
  createNode,
  listNode,
} from './tree.js';

/** @typedef {import('./reader.js').Reader} Reader */
/** @typedef {import('./tree.js').Node} Node */

const QUANTIFIERS = '*+?{';

/**
 * What `\2` and `\k` mean depends on groups that may come later.
 * @param {Reader} reader
 */
function countGroups(reader) {
  'use shared';
  const { source } = reader;
  let classDepth = 0;
  while (reader.index < $stringLength(source)) {
    const unit = $charCode(source, reader.index++);
    if (unit === 0x5c) reader.index++;
    else if (unit === 0x5b /* [ */) classDepth = reader.unicodeSets ? classDepth + 1 : 1;
    else if (unit === 0x5d /* ] */) classDepth = $max(classDepth - 1, 0);
    else if (unit === 0x28 /* ( */ && classDepth === 0) {
      const isNamed = peek(reader) === 0x3f && peek(reader, 1) === 0x3c && !isOneOf('=!', peek(reader, 2));
      if (isNamed) reader.hasNames = true;
      if (isNamed || peek(reader) !== 0x3f) reader.totalGroups++;
    }
  }
  reader.index = 0;
}

/**
 * @param {Reader} reader
 * @param {number} point
 * @param {boolean} isFirst
 */
function isNamePart(reader, point, isFirst) {
  'use shared';
  if (point < 0x80) return isAsciiLetter(point) || isOneOf('$_', point) || (!isFirst && isDigit(point));
  if (isFirst) return contains((reader.nameStarts ??= propertySet(undefined, 'ID_Start') ?? []), point);
  return contains((reader.nameParts ??= propertySet(undefined, 'ID_Continue') ?? []), point);
}

/**
 * What follows `<`.
 * @param {Reader} reader
 */
function parseGroupName(reader) {
  'use shared';
  let name = '';
  do {
    let point = -1;
    if (eat(reader, '\\u')) point = readUnicodeEscape(reader, true);
    else if (peek(reader) >= 0) point = readCharacter(reader, true);
    if (!isNamePart(reader, point, name === '')) fail(reader, 'Invalid capture group name');
    name += codePointString(point);
  } while (!eat(reader, '>'));
  return name;
}

/**
 * @param {Reader} reader
 * @param {number} group
 */
function declareName(reader, group) {
  'use shared';
  const name = parseGroupName(reader);
  const { visibleNames } = reader;
  for (let index = 0; index < $arrayLength(visibleNames); index++) {
    if ($item(visibleNames, index) === name) fail(reader, 'Duplicate capture group name');
  }
  $append(visibleNames, name);
  $append(reader.names, { name, group });
}

/**
 * @param {Reader} reader
 * @param {number} taken Those that the group has named already.
 */
function parseModifiers(reader, taken) {
  'use shared';
  let modifiers = 0;
  while (isOneOf(MODIFIER_LETTERS, peek(reader))) {
    const bit = 1 << $indexOfUnit(MODIFIER_LETTERS, readCharacter(reader), 0);
    if ((modifiers | taken) & bit) fail(reader, 'Repeated flag in flag group');
    modifiers |= bit;
  }
  return modifiers;
}

/**
 * What follows the opening of any group.
 * @param {Reader} reader
 */
function parseGroupBody(reader) {
  'use shared';
  descend(reader);
  const body = parseDisjunction(reader);
  if (!eat(reader, ')')) fail(reader, 'Unterminated group');
  reader.depth--;
  return body;
}

/**
 * What follows `(`, unless that is a lookaround.
 * @param {Reader} reader
 */
function parseGroup(reader) {
  'use shared';
  const isNamed = eat(reader, '?<');
  if (isNamed || !eat(reader, '?')) {
    const group = ++reader.groupCount;
    if (isNamed) declareName(reader, group);
    return createNode(GROUP, group, false, [parseGroupBody(reader)]);
  }
  const outer = reader.modifiers;
  const added = parseModifiers(reader, 0);
  const hasDash = eat(reader, '-');
  const removed = hasDash ? parseModifiers(reader, added) : 0;
  if (!eat(reader, ':') || (hasDash && (added | removed) === 0)) fail(reader, 'Invalid group');
  reader.modifiers = (outer | added) & ~removed;
  const body = parseGroupBody(reader);
  reader.modifiers = outer;
  return body;
}

/**
 * Parses what follows a backslash if it is a backreference.
 * @param {Reader} reader
 */
function parseBackreference(reader) {
  'use shared';
  const start = reader.index;
  const isNamed = (reader.fullUnicode || reader.hasNames) && eat(reader, 'k');
  const group = isNamed || peek(reader) === 0x30 ? -1 : readDigits(reader, 10);
  if (!isNamed && (group < 0 || group > reader.totalGroups)) {
    reader.index = start;
    return undefined;
  }
  const node = createNode(BACKREFERENCE, group, (reader.modifiers & IGNORE_CASE) !== 0);
  if (isNamed) node.name = eat(reader, '<') ? parseGroupName(reader) : fail(reader, 'Invalid named reference');
  $append(reader.references, node);
  return node;
}

/**
 * Parses a quantifier, if one comes next, into a repeat with no child yet.
 * @param {Reader} reader
 */
function parseQuantifier(reader) {
  'use shared';
  const start = reader.index;
  const unit = peek(reader);
  if (!isOneOf(QUANTIFIERS, unit)) return undefined;
  reader.index++;
  let min = unit === 0x2b /* + */ ? 1 : 0;
  let max = unit === 0x3f /* ? */ ? 1 : Infinity;
  if (unit === 0x7b /* { */) {
    min = readDigits(reader, 10);
    max = eat(reader, ',') ? readDigits(reader, 10) : min;
    if (min < 0 || !eat(reader, '}')) {
      if (reader.fullUnicode) fail(reader, 'Incomplete quantifier');
      reader.index = start;
      return undefined;
    }
    if (max < 0) max = Infinity;
    if (min > max) fail(reader, 'numbers out of order in {} quantifier');
  }
  const node = createNode(REPEAT, 0, !eat(reader, '?'));
  node.min = $min(min, UNBOUNDED) | 0;
  node.max = $min(max, UNBOUNDED) | 0;
  return node;
}

/** @param {Reader} reader */
function parseAtom(reader) {
  'use shared';
  const unit = peek(reader);
  let point;
  if (unit === 0x5c) {
    const escape = parseClassEscape(reader);
    if (escape !== undefined) return classNode(reader, escape);
    reader.index++;
    const reference = parseBackreference(reader);
    if (reference !== undefined) return reference;
    point = readCharacterEscape(reader, false);
  } else {
    if (parseQuantifier(reader) !== undefined) fail(reader, 'Nothing to repeat');
    point = readCharacter(reader);
    if (unit === 0x28 /* ( */) return parseGroup(reader);
    if (unit === 0x5b /* [ */) return classNode(reader, parseClass(reader));
    if (unit === 0x2e /* . */) return characterNode(complement(reader.modifiers & DOT_ALL ? [] : LINE_TERMINATORS));
    if (reader.fullUnicode && isOneOf(']}', unit)) fail(reader, 'Lone quantifier brackets');
  }
  return characterNode(withCases(reader, [point, point + 1]));
}

/**
 * Parses an assertion if one comes next.
 * @param {Reader} reader
 */
function parseAssertion(reader) {
  'use shared';
  const unit = peek(reader);
  if (unit === 0x28 /* ( */) {
    const direction = peek(reader, 2) === 0x3c /* < */ ? -1 : 1;
    const signOffset = direction < 0 ? 3 : 2;
    const sign = peek(reader, signOffset);
    if (peek(reader, 1) !== 0x3f || !isOneOf('=!', sign)) return undefined;
    reader.index += signOffset + 1;
    return createNode(LOOK, direction, sign === 0x3d, [parseGroupBody(reader)]);
  }
  if (unit === 0x5e /* ^ */ || unit === 0x24 /* $ */) {
    reader.index++;
    if (reader.modifiers & MULTILINE) return createNode(ASSERTION, unit === 0x5e ? LINE_START : LINE_END);
    return createNode(ASSERTION, unit === 0x5e ? INPUT_START : INPUT_END);
  }
  if (unit !== 0x5c || !isOneOf('bB', peek(reader, 1))) return undefined;
  const node = createNode(ASSERTION, BOUNDARY, peek(reader, 1) === 0x62);
  node.set = wordCharacters(reader);
  reader.index += 2;
  return node;
}

/**
 * Patterns that use Unicode properties tend to repeat the same class, so a large one is made once.
 * @param {Reader} reader
 */
function parseAtomOnce(reader) {
  'use shared';
  const { largeClasses, modifiers, index: start } = reader;
  const unit = peek(reader);
  if (unit !== 0x5b /* [ */ && unit !== 0x5c) return parseAtom(reader);
  for (let index = 0; index < $arrayLength(largeClasses); index++) {
    const known = $item(largeClasses, index);
    if (known.modifiers === modifiers && eat(reader, known.text)) return characterNode(known.set);
  }
  const atom = parseAtom(reader);
  if ($arrayLength(atom.set) >= LARGE_SET) {
    $append(largeClasses, { text: $slice(reader.source, start, reader.index), modifiers, set: atom.set });
  }
  return atom;
}

/** @param {Reader} reader */
function parseTerm(reader) {
  'use shared';
  const unit = peek(reader);
  if (unit < 0x80 && !isOneOf(SYNTAX_CHARACTERS, unit) && !isOneOf(QUANTIFIERS, peek(reader, 1))) {
    reader.index++;
    return characterNode(withCases(reader, [unit, unit + 1]));
  }
  const groupsBefore = reader.groupCount;
  const assertion = parseAssertion(reader);
  // Annex B lets a lookahead be repeated.
  if (assertion !== undefined && (reader.fullUnicode || assertion.type !== LOOK || assertion.index < 0))
    return assertion;
  const atom = assertion ?? parseAtomOnce(reader);
  const repeat = parseQuantifier(reader);
  if (repeat === undefined) return atom;
  repeat.children = [atom];
  repeat.index = groupsBefore + 1;
  repeat.groupCount = reader.groupCount - groupsBefore;
  return repeat;
}

/**
 * @param {Reader} reader
 * @returns {Node}
 */
function parseDisjunction(reader) {
  'use shared';
  const { visibleNames } = reader;
  const outerNames = $arrayLength(visibleNames);
  const firstName = $arrayLength(reader.names);
  /** @type {Node[]} */
  const choices = [];
  do {
    $shorten(visibleNames, outerNames);
    /** @type {Node[]} */
    const terms = [];
    for (let unit; (unit = peek(reader)) >= 0 && unit !== 0x7c && unit !== 0x29;) $append(terms, parseTerm(reader));
    const choice = listNode(SEQUENCE, terms);
    const last = $arrayLength(choices) === 0 ? undefined : $item(choices, $arrayLength(choices) - 1);
    // `a|b` is `[ab]`, which repeats in a tight loop.
    if (last !== undefined && last.type === CHARACTER && choice.type === CHARACTER) {
      last.set = combine(last.set, choice.set, UNION);
    } else $append(choices, choice);
  } while (eat(reader, '|'));
  $shorten(visibleNames, outerNames);
  for (let index = firstName; index < $arrayLength(reader.names); index++) {
    $append(visibleNames, $item(reader.names, index).name);
  }
  return listNode(CHOICE, choices);
}

/**
 * @param {string} source
 * @param {string} flags
 * @returns {Reader}
 */
export function createReader(source, flags) {
  'use shared';
  let modifiers = 0;
  for (let bit = 0; bit < $stringLength(MODIFIER_LETTERS); bit++) {
    if (isOneOf(flags, $charCode(MODIFIER_LETTERS, bit))) modifiers |= 1 << bit;
  }
  const unicodeSets = isOneOf(flags, 0x76 /* v */);
  return {
    source,
    flags,
    index: 0,
    depth: 0,
    fullUnicode: unicodeSets || isOneOf(flags, 0x75 /* u */),
    unicodeSets,
    modifiers,
    groupCount: 0,
    totalGroups: 0,
    hasNames: false,
    names: [],
    visibleNames: [],
    references: [],
    largeClasses: [],
    nameStarts: undefined,
    nameParts: undefined,
  };
}

/** @param {Reader} reader */
export function parsePattern(reader) {
  'use shared';
  countGroups(reader);
  const root = parseDisjunction(reader);
  if (peek(reader) >= 0) fail(reader, "Unmatched ')'");
  for (let index = 0; index < $arrayLength(reader.references); index++) {
    const { name } = $item(reader.references, index);
    let isDeclared = name === '';
    for (let at = 0; at < $arrayLength(reader.names); at++) isDeclared ||= $item(reader.names, at).name === name;
    if (!isDeclared) fail(reader, 'Invalid named capture referenced');
  }
  return root;
}
