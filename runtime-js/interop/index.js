// `jz/interop`: loads the modules that jz compiles. It contains no compiler, and uses no `eval` or `TextDecoder`.

import { Connection, close } from './connection.js';
import { readSection, wrapExports } from './exports.js';
import { createMemory, settle } from './memory.js';
import { readUrl } from './read-url.js';

export { createMemory };

/**
 * @typedef {object} InstanceOptions
 * @property {Record<string, any>} [imports] The host modules that the source was compiled with.
 * @property {unknown} [memory] A `WebAssembly.Memory` for a module that imports its memory. Without one it gets its own.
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
  const [contracts, details] = readSection(module);
  const given = options.memory instanceof WebAssembly.Memory ? options.memory : undefined;
  const imported = details.memory ? (given ?? createMemory(details.memory)) : undefined;
  const connect = () => new Connection(module, details, options, imported);
  let connection = connect();
  if (given && !imported && connection.memory) throw new TypeError('The module does not import its memory');
  const [exports, bind] = wrapExports(connection, contracts);
  const restart = () => {
    close(connection);
    bind((connection = connect()));
  };
  return {
    exports,
    memory: connection.memory ? settle(() => connection, restart, imported) : null,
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
