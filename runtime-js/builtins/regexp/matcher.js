// Runs a compiled pattern by backtracking, on a stack in the heap that grows as far as memory allows.
//
// The optimizer makes a copy of `interpret` for each pattern that exists at start-up, and folds what follows from the
// bytecode and `pc`. So `pc` must never depend on anything else, other than through branches and `$oneOf`.

import {
  codePointAt,
  codePointBefore,
  isLeadSurrogate,
  isLineTerminator,
  isTrailSurrogate,
  unitAt,
  unitCount,
} from '../strings/characters.js';
import { createWords } from '../strings/units.js';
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
  FIRST_GUARD,
  FIRST_STOPS,
  FIRST_UNIT,
  FORK,
  FULL_UNICODE,
  GIVE_BACK,
  GUARD_WIDE,
  HEADROOM,
  INPUT_END,
  INPUT_START,
  JUMP,
  LEADING_RUN,
  LIMIT,
  LINE_END,
  LINE_START,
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

/** @typedef {import('./program.js').Program} Program */

/** A larger stack lasts for one search only. */
const smallStack = createWords(1024);

export let registers = createWords(64);

/** @param {number} count */
export function reserveRegisters(count) {
  if (count > $viewLength(registers)) registers = createWords(count);
}

/**
 * @param {View} stack
 * @param {number} used
 * @param {number} needed
 */
function growStack(stack, used, needed) {
  'use cold';
  const larger = createWords(needed * 2);
  $copyBytes($viewBuffer(larger), 0, $viewBuffer(stack), 0, used * 4);
  return larger;
}

/**
 * Returns the new height.
 * @param {View} stack
 * @param {number} height
 * @param {number} resume
 * @param {number} position
 * @param {number} limit
 */
function push(stack, height, resume, position, limit) {
  'use inline';
  $setElement(stack, height, resume);
  $setElement(stack, (height + 1) | 0, position);
  $setElement(stack, (height + 2) | 0, limit);
  return (height + ENTRY_WORDS) | 0;
}

/**
 * Writes a register in a way that backtracking undoes, and returns the new height.
 * @param {View} stack
 * @param {number} height
 * @param {number} register
 * @param {number} value
 */
function assign(stack, height, register, value) {
  'use inline';
  $setElement(stack, height, ~register);
  $setElement(stack, (height + 1) | 0, $element(registers, register));
  $setElement(registers, register, value);
  return (height + ENTRY_WORDS) | 0;
}

/**
 * @param {View} words
 * @param {number} base
 * @param {number} offset
 */
function word(words, base, offset) {
  'use inline';
  return $element(words, (base + offset) | 0);
}

/**
 * @param {View} code
 * @param {number} bitmap
 * @param {number} bit
 */
function hasBit(code, bitmap, bit) {
  'use inline';
  return ((word(code, bitmap, bit >> 5) >> bit) & 1) !== 0;
}

/**
 * @param {View} code
 * @param {number} set
 * @param {number} point
 */
function inRanges(code, set, point) {
  'use shared';
  let low = 0;
  let high = word(code, set, BITMAP_WORDS);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (word(code, set, BITMAP_WORDS + 1 + middle) <= point) low = middle + 1;
    else high = middle;
  }
  return (low & 1) !== 0;
}

/**
 * @param {View} code
 * @param {number} set
 * @param {number} point Or -1.
 */
function inSet(code, set, point) {
  'use inline';
  if (point >>> 0 < 256) return hasBit(code, set, point);
  return word(code, set, BITMAP_WORDS) !== 0 && inRanges(code, set, point);
}

/**
 * @param {View} code
 * @param {number} guard
 * @param {number} unit Or -1 at the end.
 */
function passes(code, guard, unit) {
  'use inline';
  if (unit >>> 0 < GUARD_WIDE) return hasBit(code, guard, unit);
  const others = word(code, guard, BITMAP_WORDS);
  return others === 3 || (others !== 0 && ((others >> (unit >>> 31)) & 1) !== 0);
}

