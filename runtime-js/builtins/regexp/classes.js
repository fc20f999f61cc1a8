// Parses character classes and the escapes that stand for them. Each result is closed over case if the flags ask.

import { OBJECT } from '../kinds.js';
import { codePointAt, codePointString, unitCount } from '../strings/characters.js';
import { foldPoint } from '../unicode/cases.js';
import { propertyOfStrings, propertySet } from './properties.js';
import {
  IGNORE_CASE,
  descend,
  eat,
  fail,
  isOneOf,
  peek,
  readCharacter,
  readCharacterEscape,
  withCases,
} from './reader.js';
import {
  DIFFERENCE,
  DIGITS,
  FOLDED_WORD_CHARACTERS,
  INTERSECTION,
  SPACES,
  UNION,
  WORD_CHARACTERS,
  appendRange,
  combine,
  complement,
  contains,
  setOfRanges,
} from './sets.js';
import { CHOICE, SEQUENCE, characterNode, listNode } from './tree.js';

/** @typedef {import('./reader.js').Reader} Reader */

/**
 * `strings` holds the members that are not one character. It is undefined if by its syntax the class can have none.
 * @typedef {{ set: import('./sets.js').CharacterSet, strings: string[] | undefined }} Class
 */

/**
 * @param {import('./sets.js').CharacterSet} set
 * @param {string[]} [strings]
 * @returns {Class}
 */
function createClass(set, strings) {
  'use shared';
  return { set, strings };
}

/** @param {Reader} reader */
export function wordCharacters(reader) {
  'use shared';
  return reader.fullUnicode && reader.modifiers & IGNORE_CASE ? FOLDED_WORD_CHARACTERS : WORD_CHARACTERS;
}

/** @param {Reader} reader */
function readPropertyWord(reader) {
  'use shared';
  const start = reader.index;
  while (contains(WORD_CHARACTERS, peek(reader))) reader.index++;
  return $slice(reader.source, start, reader.index);
}

/**
 * @param {Reader} reader
 * @param {boolean} negated
 */
function parseProperty(reader, negated) {
  'use shared';
  if (!eat(reader, '{')) fail(reader, 'Invalid property name');
  const word = readPropertyWord(reader);
  const name = eat(reader, '=') ? word : undefined;
  const value = name === undefined ? word : readPropertyWord(reader);
  if (!eat(reader, '}')) fail(reader, 'Invalid property name');
  const set = propertySet(name, value);
  if (set === undefined) {
    const members = reader.unicodeSets && !negated && name === undefined ? propertyOfStrings(value) : undefined;
    if (members === undefined) return fail(reader, 'Invalid property name');
    return createClass(withCases(reader, members.set), members.strings);
  }
  if (!negated) return createClass(withCases(reader, set));
  // The two flags differ in whether case or negation comes first.
  return createClass(reader.unicodeSets ? complement(withCases(reader, set)) : withCases(reader, complement(set)));
}

/**
 * Parses `\d`, `\p{…}` or one of their kind, if that comes next.
 * @param {Reader} reader
 */
export function parseClassEscape(reader) {
  'use shared';
  const letter = peek(reader, 1);
  if (peek(reader) !== 0x5c || !isOneOf(reader.fullUnicode ? 'dDsSwWpP' : 'dDsSwW', letter)) return undefined;
  reader.index += 2;
  const lower = letter | 0x20;
  if (lower === 0x70 /* p */) return parseProperty(reader, letter !== lower);
  const set = lower === 0x64 /* d */ ? DIGITS : lower === 0x73 /* s */ ? SPACES : wordCharacters(reader);
  return createClass(letter === lower ? set : complement(set));
}

/** @param {Reader} reader */
function readClassCharacter(reader) {
  'use shared';
  const unit = peek(reader);
  if (unit < 0) fail(reader, 'Unterminated character class');
  if (reader.unicodeSets) {
    if (isOneOf('()[]{}/-|', unit)) fail(reader, 'Invalid character in character class');
    if (unit === peek(reader, 1) && isOneOf('&!#$%*+,.:;<=>?@^`~', unit)) {
      fail(reader, 'Invalid set operation in character class');
    }
  }
  return eat(reader, '\\') ? readCharacterEscape(reader, true) : readCharacter(reader);
}

/**
 * The contents of a class without the v flag.
 * @param {Reader} reader
 */
function parseRanges(reader) {
  'use shared';
  /** @type {number[]} */
  const ranges = [];
  /** @type {number[]} */
  let escapes = [];
  /** Returns a character, or takes in a class escape and returns -1. */
  const readAtom = () => {
    const escape = parseClassEscape(reader);
    if (escape === undefined) return readClassCharacter(reader);
    escapes = combine(escapes, escape.set, UNION);
    return -1;
  };
  while (peek(reader) !== 0x5d /* ] */) {
    const first = readAtom();
    const last = peek(reader, 1) !== 0x5d && eat(reader, '-') ? readAtom() : undefined;
    if (last !== undefined && first >= 0 && last >= 0) {
      if (first > last) fail(reader, 'Range out of order in character class');
      appendRange(ranges, first, last);
      continue;
    }
    if (first >= 0) appendRange(ranges, first, first);
    if (last === undefined) continue;
    if (reader.fullUnicode) fail(reader, 'Invalid character class');
    appendRange(ranges, 0x2d, 0x2d);
    if (last >= 0) appendRange(ranges, last, last);
  }
  return createClass(combine(withCases(reader, setOfRanges(ranges)), escapes, UNION));
}

/**
 * What follows `\q{`.
 * @param {Reader} reader
 */
