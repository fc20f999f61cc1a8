// Writes messages for the module, which fetches the last one.

import * as format from './format.js';
import { countNumbers, tagOf, wellKnown } from './tags.js';

const SMALL_WORDS = 1024;
/** Up to this size, a loop copies a message faster than making a subarray does. */
const LOOPED_WORDS = 12;

export class Writer {
  #small = new Float64Array(0);
  #words = this.#small;
  #units = new Uint16Array(0);
  #size = 0;
  #isWriting = false;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /** Starts a message, which `close` must end. */
  open() {
    if (this.#isWriting) throw new TypeError('Reading an argument called into the module');
    this.connection.references.sweepIfDue();
    this.#isWriting = true;
    this.#size = 0;
    return this;
  }

  close() {
    this.#isWriting = false;
  }

  /**
   * Copies the message if it fits, and returns its size.
   * @param {number} address
   * @param {number} capacity
   */
  fetch(address, capacity) {
    const size = this.#size;
    if (size <= capacity) {
      // A word may hold text, which copying it as a number could change.
      const [from, to] = [this.#units, this.connection.units];
      if (size > LOOPED_WORDS) to.set(from.subarray(0, size * 4), address / 2);
      else for (let index = 0, at = address >>> 1; index < size * 4; index++) to[at + index] = from[index];
      if (this.#words !== this.#small) this.#use(this.#small);
    }
    return size;
  }

  /** @param {Float64Array<ArrayBuffer>} words */
  #use(words) {
    this.#words = words;
    this.#units = new Uint16Array(words.buffer);
  }

  /**
   * Returns where the words start.
   * @param {number} count
   */
  #reserve(count) {
    const start = this.#size;
    this.#size += count;
    if (this.#size > this.#words.length) {
      const larger = new Float64Array(Math.max(this.#size, start * 2, SMALL_WORDS));
      larger.set(this.#words);
      if (larger.length === SMALL_WORDS) this.#small = larger;
      this.#use(larger);
    }
    return start;
  }

  /** @param {number} word */
  put(word) {
    const at = this.#reserve(1);
    this.#words[at] = word;
    return this;
  }

  /**
   * @param {any} value
   * @param {number} kinds
   * @param {number} flags
   */
  value(value, kinds, flags) {
    const tag = tagOf(value);
    const isWritten = !(flags & format.READ_ONLY);
    if (tag === format.REFERENCE || (flags & format.BY_REFERENCE && !(kinds & (1 << tag)))) this.#reference(value, flags);
    else if (tag === format.ARRAY) this.#array(value, kinds, flags);
    else if (tag >= format.FIRST_VIEW) this.#view(tag, value, isWritten);
    else this.put(tag).#contents(tag, value, (flags >> format.YIELDS_SHIFT) & 3);
    return this;
  }

  /**
   * Writes a property, an element or a result of a value that yields so much.
   * @param {unknown} value
   * @param {number} yields
   */
  part(value, yields, isByReference = false) {
    const kinds = yields || isByReference ? format.SHALLOW_KINDS : format.ANY;
    return this.value(value, kinds, yields ? format.SHALLOW_FLAGS : format.BY_REFERENCE);
  }

  /**
   * @param {number} tag
   * @param {any} value
   * @param {number} yields
   */
  #contents(tag, value, yields) {
    switch (tag) {
      case format.BOOLEAN:
      case format.NUMBER:
        return this.put(+value);
      case format.STRING:
        return this.#string(value);
      case format.SYMBOL:
        return this.#symbol(value);
      case format.BIGINT:
        return this.#bigInt(value);
      case format.BUFFER:
        return this.#span(this.connection.loans.spanOf(value, 0, value.byteLength, 1, true));
      case format.DATE:
        return this.#lend(value, false) && this.put(value.getTime());
      case format.MAP:
      case format.SET:
        if (!this.#lend(value, false)) return;
        for (const [key, item] of value.entries()) (tag === format.MAP ? this.part(key, yields) : this).part(item, yields);
        return this.put(format.END);
    }
  }

  /**
   * Writes the loan, and returns whether it is a new one.
   * @param {object} original
   * @param {boolean} isWritten
   */
  #lend(original, isWritten) {
    const loan = this.connection.loans.lend(original, isWritten);
    this.put(loan);
    return loan >= 0;
  }

  /** @param {string} text */
  #string(text) {
    const start = this.put(text.length).#reserve((text.length + 3) >>> 2) * 4;
    const units = this.#units;
    for (let index = 0; index < text.length; index++) units[start + index] = text.charCodeAt(index);
  }

  /** @param {bigint} value */
  #bigInt(value) {
    const hex = value ? (value < 0 ? -value : value).toString(16) : '';
    this.put(Math.ceil(hex.length / 8) * (value < 0 ? -1 : 1));
    for (let end = hex.length; end > 0; end -= 8) this.put(parseInt(hex.substring(end - 8, end), 16));
  }

  /** @param {symbol} symbol */
  #symbol(symbol) {
    const [modules, hosts] = this.connection.symbols;
    const { description } = symbol;
    if (Symbol.keyFor(symbol) !== undefined) {
      this.put(format.SHARED_SYMBOL).put(0);
    } else if (modules.includes(symbol)) {
      this.put(format.MODULE_SYMBOL).put(modules.indexOf(symbol));
    } else {
      const isWellKnown = wellKnown(description) === symbol;
      if (!hosts.includes(symbol)) hosts.push(symbol);
      this.put(isWellKnown ? format.WELL_KNOWN_SYMBOL : format.HOST_SYMBOL).put(hosts.indexOf(symbol));
    }
    this.part(description, 0);
  }

