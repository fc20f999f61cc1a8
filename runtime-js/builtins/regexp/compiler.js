// From a pattern to the program that program.js describes.
//
// Each node is compiled knowing the guard of what follows it. Guards let a choice skip the paths that cannot succeed
// without pushing anything, and make a repeat possessive when what follows cannot start with its characters.

import { throwSyntaxError } from '../objects/errors.js';
import { createWords } from '../strings/units.js';
import { foldPoint } from '../unicode/cases.js';
import {
  ANYTHING,
  areDisjoint,
  canBeEmpty,
  either,
  firstOf,
  guardOf,
  guardOfSet,
  isAnchored,
  leadingRun,
  leadingWord,
  matchesByUnit,
  narrowCount,
  soleUnit,
  stopsOf,
} from './analysis.js';
import { canonicalUnit } from './ignore-case.js';
import { reserveRegisters } from './matcher.js';
import { createReader, parsePattern } from './parser.js';
import {
  ACCEPT,
  ADVANCE,
  ANCHORED,
  BITMAP_WORDS,
  BOUNDARY,
  BRANCH,
  BRANCH_UNIT,
  CAPTURE_REGISTERS,
  COUNT,
  CUT,
  ENTRY_WORDS,
  FAIL,
  FIRST_GUARD,
  FIRST_STOPS,
  FIRST_UNIT,
  FORK,
  FULL_UNICODE,
  GIVE_BACK,
  HEADER_WORDS,
  HEADROOM,
  JUMP,
  LEADING_RUN,
  LIMIT,
  LOOP,
  MARK,
  REFERENCE,
  RESET,
  RESUMPTIONS,
  RESUMPTION_COUNT,
  RUN,
  RUN_POINTS,
  RUN_UNTIL,
  SAVE,
  SET,
  STEP,
  TAKE_MORE,
  UNBOUNDED,
  UNIT,
} from './program.js';
import { isOneOf } from './reader.js';
import { LARGE_SET, complement, rank, soleMember } from './sets.js';
import { ASSERTION, CHARACTER, CHOICE, GROUP, LOOK, REPEAT, SEQUENCE } from './tree.js';

/** @typedef {import('./analysis.js').Guard} Guard */
/** @typedef {import('./tree.js').Node} Node */

/**
 * @typedef {object} Output
 * @property {import('./reader.js').Reader} reader
 * @property {number[]} data All that goes before the instructions.
 * @property {number[]} instructions
 * @property {number[]} resumptions Where each is among the instructions.
 * @property {number} registers How many are taken.
 * @property {number[]} recent By hash, where a set or guard was last put in `data`.
 * @property {{ set: number[], at: number }[]} largeSets Those that are in `data` already.
 * @property {number} pushes How many stack entries the instructions push if each runs once.
 * @property {number} direction -1 in a lookbehind, and otherwise 1.
 * @property {boolean} foldsCase
 */

const RECENT_COUNT = 32;
const HASHED_WORDS = 12;
/** A run of a set with fewer narrow members than this is seldom long enough to scan with vectors. */
const BROAD_SET = 26;
/** More alternatives than this are tried in halves, so that guards can rule out many at once. */
const SHORT_CHOICE = 4;
/** The instructions that push one entry. */
const PUSHING = (1 << FORK) | (1 << SAVE) | (1 << GIVE_BACK) | (1 << TAKE_MORE) | (1 << ADVANCE);

/**
 * Appends an instruction, and returns where it is.
 * @param {Output} out
 * @param {number[]} words
 */
function emit(out, words) {
  'use shared';
  const { instructions } = out;
  const at = $arrayLength(instructions);
  for (let index = 0, count = $arrayLength(words); index < count; index++) $append(instructions, $item(words, index));
  const opcode = $item(words, 0);
  out.pushes += opcode === RESET ? $item(words, 2) : (PUSHING >> opcode) & 1;
  return at;
}

/**
 * Points an operand of an earlier instruction at the next one to be emitted.
 * @param {Output} out
 * @param {number} instruction
 * @param {number} operand
 */
function link(out, instruction, operand) {
  'use shared';
  $setItem(out.instructions, instruction + operand, $arrayLength(out.instructions) - instruction);
}

/**
 * Points a fork, or else a jump, at the next instruction to be emitted.
 * @param {Output} out
 * @param {number} instruction
 */
