// One instance of a module, all that the host knows about it, and the calls into it.
//
// The host's exceptions cross as values if the module could notice them, and otherwise pass straight through it.

import { placeSpan, settleLoans } from './loans.js';
import { refreshStored } from './pins.js';
import { COPIED, createError, read, readValue } from './reader.js';
import { link, serve } from './references.js';
import { createServices } from './services.js';
import { STALE, requireOpen } from './tags.js';
import { fetchMessage } from './writer.js';

export class Connection {
  /** How many calls into the module are under way. */
  depth = 0;
  isClosed = false;
  /** Whether running its jobs is due, in a module that has any. */
  needsJobs = false;
  /**
   * By depth, how much of the shadow stack was in use when a call began.
   * @type {number[]}
   */
  tops = [];
  /**
   * The symbols that have crossed: the module's, and the host's.
   * @type {[symbol[], symbol[]]}
   */
  symbols = [[], []];
  /** @type {Map<number, [reject: Function, resolve: Function, promise: Promise<unknown>]>} */
  promises = new Map();
  /** @type {Map<number, WeakRef<object>>} */
  proxies = new Map();

  // The state of `loans.js`.

  /** @type {import('./loans.js').Loan[]} */
  loans = [];
  /**
   * The loans past the first few by their originals and addresses.
   * @type {Map<object | number, import('./loans.js').Loan>}
   */
  lent = new Map();
  hasLent = false;
  /** Where the current call's loans start. */
  first = 0;
  /** How many loans are ready for the host's code to run. */
  guarded = 0;
  /** Where the loans start that are only copies, which nothing writes back. */
  temporary = Infinity;
  /**
   * The call's arguments, while they are being written.
   * @type {unknown[] | undefined}
   */
  args;

  // That of `pins.js`.

  /**
   * By address.
   * @type {Map<number, import('./pins.js').Pin>}
   */
  pins = new Map();
  /** @type {number[]} */
  freePins = [];
  /**
   * The properties of the host's objects that views were stored in during this call.
   * @type {Map<object, Set<PropertyKey>>}
   */
  stored = new Map();

  // That of `references.js`.

  /** @type {any[]} */
  values = [];
  /**
   * The values that only a call under way refers to.
   * @type {any[]}
   */
  transient = [];
  /**
   * A value has an index for each of the things that it may yield.
   * @type {Map<unknown, number>[]}
   */
  indices = [new Map(), new Map(), new Map(), new Map()];
  /** @type {number[]} */
  free = [];
  untilSweep = 0;
  /**
   * The last exception that passed through the module.
   * @type {unknown}
   */
  thrown;

  /** @type {[Uint8Array<ArrayBuffer>, Uint16Array, Float64Array] | undefined} */
  #views;

  /**
   * @param {WebAssembly.Module} module
   * @param {import('./exports.js').Details} details
   * @param {import('./index.js').InstanceOptions} options
   * @param {WebAssembly.Memory} [memory] The one that it imports.
   */
  constructor(module, details, options, memory) {
    this.details = details;
    this.options = options;
    this.isShared = !!details.memory?.shared;
    /** @type {Record<string, (...numbers: any[]) => unknown>} */
    const services = {
      ...createServices(this),
      ...serve(this),
      fetch: (address, capacity) => fetchMessage(this.views[1], address, capacity),
      lend: (index, address) => placeSpan(this, this.loans[index], address),
      settle: (number, /** @type {0 | 1} */ isFulfilled, address) => {
        const parts = this.promises.get(number);
        this.promises.delete(number);
        try {
          parts?.[isFulfilled](read(this, address, COPIED, readValue));
        } catch (error) {
          parts?.[0](error);
        }
      },
    };
    const imports = Object.create(null);
    for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
      imports[from] ??= Object.create(null);
      imports[from][name] = kind === 'memory' ? memory : from === 'jz' ? services[name] : link(this, from, name);
    }
    try {
      this.instance = new WebAssembly.Instance(module, imports);
    } catch (error) {
      // All that a start function does is claim pages.
      throw error instanceof WebAssembly.RuntimeError ? new RangeError('Out of memory') : error;
    }
    /** @type {Record<string, any>} */
    this.raw = { ...this.instance.exports };
    const { raw } = this;
    /** @type {WebAssembly.Memory | undefined} */
    this.memory = memory ?? raw.memory;
    this.needsJobs = 'jz:jobs' in raw;
    this.tops[0] = raw['jz:top']?.value;
    if (raw['jz:initialize']) run(this, raw['jz:initialize']);
  }

  /** The memory as bytes, code units and words. Growing it empties the old ones, or if it is shared leaves them short. */
  get views() {
    const memory = /** @type {WebAssembly.Memory} */ (this.memory);
    const bytes = this.#views?.[0];
    if (!this.#views || !bytes?.length || (this.isShared && bytes.buffer !== memory.buffer)) {
      const { buffer } = memory;
      this.#views = [new Uint8Array(buffer), new Uint16Array(buffer), new Float64Array(buffer)];
    }
    return this.#views;
  }
}

/**
 * The module's jobs are the host's microtasks: they run once the caller's stack is empty.
 * @param {Connection} connection
 */
async function runJobs(connection) {
  await (connection.needsJobs = false);
  try {
    if (!connection.isClosed) run(connection, connection.raw['jz:jobs']);
    connection.needsJobs = true;
  } catch (error) {
    // The jobs after the one that threw still run.
    runJobs(connection);
    throw error;
  }
}

/**
 * Makes a call into the module, which may borrow the host's values, call back and queue jobs.
 * @template T
 * @param {Connection} connection
 * @param {(a?: any, b?: any) => T} call
 * @param {unknown} [a]
 * @param {unknown} [b]
 */
export function run(connection, call, a, b) {
  const { depth, loans, first, transient } = requireOpen(connection);
  const { length } = transient;
  if (depth > 0) connection.tops[depth] = connection.raw['jz:top']?.value;
  connection.first = loans.length;
  connection.depth++;
  try {
    return call(a, b);
  } catch (error) {
    throw explain(connection, error, depth);
  } finally {
    try {
      if (connection.hasLent) settleLoans(connection);
    } finally {
      connection.depth = depth;
      connection.first = first;
      connection.hasLent &&= depth > 0;
      while (transient.length > length) transient.pop();
    }
    if (connection.stored.size > 0) refreshStored(connection);
    if (connection.needsJobs) runJobs(connection);
  }
}

/**
 * The exception that a trap stands for. Any other error is itself.
 * @param {Connection} connection
 * @param {unknown} error
 * @param {number} [depth] That at which `run` made the call.
 */
export function explain(connection, error, depth = connection.depth && -1) {
  const { 'jz:exception': describe, 'jz:top': top } = connection.raw;
  // An exception that passed through an import has left the shadow stack raised.
  if (top && depth >= 0) top.value = connection.tops[depth];
  const isTrap = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  if (!describe || !isTrap || error === connection.thrown) return error;
  const address = describe(-1);
  if (address > 0) return read(connection, address, COPIED, readValue);
  let message = '';
  for (let unit; (unit = describe(message.length)) >= 0;) message += String.fromCharCode(unit);
  return createError(~address, message);
}

/** @param {Connection} connection */
export function close(connection) {
  if (!connection.isClosed) connection.raw['jz:vacate']?.();
  connection.isClosed = true;
  for (const [reject] of connection.promises.values()) reject(new Error(STALE));
}
