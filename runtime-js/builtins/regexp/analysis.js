// What a pattern's tree tells about its matches. Every answer errs on the side of trying a path.

import { unitSetWords } from '../strings/unit-sets.js';
import {
  BITMAP_WORDS,
  BOUNDARY,
  GUARD_END,
  GUARD_WIDE,
  GUARD_WORDS,
  INPUT_END,
  INPUT_START,
  LINE_END,
  UNBOUNDED,
} from './program.js';
import { LINE_TERMINATORS, complement, overlaps } from './sets.js';
import { ASSERTION, BACKREFERENCE, CHARACTER, CHOICE, GROUP, LOOK, REPEAT, SEQUENCE } from './tree.js';

/** @typedef {import('./tree.js').Node} Node */
/** @typedef {number[]} Guard */

export const ANYTHING = [-1, -1, -1, -1, -1, -1, -1, -1, 3];
const NOTHING = [0, 0, 0, 0, 0, 0, 0, 0, 0];
const END = [0, 0, 0, 0, 0, 0, 0, 0, 1 << (GUARD_END & 31)];

/** @param {import('./sets.js').CharacterSet} set */
export function guardOfSet(set) {
  'use shared';
  const guard = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (let index = 0; index < $arrayLength(set); index += 2) {
    const end = $min($item(set, index + 1), GUARD_WIDE + 1);
    let bit = $min($item(set, index), GUARD_WIDE);
    const isLast = bit === GUARD_WIDE;
    while (bit < end) {
      const count = $min(end - bit, 32 - (bit & 31));
      $setItem(guard, bit >> 5, $item(guard, bit >> 5) | ((-1 >>> (32 - count)) << bit));
      bit += count;
    }
    if (isLast) break;
  }
  return guard;
}

/**
 * @param {Guard} a
 * @param {Guard} b
 */
export function either(a, b) {
  'use shared';
  if (a === NOTHING || b === ANYTHING) return b;
  if (b === NOTHING || a === ANYTHING) return a;
  /** @type {Guard} */
  const guard = [];
  for (let index = 0; index < GUARD_WORDS; index++) $append(guard, $item(a, index) | $item(b, index));
  return guard;
}

/**
 * @param {Guard} a
 * @param {Guard} b
 */
export function areDisjoint(a, b) {
  'use shared';
  for (let index = 0; index < GUARD_WORDS; index++) if ($item(a, index) & $item(b, index)) return false;
  return true;
}

/**
 * The only unit that a guard lets through, or -1.
 * @param {Guard} guard
 */
export function soleUnit(guard) {
  'use shared';
  let unit = -1;
  for (let index = 0; index < GUARD_WORDS; index++) {
    const bits = $item(guard, index);
    if (bits === 0) continue;
    if (unit >= 0 || (bits & (bits - 1)) !== 0) return -1;
    unit = index * 32 + 31 - $clz32(bits);
  }
  return unit < GUARD_WIDE ? unit : -1;
}

/**
 * How many of the units below 256 a guard lets through.
 * @param {Guard} guard
 */
export function narrowCount(guard) {
  'use shared';
  let count = 0;
  for (let index = 0; index < BITMAP_WORDS; index++) {
    const word = $item(guard, index);
    if (word === -1) count += 32;
    else for (let bits = word | 0; bits !== 0; bits &= bits - 1) count++;
  }
  return count;
}

/**
 * Stops at all that a guard lets through.
 * @param {Guard} guard
 */
export function stopsOf(guard) {
  'use shared';
  const hasWide = ($item(guard, GUARD_WIDE >> 5) & 1) !== 0;
  return unitSetWords((unit) => (($item(guard, unit >> 5) >> unit) & 1) !== 0 || (unit === 255 && hasWide));
}

/**
 * Fills in `first` and `transparent`, and returns the former.
 * @param {Node} node
 * @returns {Guard}
 */
