// A compiled pattern. Its bytecode is one Int32Array that never changes: the header, constants, and then instructions.
//
// - A *set* is a bitmap of the units below 256, a count, and the points at which membership changes, for the rest.
// - A *guard* is a bitmap of what may come next if a path is to succeed: a bit for each unit below 256, one for all
//   other units, and one for the end of the input.
// - *Stops* are a set for `$indexOfSet`, up to whose first member a scan may skip; or 0 for none.
// - A *resumption* is an index into the table of the instructions that backtracking can return to.
// - Operands name registers and constants by their index, and instructions by their distance.
// - The matcher calls none of the user's code, so all programs share the registers. Read the captures before anything
//   else runs.

/**
 * @typedef {object} Program
 * @property {View} $bytecode
 * @property {number} firstGuard
 * @property {boolean} anchored
 * @property {string} source
 * @property {string} flags In alphabetical order.
 * @property {string} givenFlags
 * @property {boolean} global
 * @property {boolean} sticky
 * @property {boolean} fullUnicode
 * @property {boolean} hasIndices
 * @property {number} groupCount Not counting the whole match.
 * @property {{ key: Key, group: number }[] | undefined} names
 * @property {((point: number) => number) | undefined} canonicalize Set only if a backreference ignores case, since it
 *   brings a table with it.
 */

// The header. Its first word is the optimizer's.
/** The most that is pushed on the stack between two backward jumps. */
export const HEADROOM = 1;
export const FIRST_GUARD = 2;
/** The unit that every match starts with, or -1. */
export const FIRST_UNIT = 3;
export const FIRST_STOPS = 4;
/** A set whose whole run fails if its start does, or 0. It is that of a leading repeat without bound, or of `\b`. */
export const LEADING_RUN = 5;
/** 1 if the pattern matches only at the start of the input. */
export const ANCHORED = 6;
/** 1 under the u and v flags. */
export const FULL_UNICODE = 7;
/** The first registers are the start and the end of each group, the whole match first; -1 if it took no part. */
export const CAPTURE_REGISTERS = 8;
/** Where the table of resumptions is. Its first entry is the first instruction. */
export const RESUMPTIONS = 9;
export const RESUMPTION_COUNT = 10;
export const HEADER_WORDS = 11;

export const BITMAP_WORDS = 8;
export const GUARD_WORDS = 9;
export const GUARD_WIDE = 256;
export const GUARD_END = 257;

/** A stack entry: a resumption, the position and a limit; or a complemented register and its old value. */
export const ENTRY_WORDS = 3;
/** Stands for an infinite count. */
export const UNBOUNDED = 0x3fffffff;

// Instructions and their operands.
/** unit, bits that are set in it and do not matter */
export const UNIT = 0;
/** set: one unit. */
export const SET = 1;
/** guard of the next instruction, distance to the other, its guard, its resumption */
export const FORK = 2;
/** distance forwards */
export const JUMP = 3;
/** distance backwards */
export const LOOP = 4;
/** register: stores the position. */
export const SAVE = 5;
/** set, min, max, stops: as many units as there are. The limit becomes the position after `min`. */
export const RUN = 6;
/** unit, min: the same, for all units but one. */
export const RUN_UNTIL = 7;
/** set, min, max: the same, for code points. */
export const RUN_POINTS = 8;
/** guard, resumption: tries each position down to the limit. */
export const GIVE_BACK = 9;
/** count: puts the limit that far ahead. */
export const LIMIT = 10;
/** set, guard, resumption, stops: tries each position up to the limit. */
export const TAKE_MORE = 11;
/** set, direction: one character, which is a code point under the u and v flags. */
export const STEP = 12;
/** register, count, value */
export const RESET = 13;
/** counter, min, max, distance to the body, distance to the exit: goes on only if another round is optional. */
export const COUNT = 14;
/** counter, min: counts a round, and fails an optional one that ends at the position in the next register. */
export const ADVANCE = 15;
/** register: stores the height of the stack, and the position in the next one. */
export const MARK = 16;
/** register: returns to a mark and drops the choices made since. */
export const CUT = 17;
export const INPUT_START = 18;
export const INPUT_END = 19;
export const LINE_START = 20;
export const LINE_END = 21;
/** set of word characters, 1 if a boundary is wanted */
export const BOUNDARY = 22;
/** register, direction, 1 to ignore case */
export const REFERENCE = 23;
export const FAIL = 24;
export const ACCEPT = 25;
/** guard, distance: a fork of which at most one path can succeed. */
export const BRANCH = 26;
/** unit, distance: the same, where the guard is one unit. */
export const BRANCH_UNIT = 27;