  /**
   * @param {any} value
   * @param {number} flags
   */
  #reference(value, flags) {
    const { handles, references } = this.connection;
    const handle = handles.indexOf(value);
    if (handle !== undefined) return this.put(format.HANDLE).put(handle);
    return this.put(format.REFERENCE)
      .put(references.indexOf(value, flags))
      .put(+(typeof value === 'function'));
  }

  /**
   * @param {any[]} array
   * @param {number} kinds
   * @param {number} flags
   */
  #array(array, kinds, flags) {
    const count = kinds & (1 << format.NUMBER_ARRAY) ? countNumbers(array) : -1;
    const { length } = array;
    if (!this.put(count < 0 ? format.ARRAY : format.NUMBER_ARRAY).#lend(array, !(flags & format.READ_ONLY))) return;
    this.put(length);
    if (count >= 0) {
      const start = this.put(count).#reserve(count);
      const words = this.#words;
      for (let index = 0; index < count; index++) words[start + index] = array[index];
      return;
    }
    for (let index = 0; index < length; index++) {
      if (index in array) this.part(array[index], (flags >> format.YIELDS_SHIFT) & 3);
      else this.put(format.HOLE);
    }
  }

  /**
   * @param {number} tag
   * @param {any} view
   * @param {boolean} isWritten
   */
  #view(tag, view, isWritten) {
    const { loans, pins, references } = this.connection;
    const { buffer, byteOffset, byteLength } = view;
    const unit = view.BYTES_PER_ELEMENT ?? 1;
    const place = pins.locate(view, buffer);
    const span = place ? undefined : loans.spanOf(buffer, byteOffset, byteLength, unit, isWritten);
    if (!this.put(tag).#lend(view, false)) return;
    if (place) {
      this.put(place.offset).put(place.length);
      if (place.pin) return this.put(format.PINNED).put(place.pin.index);
      // The index is the buffer's own, as the module makes a new one each time.
      return this.put(format.ADOPTED).put(byteOffset).put(byteLength).put(references.indexOf([view], 0));
    }
    if (!span) return;
    span.views.push(view);
    return this.put(byteOffset - span.start)
      .put(byteLength / unit)
      .#span(span);
  }

  /** @param {import('./loans.js').Span} span */
  #span(span) {
    this.put(span.isSent ? format.OLD_LOAN : format.NEW_LOAN)
      .put(span.index)
      .put(span.size);
    span.isSent = true;
  }
}