/**
 * @param {View} code
 * @param {number} stops
 * @param {string} string
 * @param {number} position
 */
function skipToStop(code, stops, string, position) {
  'use inline';
  return stops === 0 ? position : $indexOfSet(string, code, stops << 2, position);
}

/**
 * @param {string} string
 * @param {number} position
 */
function splitsPair(string, position) {
  return position > 0 && isTrailSurrogate(unitAt(string, position)) && isLeadSurrogate($charCode(string, position - 1));
}

/**
 * The character next to a position in that direction, or -1.
 * @param {string} string
 * @param {number} position
 * @param {number} direction
 * @param {boolean} fullUnicode
 */
function characterBeside(string, position, direction, fullUnicode) {
  'use shared';
  if (position === (direction < 0 ? 0 : $stringLength(string))) return -1;
  if (!fullUnicode) return $charCode(string, direction < 0 ? position - 1 : position);
  return direction < 0 ? codePointBefore(string, position) : codePointAt(string, position);
}

/**
 * The position after a backreference, or -1.
 * @param {Program} program
 * @param {number} pc
 * @param {string} string
 * @param {number} position
 */
function matchReference(program, pc, string, position) {
  'use shared';
  const { fullUnicode, canonicalize } = program;
  const code = program.$bytecode;
  const start = word(registers, word(code, pc, 1), 0);
  const end = word(registers, word(code, pc, 1), 1);
  if (start < 0 || end < 0) return position;
  const direction = word(code, pc, 2);
  for (let at = direction < 0 ? end : start; direction < 0 ? at > start : at < end;) {
    const wanted = characterBeside(string, at, direction, fullUnicode);
    const found = characterBeside(string, position, direction, fullUnicode);
    if (found !== wanted) {
      if (found < 0 || word(code, pc, 3) === 0 || canonicalize === undefined) return -1;
      if (canonicalize(found) !== canonicalize(wanted)) return -1;
    }
    at = (at + direction * unitCount(wanted)) | 0;
    position = (position + direction * unitCount(found)) | 0;
  }
  return position;
}

/**
 * Drops the choices on the stack from `height` up, and returns the new height.
 * @param {View} stack
 * @param {number} height
 * @param {number} top
 */
function dropChoices(stack, height, top) {
  'use shared';
  for (let entry = height; entry < top; entry = (entry + ENTRY_WORDS) | 0) {
    if ($element(stack, entry) < 0) height = push(stack, height, $element(stack, entry), word(stack, entry, 1), 0);
  }
  return height | 0;
}

/**
 * Looks for a match from an index within the string, and leaves it in the registers.
 * @param {Program} program
 * @param {string} string
 * @param {number} from
 * @param {boolean} sticky
 */
export function search(program, string, from, sticky) {
  'use inline';
  // Lexers try many anchored patterns at each place, and most fail at the first character.
  const once = sticky || program.anchored;
  if (once && !passes(program.$bytecode, program.firstGuard, unitAt(string, from | 0))) return false;
  return run(program, string, from | 0, once);
}

/**
 * @param {Program} program
 * @param {string} string
 * @param {number} from
 * @param {boolean} once
 */
function run(program, string, from, once) {
  'use shared';
  return interpret(program.$bytecode, program, string, from, once);
}

/**
 * @param {View} code
 * @param {Program} program
 * @param {string} string
 * @param {number} from
 * @param {boolean} once
 */
