// The sets that `\p{…}` names.

import { codePointString } from '../strings/characters.js';
import { indexOf } from '../strings/operations.js';
import { readNumber, readSet } from '../unicode/decode.js';
import { BASIC_EMOJI, EMOJI_ALPHABET, EMOJI_SEQUENCES, PROPERTIES } from '../unicode/tables/properties.js';
import { SYMMETRIC_DIFFERENCE, combine } from './sets.js';

/**
 * Where the data of an entry starts, or -1.
 * @param {string} table
 * @param {string} name Of word characters only.
 */
function findEntry(table, name) {
  'use shared';
  const at = indexOf(table, `#${name}#`, 0);
  return at < 0 ? -1 : $indexOfUnit(table, 0x21, at) + 1;
}

/**
 * @param {number} offset
 * @returns {import('./sets.js').CharacterSet}
 */
function readProperty(offset) {
  'use shared';
  const cursor = { table: PROPERTIES, offset };
  const base = readNumber(cursor);
  const set = readSet(cursor);
  return base === 0 ? set : combine(readProperty(base), set, SYMMETRIC_DIFFERENCE);
}

/**
 * The code points with a property, or undefined if there is no such property.
 * @param {string | undefined} name
 * @param {string} value
 */
export function propertySet(name, value) {
  'use shared';
  let offset = -1;
  if (name === undefined || name === 'gc' || name === 'General_Category') offset = findEntry(PROPERTIES, `g${value}`);
  else if (name === 'sc' || name === 'Script') offset = findEntry(PROPERTIES, `s${value}`);
  else if (name === 'scx' || name === 'Script_Extensions') offset = findEntry(PROPERTIES, `x${value}`);
  if (offset < 0 && name === undefined) offset = findEntry(PROPERTIES, `b${value}`);
  return offset < 0 ? undefined : readProperty(offset);
}

/**
 * The members of a property of strings, or undefined if there is no such property.
 * @param {string} name
 */
export function propertyOfStrings(name) {
  'use shared';
  const isAll = name === 'RGI_Emoji';
  const cursor = { table: EMOJI_SEQUENCES, offset: findEntry(EMOJI_SEQUENCES, isAll ? 'Basic_Emoji' : name) };
  if (cursor.offset < 0) return undefined;

  /** @type {string[]} */
  const alphabet = [];
  const letters = { table: EMOJI_ALPHABET, offset: 0 };
  for (let count = readNumber(letters); count > 0; count--) $append(alphabet, codePointString(readNumber(letters)));

  /** @type {string[]} */
  const strings = [];
  /** The last sequence, cut after each of its code points. */
  const prefixes = [''];
  do {
    for (let count = readNumber(cursor); count > 0; count--) {
      $shorten(prefixes, readNumber(cursor) + 1);
      let sequence = $item(prefixes, $arrayLength(prefixes) - 1);
      for (let rest = readNumber(cursor); rest > 0; rest--) {
        sequence += $item(alphabet, readNumber(cursor));
        $append(prefixes, sequence);
      }
      $append(strings, sequence);
    }
    cursor.offset = $indexOfUnit(EMOJI_SEQUENCES, 0x21, cursor.offset) + 1;
  } while (isAll && cursor.offset > 0);
  return { set: isAll || name === 'Basic_Emoji' ? readSet({ table: BASIC_EMOJI, offset: 0 }) : [], strings };
}
