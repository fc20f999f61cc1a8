// The `memory` of an instance.

import { run } from './calls.js';
import { FIRST_VIEW, LAST_VIEW } from './format.js';
import { addPin, createView, nextIndex, refresh, release } from './pins.js';
import { sweep } from './references.js';
import { NAMES, viewClass } from './tags.js';

/**
 * @template View
 * @typedef {(lengthOrElements: number | ArrayLike<any>) => View} Allocator
 */

/**
 * @typedef {object} Memory
 * @property {number} used The live bytes beyond the state after start-up. Reading it collects garbage.
 * @property {ArrayBuffer} buffer
 * @property {() => void} reset Returns the module to its state after start-up.
 * @property {(view: ArrayBufferView) => void} release Lets the module reuse the storage of a view.
 * @property {<View extends ArrayBufferView>(view: View) => View} refresh Replaces a view that growth has detached.
 * @property {Allocator<Int8Array>} Int8Array
 * @property {Allocator<Uint8Array>} Uint8Array
 * @property {Allocator<Uint8ClampedArray>} Uint8ClampedArray
 * @property {Allocator<Int16Array>} Int16Array
 * @property {Allocator<Uint16Array>} Uint16Array
 * @property {Allocator<Int32Array>} Int32Array
 * @property {Allocator<Uint32Array>} Uint32Array
 * @property {Allocator<Float32Array>} Float32Array
 * @property {Allocator<Float64Array>} Float64Array
 * @property {Allocator<BigInt64Array>} BigInt64Array
 * @property {Allocator<BigUint64Array>} BigUint64Array
 */

/** @typedef {import('./connection.js').Connection} Connection */
/** @typedef {[current: () => Connection, restart: () => void, atStart: number]} Tenant */

/** A shared memory must have a maximum. */
const MAX_PAGES = 65536;

/**
 * The instances on this thread that live in each memory.
 * @type {WeakMap<object, Tenant[]>}
 */
const tenancies = new WeakMap();

/**
 * One memory for several modules.
 * @param {{ initial?: number, maximum?: number, shared?: boolean }} [limits] In pages.
 * @returns {Memory & WebAssembly.Memory}
 */
export function createMemory({ initial, maximum, shared } = {}) {
  return equip(new WebAssembly.Memory({ initial: initial || 1, maximum: maximum ?? MAX_PAGES, shared }));
}

/** @param {Connection} connection */
function measure(connection) {
  const collect = () => connection.raw['jz:collect']?.() ?? 0;
  const used = collect();
  return sweep(connection) ? collect() : used;
}

/**
 * Adds an instance to the memory that it imports, or makes the `memory` of one that has its own.
 * @param {() => Connection} current
 * @param {() => void} restart
 * @param {any} memory
 * @returns {Memory}
 */
export function settle(
  current,
  restart,
  memory = {
    get buffer() {
      return current().views[0].buffer;
    },
  },
) {
  /** @type {Tenant[]} */ (tenancies.get(equip(memory))).push([current, restart, measure(current())]);
  return memory;
}

/**
 * A view of new storage, with the same elements.
 * @param {Connection} connection
 * @param {import('./pins.js').ViewClass} View
 * @param {Uint8Array} elements
 */
function allocate(connection, View, elements) {
  const { byteLength, length } = elements;
  if (byteLength >= 2 ** 31) throw new RangeError('Out of memory');
  const address = run(connection, connection.raw['jz:allocate'], byteLength, nextIndex(connection));
  const view = createView({ pin: addPin(connection, address, byteLength), View, offset: 0, length });
  view.set(elements);
  return view;
}

/** @param {any} memory */
function equip(memory) {
  if (tenancies.has(memory)) return memory;
  /** @type {Tenant[]} */
  const tenants = [];
  tenancies.set(memory, tenants);
  for (let tag = FIRST_VIEW; tag < LAST_VIEW; tag++) {
    memory[NAMES[tag]] = (/** @type {number | ArrayLike<any>} */ source) => {
      const connection = tenants.map(([current]) => current()).find(({ raw }) => raw['jz:allocate']);
      if (!connection && !(memory.buffer instanceof ArrayBuffer)) throw new Error('No module in the memory allocates');
      const View = viewClass(tag);
      const view = new View(source);
      return connection && view.length > 0 ? allocate(connection, View, view) : view;
    };
  }
  memory.release = release;
  memory.refresh = refresh;
  memory.reset = () => {
    if (tenants.some(([current]) => current().depth)) throw new Error('memory.reset() cannot run during a call');
    for (const tenant of tenants) {
      tenant[1]();
      tenant[2] = measure(tenant[0]());
    }
  };
  const get = () => tenants.reduce((sum, [current, , atStart]) => sum + Math.max(measure(current()) - atStart, 0), 0);
  return Object.defineProperty(memory, 'used', { get });
}
