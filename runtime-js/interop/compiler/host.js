// Runs `jz.wasm`, whose source is `compiler/web`. Each compile has an instance of its own, so a failed one leaves nothing.

import { readUrl } from '../read-url.js';

const compiler = await WebAssembly.compile(await readUrl(new URL('../../../dist/jz.wasm', import.meta.url)));

/**
 * @typedef {object} Request
 * @property {string[]} args The command line, from the program's name on.
 * @property {string} [directory] With one, sources are files.
 * @property {[name: string, text: string][]} [modules]
 * @property {[name: string, expression: string][]} [defines]
 * @property {boolean} [hostImports]
 */

/**
 * @typedef {object} Message
 * @property {'error' | 'warning' | 'remark'} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 * @property {string} rendered With excerpts of the source.
 */

/**
 * @typedef {object} Outcome
 * @property {number} status
 * @property {Uint8Array<ArrayBuffer>} stdout
 * @property {string} stderr
 * @property {Message[]} messages
 * @property {[path: string, bytes: Uint8Array][]} files
 * @property {string[]} sources
 */

/**
 * @param {Request} request
 * @param {((path: string) => string | Uint8Array)[]} fileSystem What answers each question of `host.rs` after the first.
 * @returns {Outcome}
 */
export function runCompiler(request, fileSystem = []) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const answerers = [() => JSON.stringify(request), ...fileSystem];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const emitted = [];
  /** @type {Uint8Array} */
  let answer;
  /** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
  const bytesAt = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  /** @type {Record<string, (...args: number[]) => unknown>} */
  const host = {
    ask(question, address, length) {
      try {
        const found = answerers[question](decoder.decode(bytesAt(address, length)));
        answer = typeof found === 'string' ? encoder.encode(found) : found;
        return answer.length;
      } catch (/** @type {any} */ error) {
        if (!error.code) throw error;
        answer = encoder.encode(error.code);
        return ~answer.length;
      }
    },
    answer: (address) => bytesAt(address, answer.length).set(answer),
    emit: (address, length) => emitted.push(bytesAt(address, length).slice()),
    clock: () => performance.now(),
  };
  /** @type {any} */
  const exports = new WebAssembly.Instance(compiler, { ...unusedImports(), host }).exports;
  try {
    exports.run();
  } catch (error) {
    return failure(error, emitted.length > 0 ? decoder.decode(emitted.at(-1)) : undefined);
  }
  const { paths, ...outcome } = JSON.parse(decoder.decode(emitted.pop()));
  const files = paths.map((/** @type {string} */ path, /** @type {number} */ index) => [path, emitted[index]]);
  return { ...outcome, stdout: emitted.pop(), files };
}

/** A library's clock links against wasm-bindgen. The compiler never reads it. */
function unusedImports() {
  /** @type {Record<string, Record<string, () => never>>} */
  const imports = {};
  for (const { module, name } of WebAssembly.Module.imports(compiler)) {
    (imports[module] ??= {})[name] = () => {
      throw new Error(`${name} was called`);
    };
  }
  return imports;
}

/**
 * @param {any} trap
 * @param {string | undefined} panic
 * @returns {Outcome}
 */
function failure(trap, panic) {
  // The engine's stack ends in a RangeError or an InternalError, and the one in memory in an access out of bounds.
  const isOverflow = !panic && /stack|recursion|out of bounds/i.test(trap.message);
  const [code, message] = isOverflow
    ? ['too-deep', "the code is nested too deeply for this engine's stack; the native jz takes more"]
    : ['internal', `this is a fault in jz: ${panic ?? trap.message}`];
  const rendered = `error[${code}]: ${message}`;
  /** @type {Message} */
  const error = { severity: 'error', code, message, file: null, line: null, column: null, rendered };
  return { status: 1, stdout: new Uint8Array(0), stderr: `${rendered}\n`, messages: [error], files: [], sources: [] };
}