function linkFork(out, instruction) {
  'use shared';
  const opcode = $item(out.instructions, instruction);
  link(out, instruction, opcode === JUMP ? 1 : 2);
  if (opcode === FORK) $setItem(out.instructions, instruction + 4, addResumption(out));
}

/**
 * Lets backtracking return to the next instruction to be emitted.
 * @param {Output} out
 */
function addResumption({ resumptions, instructions }) {
  'use shared';
  const last = $arrayLength(resumptions) - 1;
  if ($item(resumptions, last) === $arrayLength(instructions)) return last;
  $append(resumptions, $arrayLength(instructions));
  return last + 1;
}

/**
 * @param {Output} out
 * @param {number} count
 */
function addRegisters(out, count) {
  'use shared';
  out.registers += count;
  return out.registers - count;
}

/**
 * Stores constant words, unless the same were stored lately, and returns where they are.
 * @param {Output} out
 * @param {number[]} words
 */
function addConstant(out, words) {
  'use shared';
  const { data, recent } = out;
  const count = $arrayLength(words);
  let hash = count;
  for (let index = 0, end = $min(count, HASHED_WORDS); index < end; index++)
    hash = $imul(hash ^ (hash >>> 15) ^ $item(words, index), 0x9e3779b1);
  const bucket = (hash >>> 27) * 2;
  let at = $item(recent, bucket);
  let same = $item(recent, bucket + 1) === count;
  for (let index = 0; same && index < count; index++) same = $item(data, at + index) === $item(words, index);
  if (same) return at;
  at = $arrayLength(data);
  for (let index = 0; index < count; index++) $append(data, $item(words, index));
  $setItem(recent, bucket, at);
  $setItem(recent, bucket + 1, count);
  return at;
}

/**
 * @param {Output} out
 * @param {import('./sets.js').CharacterSet} set
 */
function addSet(out, set) {
  'use shared';
  const { largeSets } = out;
  const length = $arrayLength(set);
  for (let index = 0; length >= LARGE_SET && index < $arrayLength(largeSets); index++) {
    if ($item(largeSets, index).set === set) return $item(largeSets, index).at;
  }
  const words = guardOfSet(set);
  // An even count of bounds is left out, so that membership stays the same from 256 up.
  const first = rank(set, 255) & ~1;
  $setItem(words, BITMAP_WORDS, length - first);
  for (let index = first; index < length; index++) $append(words, $item(set, index));
  const at = addConstant(out, words);
  if (length >= LARGE_SET) $append(largeSets, { set, at });
  return at;
}

/**
 * A fork that is yet to be linked. Guards look ahead, so they say nothing in a lookbehind.
 * @param {Output} out
 * @param {Guard} preferred
 * @param {Guard} other
 */
function emitFork(out, preferred, other) {
  'use shared';
  if (out.direction < 0) preferred = other = ANYTHING;
  if (!areDisjoint(preferred, other))
    return emit(out, [FORK, addConstant(out, preferred), 0, addConstant(out, other), 0]);
  const unit = soleUnit(preferred);
  return emit(out, unit >= 0 ? [BRANCH_UNIT, unit, 0] : [BRANCH, addConstant(out, preferred), 0]);
}

/**
 * @param {Output} out
 * @param {Node} node
 */
function compileCharacter(out, { set }) {
  'use shared';
  if (out.direction < 0 || !matchesByUnit(set, out.reader.fullUnicode)) {
    emit(out, [STEP, addSet(out, set), out.direction]);
    return;
  }
  const isPair = $arrayLength(set) === 4 && $item(set, 1) - $item(set, 0) === 1 && $item(set, 3) - $item(set, 2) === 1;
  // The two cases of most letters differ in one bit.
  const difference = isPair ? $item(set, 0) ^ $item(set, 2) : 0;
  if (isPair && (difference & (difference - 1)) === 0) emit(out, [UNIT, $item(set, 2), difference]);
  else emit(out, soleMember(set) >= 0 ? [UNIT, soleMember(set), 0] : [SET, addSet(out, set)]);
}

/**
 * @param {Output} out
 * @param {Node} node
 * @param {Guard} follow
 */
function compileSequence(out, { children }, follow) {
  'use shared';
  const last = $arrayLength(children) - 1;
  const follows = [follow];
  for (let index = last; index > 0; index--) {
    // A plain character makes no use of what follows it.
    const isUnused = $item(children, index - 1).type === CHARACTER;
    $append(follows, isUnused ? ANYTHING : guardOf($item(children, index), $item(follows, last - index)));
  }
  for (let index = 0; index <= last; index++) {
    compileNode(out, $item(children, out.direction > 0 ? index : last - index), $item(follows, last - index));
  }
}

