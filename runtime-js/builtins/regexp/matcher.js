// Runs a compiled pattern by backtracking, on a stack in the heap that grows as far as memory allows.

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
  CAPTURES,
  COUNT,
  CUT,
  ENTRY,
  ENTRY_WORDS,
  FIRST_GUARD,
  FIRST_UNIT,
  FORK,
  GIVE_BACK,
  GUARD_END,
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
  RUN,
  RUN_POINTS,
  RUN_UNTIL,
  SAVE,
  SET,
  STEP,
  TAKE_MORE,
  UNIT,
} from './program.js';

/** @typedef {import('./program.js').Program} Program */

/** A larger stack lasts for one search only. */
const smallStack = createWords(1024);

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
 * @param {View} code
 * @param {View} stack
 * @param {number} height
 * @param {number} register
 * @param {number} value
 */
function assign(code, stack, height, register, value) {
  'use inline';
  $setElement(stack, height, ~register);
  $setElement(stack, (height + 1) | 0, $element(code, register));
  $setElement(code, register, value);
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
 * @param {number} point
 */
function inSet(code, set, point) {
  'use inline';
  return point < 256 ? hasBit(code, set, point) : inRanges(code, set, point);
}

/**
 * Which bit of a guard stands for what is at a position.
 * @param {string} string
 * @param {number} position
 */
function guardBit(string, position) {
  'use inline';
  if (position >= $stringLength(string)) return GUARD_END;
  const unit = $charCode(string, position);
  return unit < GUARD_WIDE ? unit : GUARD_WIDE;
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
  const { code, fullUnicode, canonicalize } = program;
  const start = word(code, word(code, pc, 1), 0);
  const end = word(code, word(code, pc, 1), 1);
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
 * Looks for a match from an index within the string, and leaves it in the program's captures.
 * @param {Program} program
 * @param {string} string
 * @param {number} from
 * @param {boolean} sticky
 */
export function search(program, string, from, sticky) {
  'use inline';
  const code = program.code;
  // Lexers try many anchored patterns at each place, and most fail at the first character.
  const once = sticky || $element(code, ANCHORED) !== 0;
  if (once && !hasBit(code, $element(code, FIRST_GUARD), guardBit(string, from | 0))) return false;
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
  const { code, fullUnicode } = program;
  const length = $stringLength(string);
  const headroom = $element(code, HEADROOM);
  let stack = headroom > $viewLength(smallStack) ? growStack(smallStack, 0, headroom) : smallStack;
  for (let register = (CAPTURES + program.groupCount * 2 + 1) | 0; register > CAPTURES + 1; register--) {
    $setElement(code, register, -1);
  }

  for (let start = fullUnicode && splitsPair(string, from) ? (from - 1) | 0 : from | 0; ; start = (start + 1) | 0) {
    if (!once) {
      if (start > length) return false;
      const firstUnit = $element(code, FIRST_UNIT);
      if (firstUnit >= 0) {
        start = $indexOfUnit(string, firstUnit, start);
        if (start < 0) return false;
      } else {
        const guard = $element(code, FIRST_GUARD);
        while (start < length && !hasBit(code, guard, guardBit(string, start))) start++;
      }
      if (fullUnicode && splitsPair(string, start)) continue;
    }

    let pc = $element(code, ENTRY);
    let position = start;
    let limit = 0;
    let height = 0;
    // An instruction that succeeds continues, and one that fails breaks.
    attempt: for (;;) {
      const operand = word(code, pc, 1);
      switch ($element(code, pc)) {
        case UNIT:
          if (position >= length || $charCode(string, position) !== operand) break;
          position = (position + 1) | 0;
          pc = (pc + 2) | 0;
          continue;
        case SET:
          if (position >= length || !inSet(code, operand, $charCode(string, position))) break;
          position = (position + 1) | 0;
          pc = (pc + 2) | 0;
          continue;
        case FORK: {
          const bit = guardBit(string, position);
          const other = (pc + word(code, pc, 3)) | 0;
          if (hasBit(code, operand, bit)) {
            if (hasBit(code, word(code, pc, 2), bit)) height = push(stack, height, other, position, 0);
            pc = (pc + 4) | 0;
          } else pc = other;
          continue;
        }
        case LOOP:
          if (((height + headroom) | 0) > $viewLength(stack)) stack = growStack(stack, height, height + headroom);
          pc = (pc + operand) | 0;
          continue;
        case JUMP:
          pc = (pc + operand) | 0;
          continue;
        case SAVE:
          height = assign(code, stack, height, operand, position);
          pc = (pc + 2) | 0;
          continue;
        case RUN: {
          const end = $min((position + word(code, pc, 3)) | 0, length);
          limit = (position + word(code, pc, 2)) | 0;
          while (position < end && inSet(code, operand, $charCode(string, position))) position++;
          if (position < limit) break;
          pc = (pc + 4) | 0;
          continue;
        }
        case RUN_UNTIL:
          limit = (position + word(code, pc, 2)) | 0;
          position = $indexOfUnit(string, operand, position);
          if (position < 0) position = length;
          if (position < limit) break;
          pc = (pc + 4) | 0;
          continue;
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
          continue;
        }
        case GIVE_BACK:
          for (; position >= limit; position = (position - 1) | 0) {
            if (hasBit(code, operand, guardBit(string, position)) && !(fullUnicode && splitsPair(string, position)))
              break;
          }
          if (position < limit) break;
          if (position > limit) height = push(stack, height, pc, position - 1, limit);
          pc = (pc + 2) | 0;
          continue;
        case LIMIT:
          limit = $min((position + operand) | 0, length);
          pc = (pc + 2) | 0;
          continue;
        case TAKE_MORE:
          for (const guard = word(code, pc, 2); ; position = (position + 1) | 0) {
            const hasMore = position < limit && inSet(code, operand, $charCode(string, position));
            if (hasBit(code, guard, guardBit(string, position))) {
              if (hasMore) height = push(stack, height, pc, position + 1, limit);
              pc = (pc + 3) | 0;
              continue attempt;
            }
            if (!hasMore) break;
          }
          break;
        case STEP: {
          const point = characterBeside(string, position, word(code, pc, 2), fullUnicode);
          if (point < 0 || !inSet(code, operand, point)) break;
          position = (position + $imul(word(code, pc, 2), unitCount(point))) | 0;
          pc = (pc + 3) | 0;
          continue;
        }
        case RESET:
          for (let offset = 0, value = word(code, pc, 3); offset < word(code, pc, 2); offset++) {
            if (word(code, operand, offset) !== value)
              height = assign(code, stack, height, (operand + offset) | 0, value);
          }
          pc = (pc + 4) | 0;
          continue;
        case COUNT: {
          const count = $element(code, operand);
          if (count < word(code, pc, 2)) pc = (pc + word(code, pc, 4)) | 0;
          else pc = (pc + (count < word(code, pc, 3) ? 6 : word(code, pc, 5))) | 0;
          continue;
        }
        case ADVANCE: {
          const count = $element(code, operand);
          if (count >= word(code, pc, 2) && position === word(code, operand, 1)) break;
          height = assign(code, stack, height, operand, count + 1);
          pc = (pc + 3) | 0;
          continue;
        }
        case MARK:
          $setElement(code, operand, height);
          $setElement(code, (operand + 1) | 0, position);
          pc = (pc + 2) | 0;
          continue;
        case CUT: {
          const top = height;
          height = $element(code, operand);
          position = word(code, operand, 1);
          for (let entry = height; entry < top; entry = (entry + ENTRY_WORDS) | 0) {
            if ($element(stack, entry) < 0)
              height = push(stack, height, $element(stack, entry), word(stack, entry, 1), 0);
          }
          pc = (pc + 2) | 0;
          continue;
        }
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
          if (position !== length && !isLineTerminator($charCode(string, position))) break;
          pc = (pc + 1) | 0;
          continue;
        case BOUNDARY: {
          const before = position > 0 && inSet(code, operand, $charCode(string, (position - 1) | 0));
          const after = position < length && inSet(code, operand, $charCode(string, position));
          if ((before !== after) !== (word(code, pc, 2) !== 0)) break;
          pc = (pc + 3) | 0;
          continue;
        }
        case REFERENCE:
          position = matchReference(program, pc, string, position) | 0;
          if (position < 0) break;
          pc = (pc + 4) | 0;
          continue;
        case ACCEPT:
          $setElement(code, CAPTURES, start);
          $setElement(code, CAPTURES + 1, position);
          return true;
      }

      for (;;) {
        if (height === 0) break attempt;
        height = (height - ENTRY_WORDS) | 0;
        pc = $element(stack, height);
        position = word(stack, height, 1);
        if (pc >= 0) break;
        $setElement(code, ~pc, position);
      }
      limit = word(stack, height, 2);
    }

    if (once) return false;
    const leadingRun = $element(code, LEADING_RUN);
    if (leadingRun >= 0) {
      while (start < length && inSet(code, leadingRun, $charCode(string, start))) start++;
    }
  }
}
