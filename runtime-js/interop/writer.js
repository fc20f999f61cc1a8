// Writes messages for the module, which fetches the last one before any other code of the host's runs.

import * as format from './format.js';
import { lend, spanOf } from './loans.js';
import { locate } from './pins.js';
import { indexOf, sweep } from './references.js';
import { countNumbers, handleOwners, requireOpen, tagOf, wellKnown } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */

const SMALL_WORDS = 1024;
/** Up to this size, a loop copies a message faster than making a subarray does. */
const LOOPED_WORDS = 12;

const small = new Float64Array(SMALL_WORDS);
let words = small;
let units = new Uint16Array(small.buffer);
let size = 0;
/**
 * It is set only while a message is being written.
 * @type {Connection}
 */
let connection;

/**
 * Makes what `write` puts the next message.
 * @template T
 * @param {Connection} to
 * @param {(target: any, args: any) => T} write
 * @param {unknown} [target]
 * @param {any[]} [args] Those of a call, if the message is for one.
 */
export function writeMessage(to, write, target, args) {
  if (connection) throw new TypeError('Reading an argument called the module');
  if (to.untilSweep < 0) sweep(to);
  connection = to;
  to.args = args;
  size = 0;
  try {
    return write(target, args);
  } finally {
    // A call could overflow the stack here, and leave every instance unable to write.
    connection = to.args = /** @type {any} */ (undefined);
  }
}

/**
 * Copies the message if it fits, and returns its size.
 * @param {Uint16Array} memory
 * @param {number} address
 * @param {number} capacity
 */
export function fetchMessage(memory, address, capacity) {
  if (size <= capacity) {
    // A word may hold text, which copying it as a number could change.
    const at = address >>> 1;
    const from = units;
    if (size > LOOPED_WORDS) memory.set(from.subarray(0, size * 4), at);
    else for (let index = size * 4; index-- > 0;) memory[at + index] = from[index];
    if (words !== small) units = new Uint16Array((words = small).buffer);
  }
  return size;
}

/**
 * Returns where the words start.
 * @param {number} count
 */
function reserve(count) {
  const start = size;
  size += count;
  if (size > words.length) {
    const larger = new Float64Array(Math.max(size, start * 2));
    larger.set(words);
    units = new Uint16Array((words = larger).buffer);
  }
  return start;
}

/** @param {number} word */
export function put(word) {
  const at = reserve(1);
  words[at] = word;
}

/**
 * Writes a property, an element or a result of a value that yields so much.
 * @param {unknown} value
 * @param {number} yields
 * @param {boolean} [isByReference]
 */
export function writePart(value, yields, isByReference) {
  const kinds = yields || isByReference ? format.SHALLOW_KINDS : format.ANY;
  writeValue(value, kinds, yields ? format.SHALLOW_FLAGS : format.BY_REFERENCE);
}

/**
 * @param {any} value
 * @param {number} kinds
 * @param {number} flags
 */
export function writeValue(value, kinds, flags) {
  const tag = tagOf(value);
  const isWritten = !(flags & format.READ_ONLY);
  const yields = (flags >> format.YIELDS_SHIFT) & 3;
  if (tag === format.REFERENCE || (flags & format.BY_REFERENCE && !(kinds & (1 << tag)))) {
    return writeReference(value, flags);
  }
  if (tag === format.ARRAY) return writeArray(value, kinds, isWritten, yields);
  put(tag);
  if (tag >= format.FIRST_VIEW) return writeView(value, tag, isWritten);
  switch (tag) {
    case format.BOOLEAN:
    case format.NUMBER:
      return put(+value);
    case format.STRING:
      return writeString(value);
    case format.SYMBOL:
      return writeSymbol(value);
    case format.BIGINT:
      return writeBigInt(value);
    case format.BUFFER:
      return writeSpan(spanOf(connection, value, 0, value.byteLength, 1, true));
    case format.DATE:
      return writeLoan(value) && put(value.getTime());
    case format.MAP:
    case format.SET:
      if (!writeLoan(value)) return;
      for (const [key, item] of value.entries()) {
        if (tag === format.MAP) writePart(key, yields);
        writePart(item, yields);
      }
      put(format.END);
  }
}

