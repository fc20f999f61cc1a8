// The copies of what the host passed by value. They are kept until its call ends, to be written back.

import { END, READ_ONLY } from '../../interop/format.js';
import { ARRAY } from '../kinds.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { closeMessage, put } from './message.js';
import { openMessage, send } from './send.js';
import { forgetEntries } from './unchanged.js';

/** A call with no more loans than this allocates no list for them. */
const few = [undefined, undefined, undefined, undefined, undefined, undefined, undefined, undefined];
/**
 * By the index that the host gave each. There is none between calls.
 * @type {any[] | undefined}
 */
let loans;
/** False, and known to be, in a program that writes to no array of the host's. */
let writesArrays = false;

/**
 * @template T
 * @param {number} index
 * @param {T} copy
 */
export function lend(index, copy) {
  keep(index, copy);
  return copy;
}

/**
 * Lends a copy that `loanOf` will know.
 * @param {number} index
 * @param {any} copy
 */
export function lendKnown(index, copy) {
  copy.$loan = index;
  return lend(index, copy);
}

/**
 * @param {any} array
 * @param {number} flags Those of its parameter.
 */
export function noteWrites(array, flags) {
  if (!(flags & READ_ONLY)) writesArrays = true;
  return array;
}

/**
 * @param {number} index
 * @param {unknown} copy
 */
function keep(index, copy) {
  'use shared';
  loans ??= few;
  if (loans === few && index >= $denseLength(few)) {
    loans = [];
    for (let moved = 0; moved < $denseLength(few); moved++) {
      $append(loans, $item(few, moved));
      $setItem(few, moved, undefined);
    }
  }
  storeAt(loans, index, copy);
}

/**
 * The copy that a loan's first word refers to, if it was lent before.
 * Testing its kind never fails. It tells inference which of the loans this can be.
 * @param {number} word
 * @param {number} kind A constant.
 */
export function earlierLoan(word, kind) {
  const earlier = loanAt(~word);
  return $kind(earlier) === kind ? earlier : undefined;
}

/**
 * Undefined if there is none.
 * @param {number} index
 */
function loanAt(index) {
  return loans === undefined ? undefined : itemAt(loans, index);
}

/**
 * The index of the loan that a value is, or -1.
 * @param {any} value
 * @returns {number}
 */
export function loanOf(value) {
  const index = value?.$loan;
  return index !== undefined && loanAt(index) === value ? index : -1;
}

/**
 * Ends the loans from `first` on. If the host wants the arrays among them, returns a message that lists them.
 * @param {number} first
 * @param {number} wantsArrays
 */
export function settleLoans(first, wantsArrays) {
  const all = loans;
  if (all === undefined) return 0;
  $host('probe jz:settle');
  let address = 0;
  if (writesArrays && wantsArrays) {
    openMessage();
    for (let index = exactly(first); index < $denseLength(all); index++) {
      const copy = itemAt(all, index);
      if ($kind(copy) === ARRAY) send(copy, true);
    }
    put(END);
    address = closeMessage();
  }
  for (let index = exactly(first); index < $denseLength(all); index++) {
    forgetEntries(itemAt(all, index));
    $setItem(all, index, undefined);
  }
  if (first === 0) loans = undefined;
  return address;
}