/**
 * @param {Node[]} alternatives
 * @param {number} start
 * @param {number} end
 * @param {Guard} follow
 */
function guardOfAny(alternatives, start, end, follow) {
  'use shared';
  let guard = guardOf($item(alternatives, start), follow);
  while (++start < end) guard = either(guard, guardOf($item(alternatives, start), follow));
  return guard;
}

/**
 * @param {Output} out
 * @param {Node[]} alternatives
 * @param {number} start
 * @param {number} end
 * @param {Guard} follow
 * @param {number[]} exits Collects the jumps to the end of the whole choice.
 */
function compileAlternatives(out, alternatives, start, end, follow, exits) {
  'use shared';
  if (end - start === 1) {
    compileNode(out, $item(alternatives, start), follow);
    if (end < $arrayLength(alternatives)) $append(exits, emit(out, [JUMP, 0]));
    return;
  }
  const middle = end - start > SHORT_CHOICE ? (start + end) >> 1 : start + 1;
  const fork = emitFork(
    out,
    guardOfAny(alternatives, start, middle, follow),
    guardOfAny(alternatives, middle, end, follow),
  );
  compileAlternatives(out, alternatives, start, middle, follow, exits);
  linkFork(out, fork);
  compileAlternatives(out, alternatives, middle, end, follow, exits);
}

/**
 * @param {Output} out
 * @param {Node} node
 * @param {Guard} follow
 */
function compileChoice(out, { children }, follow) {
  'use shared';
  /** @type {number[]} */
  const exits = [];
  compileAlternatives(out, children, 0, $arrayLength(children), follow, exits);
  for (let index = 0; index < $arrayLength(exits); index++) link(out, $item(exits, index), 1);
}

/**
 * Where a scan over an unbounded run of the set has to look closer.
 * @param {Output} out
 * @param {Node} body
 * @param {number} max
 * @param {Guard | undefined} wanted What else to stop at.
 */
function addRunStops(out, body, max, wanted) {
  'use shared';
  if (max !== UNBOUNDED || narrowCount(firstOf(body)) < BROAD_SET) return 0;
  const others = guardOfSet(complement(body.set));
  const stops = wanted === undefined ? others : either(others, wanted);
  return narrowCount(stops) > 256 - BROAD_SET ? 0 : addConstant(out, stopsOf(stops));
}

/**
 * A forward repeat of one character, which needs one stack entry at most.
 * @param {Output} out
 * @param {Node} node
 * @param {Node} body
 * @param {Guard} follow
 */
function compileRun(out, { min, max, flag: greedy }, body, follow) {
  'use shared';
  const { set } = body;
  const byUnit = matchesByUnit(set, out.reader.fullUnicode);
  const isForced = min === max || areDisjoint(firstOf(body), follow);
  if (!greedy && !isForced) {
    if (min > 0) emit(out, [RUN, addSet(out, set), min, min, 0]);
    emit(out, [LIMIT, max === UNBOUNDED ? max : max - min]);
    emit(out, [
      TAKE_MORE,
      addSet(out, set),
      addConstant(out, follow),
      addResumption(out),
      addRunStops(out, body, max, follow),
    ]);
    return;
  }
  const stop = byUnit && max === UNBOUNDED && $arrayLength(set) <= 4 ? soleMember(complement(set)) : -1;
  if (stop >= 0 && stop <= 0xffff) emit(out, [RUN_UNTIL, stop, min]);
  else if (byUnit) emit(out, [RUN, addSet(out, set), min, max, addRunStops(out, body, max, undefined)]);
  else emit(out, [RUN_POINTS, addSet(out, set), min, max]);
  if (!isForced) emit(out, [GIVE_BACK, addConstant(out, follow), addResumption(out)]);
}

/**
 * Chooses between another round, which comes next, and leaving. Returns a jump that is yet to be linked to the exit.
 * @param {Output} out
 * @param {boolean} greedy
 * @param {Guard} round
 * @param {Guard} follow
 */
function emitRoundChoice(out, greedy, round, follow) {
  'use shared';
  if (greedy) return emitFork(out, round, follow);
  const fork = emitFork(out, follow, round);
  const exit = emit(out, [JUMP, 0]);
  linkFork(out, fork);
  return exit;
}

