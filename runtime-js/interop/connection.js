// One instance of a module, and all that the host knows about it.
//
// The host's exceptions cross as values if the module could notice them, and otherwise pass straight through it.

import * as format from './format.js';
import { Handles } from './handles.js';
import { Loans } from './loans.js';
import { Pins } from './pins.js';
import { COPIED, Reader, createError, readValue } from './reader.js';
import { References } from './references.js';
import { createServices } from './services.js';
import { wellKnown } from './tags.js';
import { Writer } from './writer.js';

export class Connection {
  loans = new Loans(this);
  pins = new Pins(this);
  handles = new Handles(this);
  references = new References(this);
  writer = new Writer(this);
  /**
   * The symbols that have crossed: the module's, and the host's.
   * @type {[symbol[], symbol[]]}
   */
  symbols = [[], []];
  /**
   * Each with the functions that reject and resolve it.
   * @type {Map<number, [Function, Function, Promise<unknown>]>}
   */
  #promises = new Map();
  /** How many calls into the module are under way. */
  depth = 0;
  isClosed = false;
  isShared = false;
  /** Whether running its jobs is due, in a module that has any. */
  #needsJobs = false;
  /**
   * By depth, how much of the shadow stack was in use when a call began.
   * @type {number[]}
   */
  #tops = [];
  #words = new Float64Array(0);
  #units = new Uint16Array(0);
  #bytes = new Uint8Array(0);

  /**
   * @param {WebAssembly.Module} module
   * @param {import('./exports.js').Details} details
   * @param {import('./index.js').InstanceOptions} options
   * @param {WebAssembly.Memory} [memory] The one that it imports.
   */
  constructor(module, details, options, memory) {
    this.details = details;
    this.options = options;
    /** @type {Record<string, Function>} */
    const services = {
      ...createServices(this),
      ...this.references.serve(),
      fetch: (/** @type {number} */ address, /** @type {number} */ capacity) => this.writer.fetch(address, capacity),
      lend: (/** @type {number} */ index, /** @type {number} */ address) => this.loans.place(index, address),
      settle: this.#settle.bind(this),
    };
    const imports = Object.create(null);
    for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
      imports[from] ??= Object.create(null);
      imports[from][name] =
        kind === 'memory' ? memory : from === 'jz' ? services[name] : this.references.link(from, name);
    }
    try {
      this.instance = new WebAssembly.Instance(module, imports);
    } catch (error) {
      // All that a start function does is claim pages.
      throw error instanceof WebAssembly.RuntimeError ? new RangeError('Out of memory') : error;
    }
    /** @type {Record<string, any>} */
    const raw = (this.raw = { ...this.instance.exports });
    /** @type {WebAssembly.Memory | undefined} */
    this.memory = memory ?? raw.memory;
    this.isShared = !!details.memory?.shared;
    this.#needsJobs = 'jz:jobs' in raw;
    this.#tops[0] = raw['jz:top']?.value;
    if (raw['jz:initialize']) this.run(raw['jz:initialize']);
  }

  /** Growing the memory empties the views of its old buffer, or if it is shared leaves them short. */
  get bytes() {
    const memory = /** @type {WebAssembly.Memory} */ (this.memory);
    if (this.#bytes.length === 0 || (this.isShared && this.#bytes.buffer !== memory.buffer)) {
      const { buffer } = memory;
      this.#words = new Float64Array(buffer);
      this.#units = new Uint16Array(buffer);
      this.#bytes = new Uint8Array(buffer);
    }
    return this.#bytes;
  }

  get units() {
    return this.bytes && this.#units;
  }

  /**
   * Reads the message at an address. `parse` may run twice.
   * @template T
   * @param {number} address
   * @param {number} purpose One of those in `reader.js`.
   * @param {(reader: Reader) => T} parse
   */
  read(address, purpose, parse) {
    const { units } = this;
    return new Reader(this, this.#words, units, address >>> 3, purpose).run(parse);
  }

  #runJobs() {
    try {
      if (!this.isClosed) this.run(this.raw['jz:jobs']);
      this.#needsJobs = true;
    } catch (error) {
      // The jobs after the one that threw still run.
      Promise.resolve().then(() => this.#runJobs());
      throw error;
    }
  }

  /**
   * Makes a call into the module, which may borrow the host's values, call back and queue jobs.
   * @template T
   * @param {(a?: any, b?: any) => T} call
   * @param {unknown} [a]
   * @param {unknown} [b]
   */
  run(call, a, b) {
    if (this.isClosed) throw new Error('The handle is from before memory.reset()');
    const { depth, loans } = this;
    const { transient } = this.references;
    const { length } = transient;
    if (depth > 0) this.#tops[depth] = this.raw['jz:top']?.value;
    const outer = loans.open();
    this.depth++;
    try {
      return call(a, b);
    } catch (error) {
      throw this.explain(error, depth);
    } finally {
      this.depth = depth;
      loans.close(outer);
      while (transient.length > length) transient.pop();
      this.pins.refreshStored();
      if (this.#needsJobs) {
        // The module's jobs are the host's microtasks: they run once the caller's stack is empty.
        this.#needsJobs = false;
        Promise.resolve().then(() => this.#runJobs());
      }
    }
  }

  /**
   * The exception that a trap stands for. Any other error is itself.
   * @param {unknown} error
   * @param {number} [depth] That at which `run` made the call.
   */
  explain(error, depth = this.depth && -1) {
    const { 'jz:exception': describe, 'jz:top': top } = this.raw;
    // An exception that passed through an import has left the shadow stack raised.
    if (top && depth >= 0) top.value = this.#tops[depth];
    const isTrap = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
    if (!describe || !isTrap || error === this.references.thrown) return error;
    const address = describe(-1);
    if (address > 0) return this.read(address, COPIED, readValue);
    let message = '';
    for (let unit; (unit = describe(message.length)) >= 0; ) message += String.fromCharCode(unit);
    return createError(~address, message);
  }

  /** @param {number} number */
  promiseFor(number) {
    if (!this.#promises.has(number)) {
      /** @type {any} */
      const parts = [];
      parts.push(new Promise((resolve, reject) => parts.push(reject, resolve)));
      this.#promises.set(number, parts);
    }
    return this.#promises.get(number)?.[2];
  }

  /**
   * @param {number} number
   * @param {0 | 1} isFulfilled
   * @param {number} address
   */
  #settle(number, isFulfilled, address) {
    const parts = this.#promises.get(number);
    this.#promises.delete(number);
    try {
      parts?.[isFulfilled](this.read(address, COPIED, readValue));
    } catch (error) {
      parts?.[0](error);
    }
  }

  /**
   * @param {number} owner
   * @param {number} index
   * @param {string} description
   * @returns {symbol}
   */
  symbolFor(owner, index, description) {
    if (owner < format.SHARED_SYMBOL) return (this.symbols[owner][index] ??= Symbol(description));
    return (owner === format.WELL_KNOWN_SYMBOL && wellKnown(description)) || Symbol.for(description);
  }

  close() {
    if (!this.isClosed) this.raw['jz:vacate']?.();
    this.isClosed = true;
    for (const [reject] of this.#promises.values()) reject(new Error('memory.reset() ended the call'));
  }
}