export function firstOf(node) {
  'use shared';
  if (node.first !== undefined) return node.first;
  const { type, children } = node;
  let first = NOTHING;
  let transparent = true;
  if (type === CHARACTER) {
    first = guardOfSet(node.set);
    transparent = false;
  } else if (type === BACKREFERENCE) first = ANYTHING;
  else if (type === ASSERTION) {
    transparent = node.index !== INPUT_END && node.index !== LINE_END;
    if (!transparent) first = node.index === INPUT_END ? END : either(END, guardOfSet(LINE_TERMINATORS));
  } else if (type === LOOK) {
    const body = $item(children, 0);
    const needed = firstOf(body);
    transparent = !node.flag || node.index < 0 || body.transparent;
    if (!transparent) first = needed;
  } else {
    transparent = type !== CHOICE;
    for (let index = 0; index < $arrayLength(children) && (transparent || type === CHOICE); index++) {
      const child = $item(children, index);
      first = either(first, firstOf(child));
      transparent = child.transparent || (type === CHOICE && transparent);
    }
    if (type === REPEAT && node.min === 0) transparent = true;
  }
  node.first = first;
  node.transparent = transparent;
  return first;
}

/**
 * What may come next if the node and then something that passes `follow` are to match.
 * @param {Node} node
 * @param {Guard} follow
 */
export function guardOf(node, follow) {
  'use shared';
  const first = firstOf(node);
  return node.transparent ? either(first, follow) : first;
}

/**
 * @param {Node} node
 * @returns {boolean}
 */
export function canBeEmpty(node) {
  'use shared';
  const { type, children } = node;
  if (type === CHARACTER) return false;
  if (type === LOOK || (type === REPEAT && node.min === 0)) return true;
  for (let index = 0; index < $arrayLength(children); index++) {
    if (canBeEmpty($item(children, index)) === (type === CHOICE)) return type === CHOICE;
  }
  return type !== CHOICE;
}

/**
 * What is matched first, looking into sequences and groups.
 * @param {Node} node
 */
function leadingNode(node) {
  'use shared';
  while ((node.type === SEQUENCE || node.type === GROUP) && $arrayLength(node.children) > 0)
    node = $item(node.children, 0);
  return node;
}

/**
 * @param {Node} root
 * @returns {boolean}
 */
export function isAnchored(root) {
  'use shared';
  const node = leadingNode(root);
  if (node.type !== CHOICE) return node.type === ASSERTION && node.index === INPUT_START;
  for (let index = 0; index < $arrayLength(node.children); index++) {
    if (!isAnchored($item(node.children, index))) return false;
  }
  return true;
}

/**
 * Whether matching a set unit by unit gives the same as by character.
 * @param {import('./sets.js').CharacterSet} set
 * @param {boolean} fullUnicode
 */
export function matchesByUnit(set, fullUnicode) {
  'use shared';
  return !fullUnicode || !(overlaps(set, 0xd800, 0xdfff) || overlaps(set, 0x10000, 0x10ffff));
}

/**
 * The set of units that the pattern begins by repeating without bound, if it does.
 * @param {Node} root
 * @param {boolean} fullUnicode
 */
export function leadingRun(root, fullUnicode) {
  'use shared';
  const node = leadingNode(root);
  if (node.type !== REPEAT || node.max !== UNBOUNDED) return undefined;
  const body = $item(node.children, 0);
  return body.type === CHARACTER && matchesByUnit(body.set, fullUnicode) ? body.set : undefined;
}

/**
 * The set of word characters, if every match begins at the start of a word.
 * @param {Node} root
 */
export function leadingWord(root) {
  'use shared';
  const node = leadingNode(root);
  if (node.type !== ASSERTION || node.index !== BOUNDARY || !node.flag) return undefined;
  const others = either(END, guardOfSet(complement(node.set)));
  return areDisjoint(guardOf(root, ANYTHING), others) ? node.set : undefined;
}