/**
 * https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation
 * @param {Output} out
 * @param {Node} node
 * @param {Guard} follow
 */
function compileRepeat(out, node, follow) {
  'use shared';
  const { min, max, flag: greedy } = node;
  const body = $item(node.children, 0);
  if (max === 0) return;
  if (body.type === CHARACTER && out.direction > 0 && (greedy || matchesByUnit(body.set, out.reader.fullUnicode))) {
    compileRun(out, node, body, follow);
    return;
  }
  const afterRound = max === 1 ? follow : either(firstOf(body), follow);
  const round = guardOf(body, afterRound);
  const isCounted = canBeEmpty(body) || min > 1 || (max > 1 && max < UNBOUNDED);
  const counter = isCounted ? addRegisters(out, 2) : 0;
  if (isCounted) emit(out, [RESET, counter, 1, 0]);

  const top = $arrayLength(out.instructions);
  if (isCounted) emit(out, [COUNT, counter, min, max, 0, 0]);
  let exit = isCounted || min === 0 ? emitRoundChoice(out, greedy, round, follow) : -1;
  if (isCounted) {
    link(out, top, 4);
    emit(out, [SAVE, counter + 1]);
  }
  if (max > 1 && node.groupCount > 0) emit(out, [RESET, node.index * 2, node.groupCount * 2, -1]);
  compileNode(out, body, afterRound);
  if (isCounted) emit(out, [ADVANCE, counter, min]);
  else if (exit < 0 && max > 1) exit = emitRoundChoice(out, greedy, round, follow);
  if (max > 1) emit(out, [LOOP, top - $arrayLength(out.instructions)]);
  if (isCounted) link(out, top, 5);
  if (exit >= 0) linkFork(out, exit);
}

/**
 * @param {Output} out
 * @param {Node} node
 */
function compileLook(out, node) {
  'use shared';
  const body = $item(node.children, 0);
  const outer = out.direction;
  const mark = addRegisters(out, 2);
  out.direction = node.index;
  emit(out, [MARK, mark]);
  const fork = node.flag ? -1 : emitFork(out, guardOf(body, ANYTHING), ANYTHING);
  compileNode(out, body, ANYTHING);
  emit(out, [CUT, mark]);
  if (!node.flag) {
    emit(out, [FAIL]);
    linkFork(out, fork);
  }
  out.direction = outer;
}

/**
 * @param {Output} out
 * @param {Node} node
 */
function compileBackreference(out, { index, name, flag: ignoreCase }) {
  'use shared';
  /** @param {number} group */
  const emitReference = (group) => emit(out, [REFERENCE, group * 2, out.direction, ignoreCase ? 1 : 0]);
  if (ignoreCase) out.foldsCase = true;
  if (name === '') emitReference(index);
  // Of the groups that share a name at most one took part, and the others match the empty string.
  for (let at = 0, { names } = out.reader; at < $arrayLength(names); at++) {
    if ($item(names, at).name === name) emitReference($item(names, at).group);
  }
}

/**
 * @param {Output} out
 * @param {Node} node
 * @param {Guard} follow
 */
function compileNode(out, node, follow) {
  'use shared';
  const { type, index } = node;
  if (type === CHARACTER) compileCharacter(out, node);
  else if (type === SEQUENCE) compileSequence(out, node, follow);
  else if (type === CHOICE) compileChoice(out, node, follow);
  else if (type === REPEAT) compileRepeat(out, node, follow);
  else if (type === LOOK) compileLook(out, node);
  else if (type === ASSERTION)
    emit(out, index === BOUNDARY ? [index, addSet(out, node.set), node.flag ? 1 : 0] : [index]);
  else if (type === GROUP) {
    const opening = out.direction > 0 ? 0 : 1;
    emit(out, [SAVE, index * 2 + opening]);
    compileNode(out, $item(node.children, 0), follow);
    emit(out, [SAVE, index * 2 + 1 - opening]);
  } else compileBackreference(out, node);
}

/**
 * @param {Output} out
 * @param {Node} root
 */
