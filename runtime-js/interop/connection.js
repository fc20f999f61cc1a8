// One instance of a module, and all that the host knows about it.
//
// No import throws into the module: the host's exceptions cross as values.

import * as format from './format.js';
import { Handles } from './handles.js';
import { Loans } from './loans.js';
import { Pins } from './pins.js';
import { COPIED, Reader, createError } from './reader.js';
import { References } from './references.js';
import { createServices } from './services.js';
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
  /** @type {Map<number, { promise: Promise<unknown>, settle: ((value: unknown) => void)[] }>} */
  promises = new Map();
  /**
   * Handles that live as long as the instance.
   * @type {unknown[]}
   */
  kept = [];
  /** How many calls into the module are under way. */
  depth = 0;
  isClosed = false;
  #hasJobs;
  #hasJobsScheduled = false;
  #words = new Float64Array(0);
  #units = new Uint16Array(0);
  #bytes = new Uint8Array(0);

  /**
   * @param {WebAssembly.Module} module
   * @param {import('./index.js').InstanceOptions} options
   */
  constructor(module, options) {
    this.options = options;
    /** @type {Record<string, Function>} */
    const jz = {
      ...createServices(this),
      fetch: (/** @type {number} */ address, /** @type {number} */ capacity) => this.writer.fetch(address, capacity),
      lend: (/** @type {number} */ index, /** @type {number} */ address) => this.loans.place(index, address),
      ask: (/** @type {number} */ operation, /** @type {number} */ address) => this.references.ask(operation, address),
      settle: this.#settle.bind(this),
    };
    this.instance = new WebAssembly.Instance(module, { jz, env: { memory: options.memory } });
    /** @type {Record<string, any>} */
    this.raw = { ...this.instance.exports };
    this.#hasJobs = 'jz:jobs' in this.raw;
    /** @type {WebAssembly.Memory | undefined} */
    this.memory = this.raw.memory ?? options.memory;
    if (this.raw['jz:initialize']) this.run(this.raw['jz:initialize']);
  }

  /** Growing the memory empties the views of its old buffer. */
  #refresh() {
    const { buffer } = /** @type {WebAssembly.Memory} */ (this.memory);
    this.#words = new Float64Array(buffer);
    this.#units = new Uint16Array(buffer);
    this.#bytes = new Uint8Array(buffer);
  }

  get bytes() {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#bytes;
  }

  get units() {
    if (this.#units.length === 0) this.#refresh();
    return this.#units;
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
    return new Reader(this, this.#words, units, address / 8, purpose).run(parse);
  }

  /** Starts a call into the module. `leave` takes what it returns. */
  enter() {
    if (this.isClosed) throw new Error('The handle is from before memory.reset()');
    this.depth++;
    return this.loans.open();
  }

  /** @param {number} outer */
  leave(outer) {
    this.depth--;
    this.loans.close(outer);
    this.pins.refreshStored();
    if (this.#hasJobs && !this.#hasJobsScheduled) {
      // The module's jobs are the host's microtasks: they run once the caller's stack is empty.
      this.#hasJobsScheduled = true;
      Promise.resolve().then(() => this.#runJobs());
    }
  }

  #runJobs() {
    try {
      if (!this.isClosed) this.run(this.raw['jz:jobs']);
    } catch (error) {
      // The jobs after the one that threw still run.
      Promise.resolve().then(() => this.#runJobs());
      throw error;
    } finally {
      this.#hasJobsScheduled = false;
    }
  }

  /**
   * @template T
   * @param {() => T} call Calls into the module.
   */
  run(call) {
    const outer = this.enter();
    try {
      return call();
    } catch (error) {
      throw this.explain(error);
    } finally {
      this.leave(outer);
    }
  }

  /**
   * The exception that a trap stands for. Any other error is itself.
   * @param {unknown} error
   */
  explain(error) {
    const describe = this.raw['jz:exception'];
    if (!(describe && error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message))) return error;
    const address = describe(-1);
    if (address > 0) return this.read(address, COPIED, (reader) => reader.value());
    let message = '';
    for (let unit; (unit = describe(message.length)) >= 0;) message += String.fromCharCode(unit);
    return Object.defineProperty(createError(~address), 'message', {
      value: message,
      writable: true,
      configurable: true,
    });
  }

  /** @param {number} number */
  promiseFor(number) {
    let pending = this.promises.get(number);
    if (!pending) {
      /** @type {((value: unknown) => void)[]} */
      const settle = [];
      pending = { promise: new Promise((resolve, reject) => settle.push(reject, resolve)), settle };
      this.promises.set(number, pending);
    }
    return pending.promise;
  }

  /**
   * @param {number} number
   * @param {number} isFulfilled
   * @param {number} address
   */
  #settle(number, isFulfilled, address) {
    const settle = this.promises.get(number)?.settle;
    this.promises.delete(number);
    try {
      settle?.[isFulfilled](this.read(address, COPIED, (reader) => reader.value()));
    } catch (error) {
      settle?.[0](error);
    }
  }

  /**
   * @param {number} owner
   * @param {number} index
   * @param {string} description
   * @returns {symbol}
   */
  symbolFor(owner, index, description) {
    if (owner === format.SHARED_SYMBOL) return Symbol.for(description);
    if (owner !== format.WELL_KNOWN_SYMBOL) return (this.symbols[owner][index] ??= Symbol(description));
    return /** @type {any} */ (Symbol)[description.slice('Symbol.'.length)] ?? Symbol.for(description);
  }

  close() {
    this.isClosed = true;
    for (const { settle } of this.promises.values()) settle[0](new Error('memory.reset() ended the call'));
  }
}
