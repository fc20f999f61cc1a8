// What a call passes by value, and how the module's writes to it get back.
//
// Each call has its own loans, above those of the calls that it is nested in. If the host's code may have run during
// the call, only what the module changed is written back, so that the host's own changes stay.

import { RETURNED } from './reader.js';
import { handleOwners } from './tags.js';

/**
 * @typedef {object} Loan
 * @property {any} original
 * @property {number} index
 * @property {Loan | undefined} outer The loan of the same object to an enclosing call.
 * @property {boolean} isWritten
 * @property {any} before What the module was last known to hold, if the host may have changed the original since.
 * @property {number} start For a buffer, where the bytes that are lent start.
 * @property {number} size Their count, or -1 for any other loan.
 * @property {number} address Where they are in the module, once it has them.
 * @property {boolean} isSent
 * @property {ArrayBufferView[]} views Those that were lent with it.
 */
/** @typedef {Loan} Span */

/** The first loans are searched one by one, which is faster than keeping them in a Map. */
const FEW = 8;

/** Whether it holds no view but itself. */
const isFlat = (/** @type {any} */ value) =>
  Object(value) !== value || typeof value === 'function' || ArrayBuffer.isView(value) || handleOwners.has(value);

export class Loans {
  /** @type {Loan[]} */
  list = [];
  /** @type {Map<object, Loan>} */
  #byOriginal = new Map();
  /** @type {Map<number, Span>} */
  #byAddress = new Map();
  /** Where the current call's loans start. */
  #first = 0;
  /** How many loans are ready for the host's code to run. */
  #guarded = 0;
  /** Where the loans start that are only copies, which nothing writes back. */
  #temporary = Infinity;
  #hasLent = false;
  /**
   * The call's arguments, until something else may be a view of their buffers.
   * @type {unknown[] | undefined}
   */
  #planned;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  open() {
    const outer = this.#first;
    this.#first = this.list.length;
    this.#planned = undefined;
    return outer;
  }

  /** @param {unknown[]} args */
  plan(args) {
    this.#planned = args;
  }

  /** @param {object} original */
  #find(original) {
    const { list } = this;
    for (let index = this.#first; index < list.length && index < FEW; index++) {
      if (list[index].original === original) return list[index];
    }
    const loan = list.length > FEW ? this.#byOriginal.get(original) : undefined;
    return loan && loan.index >= this.#first ? loan : undefined;
  }

  /** @param {number} address */
  spanAt(address) {
    const { list } = this;
    for (let index = 0; index < list.length && index < FEW; index++) {
      if (list[index].address === address) return list[index];
    }
    return this.#byAddress.get(address);
  }

  /** @param {object} original */
  #add(original) {
    const { length: index } = this.list;
    const outer = index < FEW ? undefined : this.#byOriginal.get(original);
    /** @type {Loan} */
    const loan = {
      original,
      index,
      outer,
      isWritten: false,
      before: undefined,
      start: 0,
      size: -1,
      address: 0,
      isSent: false,
      views: [],
    };
    this.list.push(loan);
    if (index >= FEW) this.#byOriginal.set(original, loan);
    this.#hasLent = true;
    return loan;
  }

  /**
   * The index of a new loan, or the complement of an earlier one's.
   * @param {object} original
   * @param {boolean} isWritten
   */
  lend(original, isWritten) {
    const earlier = this.#find(original);
    const loan = earlier ?? this.#add(original);
    loan.isWritten ||= isWritten;
    return earlier ? ~loan.index : loan.index;
  }

  /**
   * The loan that holds those bytes. It spans the planned views of the buffer, or else all of it.
   * @param {ArrayBufferLike} buffer
   * @param {number} offset
   * @param {number} size
   * @param {number} unit What the offset must stay a multiple of.
   * @param {boolean} isWritten
   */
  spanOf(buffer, offset, size, unit, isWritten) {
    let span = this.#find(buffer);
    if (!span) {
      if (!this.#planned?.every(isFlat)) this.#planned = undefined;
      let start = this.#planned ? offset : 0;
      let end = this.#planned ? offset + size : buffer.byteLength;
      for (const other of /** @type {any[]} */ (this.#planned ?? [])) {
        if (!ArrayBuffer.isView(other) || other.buffer !== buffer) continue;
        if (other.byteOffset !== offset) start = Math.min(start, other.byteOffset) & ~7;
        end = Math.max(end, other.byteOffset + other.byteLength);
      }
      span = this.#add(buffer);
      span.start = start;
      span.size = end - start;
    }
    if (offset < span.start || offset + size > span.start + span.size || (offset - span.start) % unit) {
      throw new TypeError('The module has another part of this buffer as an argument; pass a view of all of it');
    }
    span.isWritten ||= isWritten;
    return span;
  }

  /**
   * Copies a span to where the module made room for it.
   * @param {number} index
   * @param {number} address
   */
  place(index, address) {
    const span = this.list[index];
    if (span.size === 0) return;
    span.address = address;
    if (index >= FEW) this.#byAddress.set(address, span);
    // Other threads can change shared memory at any time.
    if (!(span.original instanceof ArrayBuffer)) span.before = [];
    this.copyIn(span);
  }

  /** @param {Span} span */
  copyIn(span) {
    const bytes = bytesOf(span);
    if (span.before) span.before = bytes.slice();
    this.connection.bytes.set(span.before ?? bytes, span.address);
  }

  /** @param {Span} span */
  copyBack(span) {
    if (!span.isWritten) return;
    const now = this.connection.bytes.subarray(span.address, span.address + span.size);
    const bytes = bytesOf(span);
    const { before } = span;
    if (!before) return bytes.set(now);
    for (let index = 0; index < now.length; index++) {
      if (now[index] !== before[index]) bytes[index] = before[index] = now[index];
    }
  }

  /**
   * Makes the original of an array what the module's copy has become.
   * @param {Loan} loan
   * @param {any} now
   */
  update(loan, now) {
    const { original } = loan;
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
    if (loan.before) loan.before = now;
  }

  /** Prepares for the host's code to run within a call. */
  yield() {
    this.#drop(this.#temporary);
    this.#planned = undefined;
    for (; this.#guarded < this.list.length; this.#guarded++) {
      const loan = this.list[this.#guarded];
      if (loan.address) loan.before ??= loan.isWritten ? bytesOf(loan).slice() : undefined;
      else if (loan.isWritten && Array.isArray(loan.original)) loan.before = Array.prototype.slice.call(loan.original);
    }
  }

  /** What is lent from now until the module next calls the host is a mere copy. */
  lendTemporarily() {
    this.#temporary = this.list.length;
  }

  /** @param {number} from */
  #drop(from) {
    while (this.list.length > from) {
      const { original, outer, address } = /** @type {Loan} */ (this.list.pop());
      if (this.list.length < FEW) continue;
      if (outer) this.#byOriginal.set(original, outer);
      else this.#byOriginal.delete(original);
      if (address) this.#byAddress.delete(address);
    }
    this.#temporary = Infinity;
    this.#guarded = Math.min(this.#guarded, from);
  }

  /** @param {number} outer What `open` returned. */
  close(outer) {
    const first = this.#first;
    try {
      if (this.#hasLent) this.#settle(first);
    } finally {
      this.#drop(first);
      this.#first = outer;
      this.#planned = undefined;
      this.#hasLent &&= this.connection.depth > 0;
    }
  }

  /** @param {number} first */
  #settle(first) {
    this.#drop(this.#temporary);
    let hasArrays = false;
    for (let index = first; index < this.list.length; index++) {
      const loan = this.list[index];
      if (loan.address) this.copyBack(loan);
      else hasArrays ||= loan.isWritten && loan.size < 0;
    }
    const { connection } = this;
    let address;
    try {
      address = connection.raw['jz:settle']?.(first, +hasArrays);
    } catch (error) {
      throw connection.explain(error);
    }
    if (!address) return;
    connection.read(address, RETURNED, (reader) => reader.list());
  }
}

/**
 * Empty if the host has detached or shrunk the buffer meanwhile.
 * @param {Span} span
 */
function bytesOf({ original, start, size }) {
  return size === 0 || original.byteLength < start + size ? new Uint8Array(0) : new Uint8Array(original, start, size);
}
