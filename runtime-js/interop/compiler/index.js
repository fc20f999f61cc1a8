// `jz`: compiles source text, in Node and in browsers. Importing it loads `jz.wasm`.

import { instantiate } from '../index.js';
import { runCompiler } from './host.js';
import { toLiteral } from './literal.js';

export { instantiate };

/** @typedef {import('./host.js').Message} Message */
/** @typedef {0 | 1 | 2 | 3 | 'speed' | 'size'} Level */

/**
 * @typedef {object} Options
 * @property {string} [file] The source's name, in messages and for relative imports. One that ends in `.ts` is TypeScript.
 * @property {Record<string, string>} [modules] The sources that it imports.
 * @property {Record<string, any>} [imports] Host modules: functions, constants or a whole namespace.
 * @property {Record<string, any>} [define] Constants, bound as global names.
 * @property {boolean | Level | { level?: Level, simd?: boolean, tailCall?: boolean, exceptions?: boolean }} [optimize]
 * @property {number | { initial?: number, maximum?: number }} [memory] In pages of 64 KiB.
 * @property {'js'} [host]
 * @property {number} [randomSeed] Makes `Math.random` reproducible.
 * @property {boolean} [names] Keeps the names of functions.
 * @property {boolean} [wat] Gives text.
 * @property {{ entries?: Message[] } | ((message: Message) => void)} [warnings]
 * @property {boolean} [why] Adds what the optimizer declined to the warnings.
 */

const OPTIONS = 'file modules imports define optimize memory host randomSeed names wat warnings why'.split(' ');
/** The host module that holds the functions of a template. */
const TEMPLATE = 'jz:template';

/**
 * @overload
 * @param {string} source
 * @param {Options & { wat: true }} options
 * @returns {string}
 */
/**
 * @overload
 * @param {string} source
 * @param {Options} [options]
 * @returns {Uint8Array<ArrayBuffer>}
 */
/**
 * @param {string} source
 * @param {Options} options
 */
export function compile(source, options = {}) {
  const bytes = build(source, options, []);
  return options.wat ? new TextDecoder().decode(bytes) : bytes;
}

/**
 * Compiles and instantiates. As a template's tag, it compiles values in as data and imports functions.
 * @param {string | TemplateStringsArray} source
 * @param {any[]} rest The options, or the template's values.
 * @returns {import('../index.js').Instance}
 */
export default function jz(source, ...rest) {
  if (!Array.isArray(source)) return instantiate(build(source, { ...rest[0], wat: false }, []), rest[0]);
  const names = rest.map((_, index) => `__jz_${index}`);
  const bindings = rest.map((value, index) => /** @type {[string, string]} */ ([names[index], bind(TEMPLATE, `${index}`, value)]));
  const text = String.raw(/** @type {any} */ (source), ...names.map((name) => `(${name})`));
  return instantiate(build(text, {}, bindings), { imports: { [TEMPLATE]: rest } });
}

/**
 * @param {unknown} source
 * @param {Options} options
 * @param {[name: string, expression: string][]} bindings
 */
function build(source, options, bindings) {
  if (typeof source !== 'string') throw new TypeError('The source must be a string');
  const { file = 'input.js', modules = {}, imports = {}, define = {}, warnings } = options;
  const hostModules = Object.entries(imports).map(([name, namespace]) => [name, hostModule(name, namespace)]);
  const { status, stdout, stderr, messages } = runCompiler({
    args: ['jz', ...flags(options), '-o', '-', '--', file],
    modules: [...Object.entries(modules), ...hostModules, [file, source]].map(([name, text]) => [name, wellFormed(text)]),
    defines: [...bindings, ...Object.entries(define).map(([name, value]) => /** @type {[string, string]} */ ([name, toLiteral(value)]))],
    hostImports: hostModules.length > 0 || bindings.length > 0,
  });
  for (const message of messages.filter(({ severity }) => severity !== 'error')) {
    if (typeof warnings === 'function') warnings(message);
    else if (warnings) (warnings.entries ??= []).push(message);
  }
  if (status === 0) return stdout;
  const error = messages.find(({ severity }) => severity === 'error');
  if (!error) throw new TypeError(`Invalid options: ${stderr.split('\n')[0].replace('error: ', '')}`);
  const { code, message, line, column, rendered } = error;
  const text = error.file ? `${error.file}:${line}:${column}: ${message}` : message;
  throw Object.assign(new (code === 'syntax' ? SyntaxError : Error)(text), { code, file: error.file, line, column, rendered });
}

/** @param {Options} options */
function flags(options) {
  const { optimize = true, memory = {}, host = 'js' } = options;
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new TypeError(`Unknown option: ${unknown}`);
  if (host !== 'js') throw new TypeError("The only host is 'js'");
  const { initial, maximum, ...others } = typeof memory === 'number' ? { initial: memory, maximum: undefined } : memory;
  if (memory instanceof WebAssembly.Memory || Object.values(others).some(Boolean)) {
    throw new TypeError('A module has a memory of its own: the option memory takes pages, or { initial, maximum }');
  }
  const level = typeof optimize === 'boolean' ? 2 * +optimize : optimize;
  return [
    `-O${typeof level === 'object' ? JSON.stringify(level) : level}`,
    ...(initial === undefined ? [] : [`--memory=${initial}`]),
    ...(maximum === undefined ? [] : [`--max-memory=${maximum}`]),
    .../** @type {const} */ (['names', 'wat', 'why']).filter((flag) => options[flag]).map((flag) => `--${flag}`),
  ];
}

/**
 * @param {string} module
 * @param {string} name
 * @param {unknown} value
 */
function bind(module, name, value) {
  return typeof value === 'function' ? `__jz_import(${toLiteral(module)}, ${toLiteral(name)})` : toLiteral(value);
}

/**
 * @param {string} module
 * @param {Record<string, unknown>} namespace
 */
function hostModule(module, namespace) {
  // `Math` has no enumerable members, and `console` has internals that are not data.
  const isOffered = (/** @type {string} */ name) =>
    typeof namespace[name] !== 'object' || Object.prototype.propertyIsEnumerable.call(namespace, name);
  const declare = (/** @type {string} */ name, /** @type {number} */ index) =>
    `const $${index} = ${bind(module, name, namespace[name])};\nexport { $${index} as ${toLiteral(name)} };\n`;
  return `export {};\n${Object.getOwnPropertyNames(namespace).filter(isOffered).map(declare).join('')}`;
}

/**
 * UTF-8 has no lone surrogates. Wherever source can have one, its escape means the same.
 * @param {string} text
 */
function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
}
