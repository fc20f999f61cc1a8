// Runs `jz.wasm`, whose source is `compiler/web`.

/** An instance whose memory has grown past this is dropped after its compile, as a memory cannot shrink. */
const KEPT_BYTES = 256 << 20;

/**
 * @typedef {object} Message
 * @property {'error' | 'warning' | 'remark'} severity
 * @property {string} code Stable across releases.
 * @property {string} message
 * @property {string} [file]
 * @property {number} [line] From 1.
 * @property {number} [column] From 1, in code points.
 * @property {string} rendered With excerpts of the source, as the command prints it.
 */

/** @typedef {(path: string) => string | Uint8Array} Answerer */

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @type {WebAssembly.Module} */
let compiler;
/** @type {ReturnType<typeof connect> | undefined} */
let idle;

/** @param {WebAssembly.Module} module */
export function useCompiler(module) {
  compiler = module;
}

/**
 * Calls an export. A trap is thrown as the error of a failed compile.
 * @param {'jz_compile' | 'jz_command'} name
 * @param {object} request
 * @param {Answerer[]} fileSystem What answers each `Question` of `host.rs` that is about a path.
 * @returns {{ parts: Uint8Array<ArrayBuffer>[], result: any }}
 */
export function runCompiler(name, request, fileSystem = []) {
  const connection = idle ?? connect();
  idle = undefined;
  const parts = connection.call(name, [() => JSON.stringify(request), ...fileSystem]);
  if (connection.size() <= KEPT_BYTES) idle = connection;
  return { parts, result: JSON.parse(decoder.decode(parts.pop())) };
}

/** @param {Message} error */
export function toError({ code, message, file, line, column, rendered }) {
  const Class = code === 'syntax' ? SyntaxError : code === 'invalid-option' ? TypeError : Error;
  const text = file === undefined ? message : `${file}:${line}:${column}: ${message}`;
  return Object.assign(new Class(text), { code, file, line, column, rendered });
}

/**
 * An error that the compiler itself did not report.
 * @param {string} code
 * @param {string} message
 * @param {{ file: string, line: number, column: number }} [place]
 */
export function refusal(code, message, place) {
  return toError({ severity: 'error', code, message, ...place, rendered: `error[${code}]: ${message}` });
}

function connect() {
  /** @type {{ answerers: Answerer[], parts: Uint8Array<ArrayBuffer>[], answer: Uint8Array, panic?: string }} */
  let current;
  /** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
  const bytesAt = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length >>> 0);
  /** @type {Record<string, (...args: number[]) => unknown>} */
  const host = {
    ask(question, address, length) {
      try {
        const found = current.answerers[question](decoder.decode(bytesAt(address, length)));
        current.answer = typeof found === 'string' ? encoder.encode(found) : found;
        return current.answer.length;
      } catch (/** @type {any} */ error) {
        if (typeof error.code !== 'string') throw error;
        current.answer = encoder.encode(error.code);
        return ~current.answer.length;
      }
    },
    answer: (address) => bytesAt(address, current.answer.length).set(current.answer),
    emit: (address, length) => current.parts.push(bytesAt(address, length).slice()),
    panic: (address, length) => (current.panic = decoder.decode(bytesAt(address, length))),
    clock: () => performance.now(),
  };
  /** @type {any} */
  const exports = new WebAssembly.Instance(compiler, { host }).exports;
  return {
    size: () => exports.memory.buffer.byteLength,
    /** @type {(name: string, answerers: Answerer[]) => Uint8Array<ArrayBuffer>[]} */
    call(name, answerers) {
      current = { answerers, parts: [], answer: new Uint8Array(0) };
      try {
        exports[name]();
      } catch (/** @type {any} */ trap) {
        throw explain(trap, current.panic);
      }
      return current.parts;
    },
  };
}

/**
 * @param {Error} trap
 * @param {string | undefined} panic
 */
function explain(trap, panic) {
  if (panic !== undefined) return refusal('internal', `this is a fault in jz: ${panic}`);
  // The engine's stack ends in a RangeError or, in Firefox, an InternalError; the one in memory ends out of bounds.
  if (/stack|recursion|out of bounds/i.test(trap.message)) {
    return refusal('too-deep', "the code is nested too deeply for this engine's stack; the jz command takes more");
  }
  // Rust aborts without a panic only when it cannot allocate.
  if (trap instanceof WebAssembly.RuntimeError) return refusal('no-memory', 'the compiler ran out of memory');
  return trap;
}
