// The options of `jz` and `compile`, as the request that `compiler/web/src/request.rs` reads.

import { refusal } from './host.js';
import { toLiteral } from './literal.js';
import { describeMembers } from './members.js';

/** @typedef {import('./host.js').Message} Message */
/** @typedef {0 | 1 | 2 | 3 | 'speed' | 'size' | boolean} Level */

/**
 * @typedef {object} Optimize
 * @property {Level} [level]
 * @property {boolean} [simd] `false` uses no vector instructions.
 * @property {boolean} [tailCall] `false` uses no tail-call instructions.
 * @property {boolean} [exceptions] Either value is met, as no output uses that proposal.
 * @property {boolean} [alloc] `false` omits the allocator's exports.
 * @property {boolean} [fastMath] Lets float results differ from JavaScript's in their rounding.
 */

/**
 * @typedef {object} MemoryOptions
 * @property {number} [initial] In pages of 64 KiB.
 * @property {number} [maximum]
 * @property {boolean} [shared] Compiles for threads.
 * @property {boolean} [import] The module takes its memory from `instantiate`.
 */

/**
 * @typedef {object} Options
 * @property {string} [file] The source's name, for messages and relative imports. One that ends in `.ts` is TypeScript.
 * @property {Record<string, string>} [modules] The sources that it imports, by specifier.
 * @property {Record<string, any>} [imports] Host modules: functions, constants or a whole namespace.
 * @property {Record<string, any>} [define] Constants, bound as global names.
 * @property {'js' | 'wasi' | 'native'} [host]
 * @property {number | WebAssembly.Memory | MemoryOptions} [memory] A number is the initial pages.
 * @property {Level | Optimize} [optimize]
 * @property {number} [randomSeed] Makes `Math.random` reproducible.
 * @property {boolean} [script] The source is a classic, sloppy script.
 * @property {boolean} [names] Keeps the names of functions.
 * @property {boolean} [sourceMap] Puts a source map inside the module.
 * @property {boolean} [wat] `compile` returns text.
 * @property {{ entries?: Message[] } | ((entry: Message) => void)} [warnings]
 * @property {boolean} [why] Also reports what the optimizer declined.
 */

/** What a module for another host imports. It is for `instantiate` alone. */
const WASI = 'wasi_snapshot_preview1';

/** @param {string} message */
const invalid = (message) => refusal('invalid-option', message);

/** @param {Options} options */
export function toRequest(options) {
  if (typeof options !== 'object' || !options) throw invalid('the options are an object');
  const { file = 'input.js', modules = {}, imports = {}, define = {}, host = 'js', memory = {}, ...others } = options;
  const { optimize = true, randomSeed, script, names, sourceMap, wat, warnings, why, ...unknown } = others;
  refuseAny(unknown, 'an option');
  if (randomSeed !== undefined && typeof randomSeed !== 'number') throw invalid('randomSeed is a number');
  if (warnings && Object(warnings) !== warnings) throw invalid('warnings is { entries } or a function');
  return {
    entry: text('file', file),
    modules: entries('modules', modules).map(([name, source]) => [name, sourceText(name, source)]),
    imports: entries('imports', imports)
      .filter(([name]) => name !== WASI)
      .map(([name, namespace]) => {
        if (Object(namespace) !== namespace) throw invalid(`the import \`${name}\` is not an object`);
        return [name, describeMembers(namespace)];
      }),
    defines: entries('define', define).map(([name, value]) => [name, toLiteral(value)]),
    host: text('host', host),
    optimize: text('optimize', typeof optimize === 'object' ? JSON.stringify(optimize) : String(optimize)),
    randomSeed: randomSeed === undefined ? null : bytesOf(randomSeed),
    ...memorySettings(memory),
    ...{ script: !!script, names: !!names, sourceMap: !!sourceMap, wat: !!wat, warnings: !!warnings, why: !!why },
  };
}

/**
 * Sources are UTF-8, which has no lone surrogates.
 * @param {string} file
 * @param {unknown} source
 */
export function sourceText(file, source) {
  if (typeof source !== 'string') throw invalid(`the source of ${file} is not a string; pass the code as text`);
  if (source.isWellFormed()) return source;
  const lines = source.slice(0, source.search(/\p{Surrogate}/u)).split('\n');
  const place = { file, line: lines.length, column: [...lines[lines.length - 1]].length + 1 };
  throw refusal('unreadable', 'a lone surrogate must be written as an escape', place);
}

/** @type {(name: string, value: unknown) => string} */
function text(name, value) {
  if (typeof value !== 'string' || !value.isWellFormed()) throw invalid(`${name} is a string`);
  return value;
}

/** @type {(name: string, value: any) => [string, any][]} */
function entries(name, value) {
  if (typeof value !== 'object' || !value || Symbol.iterator in value) throw invalid(`${name} is a plain object`);
  return Object.entries(value).map(([key, item]) => [text(`a key of ${name}`, key), item]);
}

/** @type {(unknown: object, what: string) => void} */
function refuseAny(unknown, what) {
  for (const name of Object.keys(unknown)) throw invalid(`\`${name}\` is not ${what}`);
}

/** @param {number} number */
function bytesOf(number) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, number);
  return [...new Uint8Array(view.buffer)];
}

/** @param {NonNullable<Options['memory']>} memory */
function memorySettings(memory) {
  if (memory instanceof WebAssembly.Memory) {
    return { importMemory: true, sharedMemory: !(memory.buffer instanceof ArrayBuffer) };
  }
  /** @type {MemoryOptions} */
  const fields = typeof memory === 'object' ? { ...memory } : { initial: memory };
  const { initial, maximum, shared, import: isImported, ...unknown } = fields;
  refuseAny(unknown, 'one of initial, maximum, shared and import');
  if ([initial, maximum].some((pages) => pages !== undefined && pages !== pages >>> 0)) {
    throw invalid('the size of a memory is a whole number of pages');
  }
  return { initialMemory: initial, maxMemory: maximum, importMemory: !!isImported, sharedMemory: !!shared };
}
