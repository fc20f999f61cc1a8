// What a module has in place of a JavaScript host. None of it is reachable until the compiler links it in.

import { PLAIN } from '../../objects/attributes.js';
import { builtinFunction, defineMethod } from '../../objects/define.js';
import { throwTypeError } from '../../objects/errors.js';
import { Buffer } from './buffer.js';
import { MONOTONIC, REAL_TIME, nanoseconds, scratch, word } from './calls.js';
import './directories.js';
import { fs } from './files.js';
import { clearImmediate, setImmediate } from './loop.js';
import { process, writeBytes } from './process.js';
import { periodAt } from './zone.js';

export { standalone } from '../services.js';
export { awaitResult, describeTrap, resultAsNumber, resultLength } from './library.js';
export { runEventLoop } from './loop.js';
export { mainPath } from './process.js';
export { finishProgram, handleUncaught } from './program.js';
export { lineTable, noteFrame, noteThrow } from './trace.js';

let clockStart = NaN;

/** @type {(bytes: View, count: number) => void} */
function randomBytes(bytes, count) {
  if ($host('wasi random_get', $address(bytes), count) !== 0) throwTypeError('The host has no source of randomness');
}

export const wasiServices = {
  now: () => $floor(nanoseconds(REAL_TIME) / 1e6),
  clock() {
    const time = nanoseconds(MONOTONIC);
    // A microsecond earlier, so that no reading is 0.
    if (clockStart !== clockStart) clockStart = time - 1e3;
    return (time - clockStart) / 1e6;
  },
  /** @param {number} time */
  zoneOffset: (time) => periodAt(time).offset,
  /** @type {(time: number, bytes: View) => number} */
  zoneName(time, bytes) {
    const { name } = periodAt(time);
    const text = name === 'UTC' ? 'Coordinated Universal Time' : name;
    const length = $min($stringLength(text), $viewLength(bytes));
    for (let index = 0; index < length; index++) $setElement(bytes, index, $charCode(text, index));
    return length;
  },
  randomSeed() {
    $host('wasi random_get', $address(scratch), 8);
    return $fromWords(word(4) >>> 2, word(0));
  },
  randomBytes,
  writeBytes,
};

/** The compiler adds these to the global object. */
export const wasiGlobals = {
  process,
  Buffer,
  setImmediate: builtinFunction('setImmediate', 1, setImmediate),
  clearImmediate: builtinFunction('clearImmediate', 1, clearImmediate),
};

/** Node's modules by name. The compiler serves each with the enumerable properties as its exports. */
export const nodeModules = { fs, process, buffer: { Buffer } };

defineMethod(
  process,
  'getBuiltinModule',
  1,
  (name) => {
    if (name === 'fs' || name === 'node:fs') return nodeModules.fs;
    if (name === 'buffer' || name === 'node:buffer') return nodeModules.buffer;
    return name === 'process' || name === 'node:process' ? nodeModules.process : undefined;
  },
  PLAIN,
);
