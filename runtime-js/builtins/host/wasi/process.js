// `process`: https://nodejs.org/api/process.html

import { fromWords } from '../../bigint/digits.js';
import { PLAIN } from '../../objects/attributes.js';
import { createObject, defineGetter, defineMethod, defineToStringTag, defineValue } from '../../objects/define.js';
import { clock } from '../services.js';
import { STDERR, STDOUT, writeText } from '../output.js';
import { CHARACTER_DEVICE, EPIPE, MONOTONIC, nanoseconds, scratch, terminate, word, writeAll } from './calls.js';
import { toBytes } from './encodings.js';
import { PRIVATE_PREFIX, readStrings, startsWith } from './environment.js';
import { throwOutOfRange, throwWrongType } from './errors.js';
import { emit, listen, stopListening } from './events.js';
import { nextTick } from './loop.js';
import { currentDirectory } from './paths.js';

/** The `__filename` of the entry. The compiler sets it. */
export let mainPath = '';

export const process = createObject();

/** @type {(target: any, name: string, length: number, code: (this: any, ...args: any[]) => any) => any} */
const define = (target, name, length, code) => defineMethod(target, name, length, code, PLAIN);

/** @type {any} */
let argv = undefined;

function readArguments() {
  const given = readStrings(true);
  const list = [$arrayLength(given) > 0 ? $item(given, 0) : '', mainPath];
  for (let index = 1; index < $arrayLength(given); index++) $append(list, $item(given, index));
  return list;
}

defineGetter(
  process,
  'argv',
  () => (argv ??= readArguments()),
  (value) => void (argv = value),
);

/** @type {any} */
let env = undefined;

function readEnvironment() {
  const variables = {};
  const entries = readStrings(false);
  for (let index = 0; index < $arrayLength(entries); index++) {
    const entry = $item(entries, index);
    const end = $indexOfUnit(entry, 0x3d, 0);
    if (end < 0 || startsWith(entry, PRIVATE_PREFIX)) continue;
    $put(variables, $toKey($slice(entry, 0, end)), $slice(entry, end + 1, $stringLength(entry)));
  }
  return variables;
}

defineGetter(
  process,
  'env',
  () => (env ??= readEnvironment()),
  (value) => void (env = value),
);

/** @type {number | undefined} */
export let exitCode = undefined;

/** @param {any} value */
export function setExitCode(value) {
  if (value === undefined || value === null) return void (exitCode = undefined);
  const code = typeof value === 'string' && value !== '' && +value === +value ? +value : value;
  if (typeof code !== 'number') return throwWrongType('code', 'of type number');
  exitCode = code === $trunc(code) && $abs(code) < Infinity ? code | 0 : throwOutOfRange('code');
}

let isExiting = false;

/** Tells the listeners, who may change the code, and returns it. */
export function announceExit() {
  if (!isExiting) {
    isExiting = true;
    emit('exit', exitCode ?? 0);
  }
  return exitCode ?? 0;
}

defineGetter(
  process,
  'exitCode',
  () => exitCode,
  (value) => setExitCode(value),
);

define(process, 'exit', 1, (code) => {
  if (code !== undefined) setExitCode(code);
  terminate(announceExit());
});

/**
 * Writes to a standard stream. Once standard output is lost there is no use in going on.
 * @param {number} stream
 * @param {View} bytes
 * @param {number} count
 */
export function writeBytes(stream, bytes, count) {
  const error = writeAll(stream, bytes, 0, count, -1);
  if (error === 0 || stream !== STDOUT) return;
  if (error === EPIPE) terminate(exitCode ?? 0);
  writeAll(STDERR, LOST_OUTPUT, 0, $viewLength(LOST_OUTPUT), -1);
  terminate(1);
}

const LOST_OUTPUT = toBytes('Error: cannot write to standard output\n', undefined);

const StreamPrototype = createObject();

/** @type {(fd: number, data: any, encoding: any, callback: any) => void} */
function write(fd, data, encoding, callback) {
  if (typeof data === 'string' && typeof encoding !== 'string') writeText(fd, data, false);
  else {
    const bytes = toBytes(data, encoding);
    writeBytes(fd, bytes, $viewLength(bytes));
  }
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') nextTick(done, null);
}

defineGetter(StreamPrototype, 'isTTY', function () {
  const isTerminal = $host('wasi fd_fdstat_get', +this.fd, $address(scratch)) === 0;
  return (isTerminal && $element(scratch, 0) === CHARACTER_DEVICE) || undefined;
});

/** @type {(name: string, fd: number) => any} */
function defineStream(name, fd) {
  const stream = createObject(StreamPrototype);
  defineValue(stream, 'fd', fd, PLAIN);
  defineValue(process, name, stream, PLAIN);
  return stream;
}

/** @type {(name: string, fd: number) => void} */
function defineOutput(name, fd) {
  const stream = defineStream(name, fd);
  defineMethod(stream, 'write', 3, (data, encoding, callback) => {
    write(fd, data, encoding, callback);
    return true;
  });
  defineMethod(stream, 'end', 3, (data, encoding, callback) => {
    if (typeof data === 'function') write(fd, '', data, undefined);
    else write(fd, data ?? '', encoding, callback);
    return stream;
  });
  // A write is complete when it returns and one that fails ends the program, so no `drain` or `error` ever comes.
  defineMethod(stream, 'on', 2, () => stream);
  defineMethod(stream, 'once', 2, () => stream);
}

defineStream('stdin', 0);
defineOutput('stdout', STDOUT);
defineOutput('stderr', STDERR);

const on = define(process, 'on', 2, (name, callback) => (listen(name, callback, false), process));
const off = define(process, 'off', 2, (name, callback) => (stopListening(name, callback), process));
define(process, 'once', 2, (name, callback) => (listen(name, callback, true), process));
defineValue(process, 'addListener', on);
defineValue(process, 'removeListener', off);
define(process, 'nextTick', 1, nextTick);
define(process, 'cwd', 0, () => currentDirectory());
define(process, 'uptime', 0, () => clock() / 1000);

const hrtime = define(process, 'hrtime', 1, (since) => {
  const time = nanoseconds(MONOTONIC) - (since === undefined ? 0 : since[0] * 1e9 + since[1]);
  return [$floor(time / 1e9), time - $floor(time / 1e9) * 1e9];
});

define(hrtime, 'bigint', 0, () => {
  nanoseconds(MONOTONIC);
  return fromWords(word(0), word(4), false);
});

defineValue(process, 'platform', 'wasi', PLAIN);
defineValue(process, 'arch', 'wasm32', PLAIN);
// Packages look here for `node`.
defineValue(process, 'versions', {}, PLAIN);
defineToStringTag(process, 'process');