function assemble(out, root) {
  'use shared';
  const { reader, data, instructions, resumptions } = out;
  for (let index = 0; index < RECENT_COUNT * 2; index++) $append(out.recent, 0);
  while ($arrayLength(data) < HEADER_WORDS) $append(data, 0);
  addRegisters(out, reader.groupCount * 2 + 2);
  compileNode(out, root, ANYTHING);
  // The matcher fetches a first operand before it looks at the opcode.
  emit(out, [ACCEPT, 0]);

  const first = guardOf(root, ANYTHING);
  const run = $arrayLength(reader.references) === 0 ? leadingRun(root, reader.fullUnicode) : undefined;
  const skipped = run ?? leadingWord(root);
  $setItem(data, HEADROOM, out.pushes * ENTRY_WORDS);
  $setItem(data, FIRST_GUARD, addConstant(out, first));
  $setItem(data, FIRST_UNIT, soleUnit(first));
  const anchored = isAnchored(root);
  $setItem(
    data,
    FIRST_STOPS,
    anchored || soleUnit(first) >= 0 || first === ANYTHING ? 0 : addConstant(out, stopsOf(first)),
  );
  $setItem(data, LEADING_RUN, skipped === undefined ? 0 : addSet(out, skipped));
  $setItem(data, ANCHORED, anchored ? 1 : 0);
  $setItem(data, FULL_UNICODE, reader.fullUnicode ? 1 : 0);
  $setItem(data, CAPTURE_REGISTERS, reader.groupCount * 2 + 2);
  $setItem(data, RESUMPTIONS, $arrayLength(data));
  $setItem(data, RESUMPTION_COUNT, $arrayLength(resumptions));
  const entry = $arrayLength(data) + $arrayLength(resumptions);
  for (let index = 0; index < $arrayLength(resumptions); index++) $append(data, entry + $item(resumptions, index));
  reserveRegisters(out.registers);

  const code = createWords(entry + $arrayLength(instructions));
  for (let index = 0; index < entry; index++) $setElement(code, index, $item(data, index));
  for (let index = 0; index < $arrayLength(instructions); index++)
    $setElement(code, entry + index, $item(instructions, index));
  return code;
}

/** @param {string} flags */
function sortFlags(flags) {
  'use shared';
  const letters = 'dgimsuvy';
  let sorted = '';
  for (let index = 0; index < $stringLength(letters); index++) {
    if (isOneOf(flags, $charCode(letters, index))) sorted += $charString($charCode(letters, index));
  }
  if (
    $stringLength(sorted) !== $stringLength(flags) ||
    (isOneOf(flags, 0x75 /* u */) && isOneOf(flags, 0x76 /* v */))
  ) {
    throwSyntaxError(`Invalid flags supplied to RegExp constructor '${flags}'`);
  }
  return sorted;
}

/** @param {import('./reader.js').Reader} reader */
function groupKeys({ names }) {
  'use shared';
  /** @type {{ key: Key, group: number }[]} */
  const keys = [];
  for (let index = 0; index < $arrayLength(names); index++) {
    const { name, group } = $item(names, index);
    // These are the only identifiers that are also the text of a number.
    $append(keys, { key: name === 'NaN' ? NaN : name === 'Infinity' ? Infinity : name, group });
  }
  return keys;
}

/**
 * Throws a SyntaxError if the pattern or the flags are invalid.
 * @param {string} source
 * @param {string} flags
 * @returns {import('./program.js').Program}
 */
export function compile(source, flags) {
  'use shared';
  const reader = createReader(source, sortFlags(flags));
  /** @type {Output} */
  const out = {
    reader,
    data: [],
    instructions: [],
    resumptions: [0],
    registers: 0,
    recent: [],
    largeSets: [],
    pushes: 0,
    direction: 1,
    foldsCase: false,
  };
  const code = assemble(out, parsePattern(reader));
  const canonicalize = reader.fullUnicode ? foldPoint : canonicalUnit;
  const program = /** @type {import('./program.js').Program} */ ({
    firstGuard: $element(code, FIRST_GUARD),
    anchored: $element(code, ANCHORED) !== 0,
    source,
    flags: reader.flags,
    givenFlags: flags,
    global: isOneOf(flags, 0x67 /* g */),
    sticky: isOneOf(flags, 0x79 /* y */),
    fullUnicode: reader.fullUnicode,
    hasIndices: isOneOf(flags, 0x64 /* d */),
    groupCount: reader.groupCount,
    names: reader.hasNames ? groupKeys(reader) : undefined,
    canonicalize: out.foldsCase ? canonicalize : undefined,
  });
  program.$bytecode = code;
  return program;
}
