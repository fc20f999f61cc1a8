// `jz/interop`: loads the modules that jz compiles. It contains no compiler, and uses no `eval` or `TextDecoder`.

import { Connection } from './connection.js';
import { readContracts, wrapExports } from './exports.js';
import { createMemory } from './memory.js';
import { readUrl } from './read-url.js';

/**
 * @typedef {object} InstanceOptions
 * @property {number} [randomSeed] Makes `Math.random` reproducible.
 */

/**
 * @typedef {object} Instance
 * @property {Record<string, any>} exports
 * @property {import('./memory.js').Memory | null} memory Null if the module needs none.
 * @property {WebAssembly.Instance} instance
 * @property {WebAssembly.Module} module
 */

/**
 * Instantiates a module and runs what is left of its initialization.
 * @param {BufferSource | WebAssembly.Module} wasm
 * @param {InstanceOptions} [options]
 * @returns {Instance}
 */
export function instantiate(wasm, options = {}) {
  const module = wasm instanceof WebAssembly.Module ? wasm : new WebAssembly.Module(wasm);
  const contracts = readContracts(module);
  let connection = new Connection(module, options);
  const { exports, bind } = wrapExports(connection, contracts);
  const restart = () => {
    const fresh = new Connection(module, options);
    connection.close();
    bind((connection = fresh));
  };
  return {
    exports,
    memory: connection.memory ? createMemory(() => connection, restart) : null,
    module,
    get instance() {
      return connection.instance;
    },
  };
}

/**
 * Reads or fetches a module, and instantiates it.
 * @param {URL} url
 * @param {InstanceOptions} [options]
 */
export async function load(url, options) {
  return instantiate(await WebAssembly.compile(await readUrl(url)), options);
}
