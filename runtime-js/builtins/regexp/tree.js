// The syntax tree of a pattern. Flags are already applied to it: only a backreference still knows about case.

/** `set`: one character. */
export const CHARACTER = 0;
/** `children`, in turn. */
export const SEQUENCE = 1;
/** `children`, as alternatives. */
export const CHOICE = 2;
/** One child, captured as group `index`. */
export const GROUP = 3;
/** One child, from `min` to `max` times; greedy if `flag`. It holds `groupCount` groups from `index` on. */
export const REPEAT = 4;
/** One child, matched in the direction `index`; it must match if `flag`, and must not otherwise. */
export const LOOK = 5;
/** The instruction `index`. A word boundary has its characters in `set`, and is wanted if `flag`. */
export const ASSERTION = 6;
/** To the groups called `name`, or else to group `index`; ignoring case if `flag`. */
export const BACKREFERENCE = 7;

/**
 * @typedef {object} Node
 * @property {number} type
 * @property {Node[]} children
 * @property {import('./sets.js').CharacterSet} set
 * @property {number} index
 * @property {boolean} flag
 * @property {string} name
 * @property {number} min
 * @property {number} max
 * @property {number} groupCount
 * @property {number[] | undefined} first The guard of what the node itself can start with, once it is known.
 * @property {boolean} transparent Whether what follows the node can also come first. Known with `first`.
 */

/** @type {any[]} */
const NO_CHILDREN = [];
/** @type {number[]} */
const NO_CHARACTERS = [];

/**
 * @param {number} type
 * @param {Node[]} children
 * @returns {Node}
 */
export function createNode(type, index = 0, flag = false, children = NO_CHILDREN) {
  'use shared';
  const set = NO_CHARACTERS;
  return {
    type,
    children,
    set,
    index,
    flag,
    name: '',
    min: 0,
    max: 0,
    groupCount: 0,
    first: undefined,
    transparent: true,
  };
}

/** @param {import('./sets.js').CharacterSet} set */
export function characterNode(set) {
  'use shared';
  const node = createNode(CHARACTER);
  node.set = set;
  return node;
}

/**
 * A sequence or a choice, or its only child.
 * @param {number} type
 * @param {Node[]} children
 */
export function listNode(type, children) {
  'use shared';
  return $arrayLength(children) === 1 ? $item(children, 0) : createNode(type, 0, false, children);
}