/**
 * Returns whether the loan is a new one.
 * @param {object} value
 */
function writeLoan(value, isWritten = false) {
  const word = lend(connection, value, isWritten);
  put(word);
  return word >= 0;
}

/** @param {string} text */
function writeString(text) {
  put(text.length);
  const start = reserve((text.length + 3) >>> 2) * 4;
  const to = units;
  for (let index = 0; index < text.length; index++) to[start + index] = text.charCodeAt(index);
}

/** @param {bigint} value */
function writeBigInt(value) {
  const hex = value ? (value < 0 ? -value : value).toString(16) : '';
  put(Math.ceil(hex.length / 8) * (value < 0 ? -1 : 1));
  for (let end = hex.length; end > 0; end -= 8) put(parseInt(hex.substring(end - 8, end), 16));
}

/** @param {symbol} symbol */
function writeSymbol(symbol) {
  const [modules, hosts] = connection.symbols;
  const { description } = symbol;
  const list = modules.includes(symbol) ? modules : hosts;
  if (!list.includes(symbol)) hosts.push(symbol);
  if (list === modules) put(format.MODULE_SYMBOL);
  else if (Symbol.keyFor(symbol) !== undefined) put(format.SHARED_SYMBOL);
  else put(wellKnown(description) === symbol ? format.WELL_KNOWN_SYMBOL : format.HOST_SYMBOL);
  put(list.indexOf(symbol));
  writePart(description, 0);
}

/**
 * @param {any} value
 * @param {number} flags
 */
function writeReference(value, flags) {
  const [owner, index] = handleOwners.get(value) ?? [];
  if (owner && requireOpen(owner) === connection) {
    put(format.HANDLE);
    put(/** @type {number} */ (index));
  } else {
    put(format.REFERENCE);
    put(indexOf(connection, value, flags));
    put(+(typeof value === 'function'));
  }
}

/**
 * @param {any[]} array
 * @param {number} kinds
 * @param {boolean} isWritten
 * @param {number} yields
 */
function writeArray(array, kinds, isWritten, yields) {
  const count = kinds & (1 << format.NUMBER_ARRAY) ? countNumbers(array) : -1;
  const { length } = array;
  put(count < 0 ? format.ARRAY : format.NUMBER_ARRAY);
  if (!writeLoan(array, isWritten)) return;
  put(length);
  if (count >= 0) {
    put(count);
    const start = reserve(count);
    const to = words;
    for (let index = 0; index < count; index++) to[start + index] = array[index];
    return;
  }
  for (let index = 0; index < length; index++) {
    if (index in array) writePart(array[index], yields);
    else put(format.HOLE);
  }
}

/**
 * @param {any} view
 * @param {number} tag
 * @param {boolean} isWritten
 */
function writeView(view, tag, isWritten) {
  const { buffer, byteOffset, byteLength } = view;
  const unit = view.BYTES_PER_ELEMENT ?? 1;
  const length = byteLength / unit;
  const place = locate(connection, view, buffer, length);
  // A view that is passed again may now be for the parameter that writes to it.
  if (!writeLoan(view)) return place || spanOf(connection, buffer, byteOffset, byteLength, unit, isWritten);
  if (place) {
    put(place.offset);
    put(place.length);
    put(place.pin ? format.PINNED : format.ADOPTED);
    if (place.pin) return put(place.pin.index);
    put(byteOffset);
    put(byteLength);
    // The module makes a new buffer each time, and each needs an index of its own.
    return put(indexOf(connection, [view], 0));
  }
  const span = spanOf(connection, buffer, byteOffset, byteLength, unit, isWritten);
  const offset = byteOffset - span.start;
  put(offset);
  put(length);
  writeSpan(span);
  span.views.push([view, tag, offset, length]);
}

/** @param {import('./loans.js').Loan} span */
function writeSpan(span) {
  put(span.isSent ? format.OLD_LOAN : format.NEW_LOAN);
  put(span.index);
  put(span.size);
  span.isSent = true;
}
