// One instance of a module, and all that the host knows about it.

import { run } from './calls.js';
import * as format from './format.js';
import { proxyFor } from './handles.js';
import { placeSpan } from './loans.js';
import { read, readValue } from './reader.js';
import { link, serve } from './replies.js';
import { createServices } from './services.js';
import { STALE } from './tags.js';
import { fetchMessage } from './writer.js';

export class Connection {
  /** How many calls into the module are under way. */
  depth = 0;
  isClosed = false;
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
  /** For the reader, which cannot import it: a handle's traps read messages in their turn. */
  proxyFor = proxyFor;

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
          parts?.[isFulfilled](read(this, address, format.COPIED, readValue));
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
    const raw = (this.raw = /** @type {Record<string, any>} */ ({ ...this.instance.exports }));
    /** @type {WebAssembly.Memory | undefined} */
    this.memory = memory ?? raw.memory;
    /** Whether running its jobs is due, in a module that has any. */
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

/** @param {Connection} connection */
export function close(connection) {
  if (!connection.isClosed) connection.raw['jz:vacate']?.();
  connection.isClosed = true;
  for (const [reject] of connection.promises.values()) reject(new Error(STALE));
}
