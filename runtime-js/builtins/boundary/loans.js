// The copies of what the host passed by value. They are kept until its call ends, to be written back.

import { END } from '../../interop/format.js';
import { ARRAY } from '../kinds.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { closeMessage, put } from './message.js';
import { openMessage, send } from './send.js';

/**
 * By the index that the host gave each. There is none between calls.
 * @type {any[] | undefined}
 */
let loans;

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
 * @param {number} index
 * @param {unknown} copy
 */
function keep(index, copy) {
  'use shared';
  loans ??= [];
  storeAt(loans, index, copy);
}

/**
 * Undefined if there is none.
 * @param {number} index
 */
export function loanAt(index) {
  return loans === undefined ? undefined : itemAt(loans, index);
}

/**
 * The index of the loan that an array is, or -1.
 * @param {any} array
 * @returns {number}
 */
export function loanOf(array) {
  const index = array?.$loan;
  return index !== undefined && loanAt(index) === array ? index : -1;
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
  if (wantsArrays) {
    openMessage();
    for (let index = exactly(first); index < $denseLength(all); index++) {
      const copy = itemAt(all, index);
      if ($kind(copy) === ARRAY) send(copy, true);
    }
    put(END);
    address = closeMessage();
  }
  if (first === 0) loans = undefined;
  else for (let index = exactly(first); index < $denseLength(all); index++) $setItem(all, index, undefined);
  return address;
}