function interpret(code, program, string, from, once) {
  'use shared';
  $interprets(code);
  const length = $stringLength(string);
  const fullUnicode = $element(code, FULL_UNICODE) !== 0;
  const headroom = $element(code, HEADROOM);
  let stack = headroom > $viewLength(smallStack) ? growStack(smallStack, 0, headroom) : smallStack;
  for (let register = 2; register < $element(code, CAPTURE_REGISTERS); register++) $setElement(registers, register, -1);

  for (let start = fullUnicode && splitsPair(string, from) ? (from - 1) | 0 : from | 0; ; start = (start + 1) | 0) {
    if ($element(code, ANCHORED) === 0 && !once) {
      if (start > length) return false;
      const firstUnit = $element(code, FIRST_UNIT);
      if (firstUnit >= 0) {
        start = $indexOfUnit(string, firstUnit, start);
        if (start < 0) return false;
      } else if (!passes(code, $element(code, FIRST_GUARD), unitAt(string, start))) {
        start = skipToStop(code, $element(code, FIRST_STOPS), string, start);
      }
      if (fullUnicode && splitsPair(string, start)) continue;
    }

    let position = start;
    let limit = 0;
    let height = 0;
    attempt: for (let resumption = 0; ;) {
      let pc = word(code, $element(code, RESUMPTIONS), $oneOf(resumption, $element(code, RESUMPTION_COUNT)));
      // An instruction continues `moved` if it changes the position. One that fails breaks.
      moved: for (;;) {
        const unit = unitAt(string, position);
        for (;;) {
          const operand = word(code, pc, 1);
          switch ($element(code, pc)) {
            case UNIT:
              if ((unit | word(code, pc, 2)) !== operand) break;
              position = (position + 1) | 0;
              pc = (pc + 3) | 0;
              continue moved;
            case SET:
              if (!inSet(code, operand, unit)) break;
              position = (position + 1) | 0;
              pc = (pc + 2) | 0;
              continue moved;
            case FORK:
              if (!passes(code, operand, unit)) pc = (pc + word(code, pc, 2)) | 0;
              else {
                if (passes(code, word(code, pc, 3), unit)) height = push(stack, height, word(code, pc, 4), position, 0);
                pc = (pc + 5) | 0;
              }
              continue;
            case BRANCH:
              if (passes(code, operand, unit)) pc = (pc + 3) | 0;
              else pc = (pc + word(code, pc, 2)) | 0;
              continue;
            case BRANCH_UNIT:
              if (unit === operand) pc = (pc + 3) | 0;
              else pc = (pc + word(code, pc, 2)) | 0;
              continue;
            case LOOP:
              if (headroom !== 0 && ((height + headroom) | 0) > $viewLength(stack))
                stack = growStack(stack, height, (height + headroom) | 0);
              pc = (pc + operand) | 0;
              continue;
            case JUMP:
              pc = (pc + operand) | 0;
              continue;
            case SAVE:
              height = assign(stack, height, operand, position);
              pc = (pc + 2) | 0;
              continue;
            case RUN: {
              const most = word(code, pc, 3);
              const end = most === UNBOUNDED || ((length - position) | 0) < most ? length : (position + most) | 0;
              limit = (position + word(code, pc, 2)) | 0;
              if (word(code, pc, 4) !== 0 && inSet(code, operand, unit))
                position = $indexOfSet(string, code, word(code, pc, 4) << 2, (position + 1) | 0);
              while (position < end && inSet(code, operand, $charCode(string, position))) position++;
              if (position < limit) break;
              pc = (pc + 5) | 0;
              continue moved;
            }
            case RUN_UNTIL:
              limit = (position + word(code, pc, 2)) | 0;
              position = $indexOfUnit(string, operand, position);
              if (position < 0) position = length;
              if (position < limit) break;
              pc = (pc + 3) | 0;
              continue moved;
            case RUN_POINTS: {
              let count = 0;
              for (limit = position; position < length && count < word(code, pc, 3);) {
                const point = codePointAt(string, position);
                if (!inSet(code, operand, point)) break;
                position = (position + unitCount(point)) | 0;
                if (++count === word(code, pc, 2)) limit = position;
              }
              if (count < word(code, pc, 2)) break;
              pc = (pc + 4) | 0;
              continue moved;
            }
            case GIVE_BACK:
              for (; position >= limit; position = (position - 1) | 0) {
                if (passes(code, operand, unitAt(string, position)) && !(fullUnicode && splitsPair(string, position)))
                  break;
              }
              if (position < limit) break;
              if (position > limit) height = push(stack, height, word(code, pc, 2), (position - 1) | 0, limit);
              pc = (pc + 3) | 0;
              continue moved;
            case LIMIT:
              limit = operand === UNBOUNDED || ((length - position) | 0) < operand ? length : (position + operand) | 0;
              pc = (pc + 2) | 0;
              continue;
            case TAKE_MORE:
              for (; ; position = skipToStop(code, word(code, pc, 4), string, (position + 1) | 0)) {
                const next = unitAt(string, position);
                const hasMore = position < limit && inSet(code, operand, next);
                if (passes(code, word(code, pc, 2), next)) {
                  if (hasMore) height = push(stack, height, word(code, pc, 3), (position + 1) | 0, limit);
                  pc = (pc + 5) | 0;
                  continue moved;
                }
                if (!hasMore) break;
              }
              break;
            case STEP: {
              const point = characterBeside(string, position, word(code, pc, 2), fullUnicode);
              if (!inSet(code, operand, point)) break;
              position = (position + $imul(word(code, pc, 2), unitCount(point))) | 0;
              pc = (pc + 3) | 0;
              continue moved;
            }
            case RESET:
              for (let offset = 0, value = word(code, pc, 3); offset < word(code, pc, 2); offset++) {
                if (word(registers, operand, offset) !== value)
                  height = assign(stack, height, (operand + offset) | 0, value);
              }
              pc = (pc + 4) | 0;
              continue;
            case COUNT: {
              const count = $element(registers, operand);
              if (count < word(code, pc, 2)) pc = (pc + word(code, pc, 4)) | 0;
              else if (count < word(code, pc, 3)) pc = (pc + 6) | 0;
              else pc = (pc + word(code, pc, 5)) | 0;
              continue;
            }
            case ADVANCE: {
              const count = $element(registers, operand);
              if (count >= word(code, pc, 2) && position === word(registers, operand, 1)) break;
              height = assign(stack, height, operand, (count + 1) | 0);
              pc = (pc + 3) | 0;
              continue;
            }
            case MARK:
              $setElement(registers, operand, height);
              $setElement(registers, (operand + 1) | 0, position);
              pc = (pc + 2) | 0;
              continue;
            case CUT:
              if (height !== $element(registers, operand))
                height = dropChoices(stack, $element(registers, operand), height);
              position = word(registers, operand, 1);
              pc = (pc + 2) | 0;
              continue moved;
            case INPUT_START:
              if (position !== 0) break;
              pc = (pc + 1) | 0;
              continue;
            case INPUT_END:
              if (position !== length) break;
              pc = (pc + 1) | 0;
              continue;
            case LINE_START:
              if (position !== 0 && !isLineTerminator($charCode(string, (position - 1) | 0))) break;
              pc = (pc + 1) | 0;
              continue;
            case LINE_END:
              if (position !== length && !isLineTerminator(unit)) break;
              pc = (pc + 1) | 0;
              continue;
            case BOUNDARY: {
              const before = position > 0 && inSet(code, operand, $charCode(string, (position - 1) | 0));
              if ((before !== inSet(code, operand, unit)) !== (word(code, pc, 2) !== 0)) break;
              pc = (pc + 3) | 0;
              continue;
            }
            case REFERENCE:
              position = matchReference(program, pc, string, position) | 0;
              if (position < 0) break;
              pc = (pc + 4) | 0;
              continue moved;
            case ACCEPT:
              $setElement(registers, 0, start);
              $setElement(registers, 1, position);
              return true;
          }
          break moved;
        }
      }

      for (;;) {
        if (height === 0) break attempt;
        height = (height - ENTRY_WORDS) | 0;
        resumption = $element(stack, height);
        position = word(stack, height, 1);
        if (resumption >= 0) break;
        $setElement(registers, ~resumption, position);
      }
      limit = word(stack, height, 2);
    }

    if ($element(code, ANCHORED) !== 0 || once) return false;
    const leadingRun = $element(code, LEADING_RUN);
    if (leadingRun !== 0) {
      while (start < length && inSet(code, leadingRun, $charCode(string, start))) start++;
    }
  }
}