function parseStrings(reader) {
  'use shared';
  /** @type {number[]} */
  const ranges = [];
  /** @type {string[]} */
  const strings = [];
  do {
    let string = '';
    let point = 0;
    let count = 0;
    for (; !isOneOf('|}', peek(reader)); count++) {
      point = readClassCharacter(reader);
      string += codePointString(reader.modifiers & IGNORE_CASE ? foldPoint(point) : point);
    }
    if (count === 1) appendRange(ranges, point, point);
    else $append(strings, string);
  } while (readCharacter(reader) === 0x7c /* | */);
  return createClass(withCases(reader, setOfRanges(ranges)), $arrayLength(strings) > 0 ? strings : undefined);
}

/**
 * @param {string[] | undefined} strings
 * @param {string} wanted
 */
function hasString(strings, wanted) {
  'use shared';
  if (strings === undefined) return false;
  for (let index = 0; index < $arrayLength(strings); index++) if ($item(strings, index) === wanted) return true;
  return false;
}

/**
 * @param {Class} a
 * @param {Class} b
 * @param {number} operation
 */
function combineClasses(a, b, operation) {
  'use shared';
  const set = combine(a.set, b.set, operation);
  const left = a.strings;
  const right = b.strings;
  if (left === undefined) return createClass(set, operation === UNION ? right : undefined);
  if (right === undefined) return createClass(set, operation === INTERSECTION ? undefined : left);
  const strings = operation === UNION ? right : [];
  for (let index = 0; index < $arrayLength(left); index++) {
    const string = $item(left, index);
    if (hasString(right, string) === (operation === INTERSECTION)) $append(strings, string);
  }
  return createClass(set, strings);
}

/**
 * An operand of a class with the v flag, or a range if those are allowed.
 * @param {Reader} reader
 * @param {boolean} inUnion
 * @returns {Class}
 */
function parseOperand(reader, inUnion) {
  'use shared';
  if (eat(reader, '[')) return parseClass(reader);
  if (eat(reader, '\\q{')) return parseStrings(reader);
  const escape = parseClassEscape(reader);
  if (escape !== undefined) return escape;
  const first = readClassCharacter(reader);
  let last = first;
  if (inUnion && peek(reader, 1) !== 0x2d && eat(reader, '-')) {
    last = readClassCharacter(reader);
    if (first > last) fail(reader, 'Range out of order in character class');
    if (eat(reader, '--') || eat(reader, '&&')) fail(reader, 'Invalid set operation in character class');
  }
  return createClass(withCases(reader, [first, last + 1]));
}

/**
 * The contents of a class with the v flag.
 * @param {Reader} reader
 */
function parseSetExpression(reader) {
  'use shared';
  if (peek(reader) === 0x5d /* ] */) return createClass([]);
  let result = parseOperand(reader, true);
  const sign = peek(reader) === peek(reader, 1) ? peek(reader) : -1;
  const operation = sign === 0x26 /* & */ ? INTERSECTION : sign === 0x2d /* - */ ? DIFFERENCE : UNION;
  while (peek(reader) !== 0x5d) {
    if (
      operation === DIFFERENCE
        ? !eat(reader, '--')
        : operation === INTERSECTION && (!eat(reader, '&&') || eat(reader, '&'))
    ) {
      fail(reader, 'Invalid set operation in character class');
    }
    result = combineClasses(result, parseOperand(reader, operation === UNION), operation);
  }
  return result;
}

/**
 * What follows `[`.
 * @param {Reader} reader
 */
export function parseClass(reader) {
  'use shared';
  descend(reader);
  const negated = eat(reader, '^');
  const contents = reader.unicodeSets ? parseSetExpression(reader) : parseRanges(reader);
  reader.index++;
  reader.depth--;
  if (!negated) return contents;
  if (contents.strings !== undefined) fail(reader, 'Negated character class may contain strings');
  return createClass(complement(contents.set));
}

/**
 * The strings that go on past an index, grouped by their code point there.
 * @param {string[]} strings
 * @param {number} index
 */
function groupByPoint(strings, index) {
  'use shared';
  const byPoint = $create(OBJECT, null);
  /** @type {string[][]} */
  const groups = [];
  for (let at = 0; at < $arrayLength(strings); at++) {
    const string = $item(strings, at);
    if (index === $stringLength(string)) continue;
    const point = codePointAt(string, index);
    const known = $ownValue(byPoint, point);
    if (known !== undefined) $append($item(groups, known), string);
    else {
      $put(byPoint, point, $arrayLength(groups));
      $append(groups, [string]);
    }
  }
  return groups;
}

/**
 * A trie of the strings from an index on, which tries longer ones first.
 * @param {Reader} reader
 * @param {string[]} strings They agree before the index.
 * @param {number} index
 * @param {import('./sets.js').CharacterSet} [set] Single characters, to be tried before the empty string.
 * @returns {import('./tree.js').Node}
 */
function trieNode(reader, strings, index, set) {
  'use shared';
  descend(reader);
  const groups = groupByPoint(strings, index);
  /** @type {import('./tree.js').Node[]} */
  const choices = [];
  let continuing = 0;
  for (let at = 0; at < $arrayLength(groups); at++) {
    const group = $item(groups, at);
    const point = codePointAt($item(group, 0), index);
    const first = characterNode(withCases(reader, [point, point + 1]));
    $append(choices, listNode(SEQUENCE, [first, trieNode(reader, group, index + unitCount(point))]));
    continuing += $arrayLength(group);
  }
  if (set !== undefined) $append(choices, characterNode(set));
  if (continuing < $arrayLength(strings)) $append(choices, listNode(SEQUENCE, []));
  reader.depth--;
  return listNode(CHOICE, choices);
}

/**
 * @param {Reader} reader
 * @param {Class} contents
 */
export function classNode(reader, { set, strings }) {
  'use shared';
  return strings === undefined ? characterNode(set) : trieNode(reader, strings, 0, set);
}
