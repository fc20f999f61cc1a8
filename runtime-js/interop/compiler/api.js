// What `jz` exports, once the compiler is loaded.

import { createMemory, instantiate } from '../index.js';
import { build } from './build.js';
import { sourceText, toRequest } from './options.js';
import { expandTemplate } from './template.js';

export { instantiate };

/** @typedef {import('./options.js').Options} Options */
/** @typedef {import('./host.js').Message} Message */
/** @typedef {import('../index.js').Instance} Instance */
/** @typedef {Error & Pick<Message, 'code' | 'file' | 'line' | 'column' | 'rendered'>} CompileError */

/**
 * Compiles a source to WebAssembly's text format.
 * @overload
 * @param {string} source
 * @param {Options & { wat: true }} options
 * @returns {string}
 */
/**
 * Compiles a source to WebAssembly.
 * @overload
 * @param {string} source
 * @param {Options & { wat?: false }} [options]
 * @returns {Uint8Array<ArrayBuffer>}
 */
/**
 * @overload
 * @param {string} source
 * @param {Options} [options]
 * @returns {string | Uint8Array<ArrayBuffer>}
 */
/**
 * @param {string} source
 * @param {Options} options
 */
export function compile(source, options = {}) {
  const request = toRequest(options);
  request.modules.push([request.entry, sourceText(request.entry, source)]);
  const { bytes } = build(request, options);
  return options.wat ? new TextDecoder().decode(bytes) : bytes;
}

/**
 * Compiles and instantiates a source.
 * @overload
 * @param {string} source
 * @param {Options} [options]
 * @returns {Instance}
 */
/**
 * Compiles and instantiates a template. Its values are compiled in as data, and its functions are imported.
 * @overload
 * @param {TemplateStringsArray} strings
 * @param {...any[]} values
 * @returns {Instance}
 */
/**
 * @param {any} first
 * @param {any[]} rest
 */
function jz(first, ...rest) {
  const { source, options } = first?.raw ? expandTemplate(first, rest) : { source: first, options: rest[0] ?? {} };
  return instantiate(compile(source, { ...options, wat: false }), options);
}

jz.compile = compile;
jz.memory = createMemory;

export default jz;
