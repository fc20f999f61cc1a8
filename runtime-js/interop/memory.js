// The `memory` of an instance.

import { FIRST_VIEW, LAST_VIEW } from './format.js';
import { NAMES } from './tags.js';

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

/**
 * @param {() => import('./connection.js').Connection} current
 * @param {() => void} restart
 * @returns {Memory}
 */
export function createMemory(current, restart) {
  const measure = () => {
    const { raw, references } = current();
    const used = raw['jz:collect']?.() ?? 0;
    return references.sweep() ? (raw['jz:collect']?.() ?? 0) : used;
  };
  let atStart = current().raw['jz:initialize'] ? measure() : 0;
  /** @type {any} */
  const memory = {
    get used() {
      return Math.max(measure() - atStart, 0);
    },
    get buffer() {
      return current().bytes.buffer;
    },
    reset() {
      if (current().depth > 0) throw new Error('memory.reset() cannot run during a call');
      restart();
      atStart &&= measure();
    },
    release: (/** @type {ArrayBufferView} */ view) => current().pins.release(view),
    refresh: (/** @type {ArrayBufferView} */ view) => current().pins.refresh(view),
  };
  for (let tag = FIRST_VIEW; tag < LAST_VIEW; tag++) {
    memory[NAMES[tag]] = (/** @type {number | ArrayLike<any>} */ source) => {
      const view = current().pins.allocate(tag, typeof source === 'number' ? source : source.length);
      if (typeof source !== 'number') view.set(source);
      return view;
    };
  }
  return memory;
}
