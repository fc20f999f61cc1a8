// What a call passes by value, and how the module's writes to it get back.
//
// Each call has its own loans, above those of the calls that it is nested in. If the host's code may have run during
// the call, only what the module changed is written back, so that the host's own changes stay.

import { handleOwners } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */
/**
 * The loan of a buffer is also called a span.
 * @typedef {object} Loan
 * @property {any} value The host's original.
 * @property {number} index
 * @property {Loan | undefined} outer The loan of the same object to an enclosing call.
 * @property {boolean} isWritten
 * @property {any} before What the module was last known to hold, if the host may have changed the original since.
 * @property {number} start For a buffer, where the bytes that are lent start.
 * @property {number} size Their count, or -1 for any other loan.
 * @property {number} address Where they are in the module, once it has them.
 * @property {boolean} isSent
 * @property {[view: ArrayBufferView, tag: number, offset: number, length: number][]} views Those lent with it.
 */

/** The first loans are searched one by one, which is faster than keeping them in a Map. */
const FEW = 8;

/** Whether no view can be inside it. */
const isFlat = (/** @type {any} */ value) =>
  typeof value !== 'object' || !value || ArrayBuffer.isView(value) || handleOwners.has(value);

/**
 * The current call's loan of that value, or a new one.
 * @param {Connection} connection
 * @param {object} value
 * @param {boolean} isWritten
 */
function loanOf(connection, value, isWritten) {
  const { loans, lent, first } = connection;
  connection.hasLent = true;
  const { length: index } = loans;
  const outer = index < FEW ? undefined : lent.get(value);
  let loan = outer && outer.index >= first ? outer : undefined;
  for (let at = first; at < index && at < FEW; at++) if (loans[at].value === value) loan = loans[at];
  if (!loan) {
    loan = {
      value,
      index,
      outer,
      isWritten,
      before: undefined,
      start: 0,
      size: -1,
      address: 0,
      isSent: false,
      views: [],
    };
    if (loans.push(loan) > FEW) lent.set(value, loan);
  }
  loan.isWritten ||= isWritten;
  return loan;
}

/**
 * The index of a new loan, or the complement of an earlier one's.
 * @param {Connection} connection
 * @param {object} value
 * @param {boolean} isWritten
 */
export function lend(connection, value, isWritten) {
  const loan = loanOf(connection, value, isWritten);
  const word = loan.isSent ? ~loan.index : loan.index;
  loan.isSent = true;
  return word;
}

/**
 * The loan that holds those bytes. It spans the arguments' views of the buffer if there can be no others, or all of it.
 * @param {Connection} connection
 * @param {ArrayBufferLike} buffer
 * @param {number} offset
 * @param {number} size
 * @param {number} unit What the offset must stay a multiple of.
 * @param {boolean} isWritten
 */
export function spanOf(connection, buffer, offset, size, unit, isWritten) {
  const span = loanOf(connection, buffer, isWritten);
  if (span.size < 0) {
    const args = connection.args?.every(isFlat) ? connection.args : undefined;
    let start = args ? offset : 0;
    let end = args ? offset + size : buffer.byteLength;
    for (const other of args ?? []) {
      if (!ArrayBuffer.isView(other) || other.buffer !== buffer) continue;
      if (other.byteOffset !== offset) start = Math.min(start, other.byteOffset) & ~7;
      end = Math.max(end, other.byteOffset + other.byteLength);
    }
    span.start = start;
    span.size = end - start;
  }
  if (offset < span.start || offset + size > span.start + span.size || (offset - span.start) % unit) {
    throw new TypeError('The module has another part of this buffer; pass a view of all of it');
  }
  return span;
}

/**
 * Copies a span to where the module made room for it.
 * @param {Connection} connection
 * @param {Loan} span
 * @param {number} address
 */
export function placeSpan(connection, span, address) {
  span.address = address;
  if (span.index >= FEW) connection.lent.set(address, span);
  // Other threads can change shared memory at any time.
  if (!(span.value instanceof ArrayBuffer)) span.before = [];
  copyIn(connection, span);
}

/**
 * A buffer that the module has detached is empty, and no longer the one that was lent.
 * @param {Connection} connection
 * @param {number} address
 * @param {number} size
 */
export function findSpan({ loans, lent }, address, size) {
  const span = loans.slice(0, FEW).find((loan) => loan.address === address) ?? lent.get(address);
  if (size || span?.size === 0) return span;
}

/**
 * Empty if the host has detached or shrunk the buffer meanwhile.
 * @param {Loan} span
 */
function bytesOf({ value, start, size }) {
  return !size || value.byteLength < start + size ? new Uint8Array() : new Uint8Array(value, start, size);
}

/**
 * @param {Connection} connection
 * @param {Loan} span
 */
export function copyIn(connection, span) {
  const bytes = bytesOf(span);
  if (span.before) span.before = bytes.slice();
  connection.views[0].set(span.before ?? bytes, span.address);
}

/**
 * @param {Connection} connection
 * @param {Loan} span
 */
export function copyBack(connection, span) {
  if (!span.isWritten) return;
  const { before, address, size } = span;
  const bytes = bytesOf(span);
  const now = connection.views[0].subarray(address, address + bytes.length);
  if (!before) return bytes.set(now);
  for (let index = 0; index < size; index++) {
    if (now[index] !== before[index]) bytes[index] = before[index] = now[index];
  }
}

/**
 * Makes the original of an array what the module's copy has become.
 * @param {Loan} loan
 * @param {any} now
 */
export function update(loan, now) {
  const { value: original } = loan;
  const before = loan.before ?? original;
  if (now.length !== before.length) original.length = now.length;
  for (let index = 0; index < now.length; index++) {
    const value = now[index];
    if (value === undefined && !(index in now)) {
      if (index in before) delete original[index];
    } else if (!Object.is(value, before[index]) || (value === undefined && !(index in before))) {
      original[index] = value;
    }
  }
  loan.before &&= now;
}

/**
 * Prepares for the host's code to run within a call.
 * @param {Connection} connection
 */
export function guardLoans(connection) {
  const { loans } = connection;
  dropLoans(connection, connection.temporary);
  while (connection.guarded < loans.length) {
    const loan = loans[connection.guarded++];
    if (!loan.isWritten) continue;
    if (loan.address) loan.before ??= bytesOf(loan).slice();
    else if (loan.size < 0) loan.before = [].slice.call(loan.value);
  }
}

/**
 * @param {Connection} connection
 * @param {number} from
 */
export function dropLoans(connection, from) {
  const { loans, lent } = connection;
  while (loans.length > from) {
    const { value, outer, address } = /** @type {Loan} */ (loans.pop());
    if (loans.length < FEW) continue;
    lent.delete(address);
    if (outer) lent.set(value, outer);
    else lent.delete(value);
  }
  connection.temporary = Infinity;
  connection.guarded = Math.min(connection.guarded, from);
}
