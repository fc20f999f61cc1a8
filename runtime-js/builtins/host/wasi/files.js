// The synchronous calls of `node:fs` that read and write files: https://nodejs.org/api/fs.html#synchronous-api

import { MAX_BYTES } from '../../binary/views.js';
import { MAX_SAFE_INTEGER } from '../../objects/conversions.js';
import { PLAIN } from '../../objects/attributes.js';
import { createObject, defineMethod } from '../../objects/define.js';
import { createBytes } from '../../strings/units.js';
import { BufferPrototype, partOf } from './buffer.js';
import { DIRECTORY, EBADF, EISDIR, EPIPE, keepAlive, longWord, scratch, transfer, word, writeAll } from './calls.js';
import { copyOf, decode, requireBytes, toBytes, toEncoding } from './encodings.js';
import { check, requireIndex, systemError, throwInvalid, throwOutOfRange } from './errors.js';
import { requirePlace, toPath } from './paths.js';

export const fs = createObject();

/** @type {(name: string, length: number, code: (...args: any[]) => any) => void} */
export const defineCall = (name, length, code) => void defineMethod(fs, name, length, code, PLAIN);

// WASI's ways to open a file, and its rights to one.
const CREATE = 1;
export const ONLY_DIRECTORY = 2;
const EXCLUSIVE = 4;
const TRUNCATE = 8;
const APPEND = 1;
export const FOLLOW_LINKS = 1;
const MAY_INSPECT = (1 << 2) | (1 << 5) | (1 << 21);
const MAY_READ = 1 << 1;
const MAY_WRITE = (1 << 4) | (1 << 6);
export const MAY_LIST = 1 << 14;

const STANDARD_STREAMS = 3;
const FIRST_READ = 1 << 16;

/** @type {(path: string, syscall: string, how: number, rights: number, fdFlags: number) => number} */
export function openPath(path, syscall, how, rights, fdFlags) {
  'use shared';
  const { fd, bytes } = requirePlace(path, syscall);
  const length = $viewLength(bytes);
  const error = $host('wasi path_open', fd, FOLLOW_LINKS, $address(bytes), length, how, rights, 0, fdFlags, $address(scratch));
  keepAlive(bytes);
  check(error, syscall, path);
  return word(0) | 0;
}

/**
 * @param {string} path
 * @param {any} flags Such as `r+` or `wx`.
 */
function open(path, flags) {
  'use shared';
  if (path === '/dev/stdin') return 0;
  if (path === '/dev/stdout') return 1;
  if (path === '/dev/stderr') return 2;
  /** @param {string} letter */
  const has = (letter) => typeof flags === 'string' && $indexOfUnit(flags, $charCode(letter, 0), 0) >= 0;
  if (+has('r') + +has('w') + +has('a') !== 1) throwInvalid('ERR_INVALID_ARG_VALUE', "The argument 'flags' is invalid");
  const how = (has('r') ? 0 : CREATE) | (has('x') ? EXCLUSIVE : has('w') ? TRUNCATE : 0);
  const rights = has('+') ? MAY_READ | MAY_WRITE : has('r') ? MAY_READ : MAY_WRITE;
  return openPath(path, 'open', how, rights | MAY_INSPECT, has('a') ? APPEND : 0);
}

/**
 * The standard streams stay open, since opening one by its path gives the same descriptor.
 * @param {number} fd
 */
export function close(fd) {
  return fd < STANDARD_STREAMS ? 0 : $host('wasi fd_close', fd);
}

/** @param {any} value */
export function toDescriptor(value) {
  return requireIndex(value, 'fd', MAX_BYTES) | 0;
}

/**
 * Fills `scratch` with the status of an open file.
 * @param {number} fd
 */
export function inspectFile(fd) {
  return $host('wasi fd_filestat_get', fd, $address(scratch));
}

/** @type {(fd: number, errno: number) => number} */
function readError(fd, errno) {
  // WASI has no right to read a directory, so it blames the descriptor.
  const isRefused = errno === EBADF || errno === 76;
  return isRefused && inspectFile(fd) === 0 && $element(scratch, 16) === DIRECTORY ? EISDIR : errno;
}

/**
 * The rest of a file, at the start of a buffer that may be longer.
 * @param {number} fd
 * @param {boolean} closes
 */
function readToEnd(fd, closes) {
  'use shared';
  const size = inspectFile(fd) === 0 ? longWord(32) : 0;
  // One byte more, so that finding the end needs no larger buffer.
  let bytes = createBytes($min(size === 0 ? FIRST_READ : size + 1, MAX_BYTES) | 0);
  let length = 0;
  let count;
  while ((count = transfer(false, fd, bytes, length, $viewLength(bytes) - length, -1)) > 0) {
    length = (length + count) | 0;
    if (length < $viewLength(bytes)) continue;
    if (length === MAX_BYTES) break;
    const larger = createBytes($min(length * 2, MAX_BYTES) | 0);
    $copyBytes($viewBuffer(larger), 0, $viewBuffer(bytes), 0, length);
    bytes = larger;
  }
  const error = count < 0 ? readError(fd, -count) : 0;
  if (closes) close(fd);
  check(error, 'read');
  return length === MAX_BYTES ? throwOutOfRange('file size') : partOf(null, bytes, 0, length);
}

/** @type {(fd: number, errno: number) => void} */
function checkWrite(fd, errno) {
  if (errno === 0) return;
  const error = systemError(errno, 'write');
  // If nothing catches that, the program ends quietly.
  error.$isClosedOutput = errno === EPIPE && fd < STANDARD_STREAMS;
  throw error;
}

/** @param {any} options */
function encodingIn(options) {
  'use inline';
  return typeof options === 'string' ? options : options?.encoding;
}

/** @type {(options: any, usual: string) => any} */
function flagIn(options, usual) {
  return ($isObject(options) && options.flag) || usual;
}

/** @type {(file: any, data: any, options: any, flag: string) => void} */
function writeFile(file, data, options, flag) {
  const bytes = toBytes(data, encodingIn(options));
  const fd = typeof file === 'number' ? toDescriptor(file) : open(toPath(file), flagIn(options, flag));
  const error = writeAll(fd, bytes, 0, $viewLength(bytes), -1);
  const closing = typeof file === 'number' ? 0 : close(fd);
  checkWrite(fd, error || closing);
}

/** @param {any} value */
function toPosition(value) {
  if (value === undefined || value === null || value === -1) return -1;
  if (typeof value === 'bigint') return value < 0 ? -1 : requireIndex(+`${value}`, 'position', MAX_SAFE_INTEGER);
  return requireIndex(value, 'position', MAX_SAFE_INTEGER);
}

/** @type {(isWrite: boolean, fd: number, bytes: View, offset: any, length: any, position: any) => number} */
function readOrWrite(isWrite, fd, bytes, offset, length, position) {
  const start = requireIndex(offset ?? 0, 'offset', $viewLength(bytes)) | 0;
  const count = requireIndex(length ?? $viewLength(bytes) - start, 'length', $viewLength(bytes) - start) | 0;
  if (isWrite) {
    checkWrite(fd, writeAll(fd, bytes, start, count, toPosition(position)));
    return count;
  }
  const read = count === 0 ? 0 : transfer(false, fd, bytes, start, count, toPosition(position));
  if (read < 0) throw systemError(readError(fd, -read), 'read');
  return read;
}

/** @type {(isWrite: boolean, fd: any, buffer: any, offset: any, length: any, position: any) => number} */
function withBuffer(isWrite, fd, buffer, offset, length, position) {
  const bytes = requireBytes(buffer, 'buffer');
  if (!$isObject(offset)) return readOrWrite(isWrite, toDescriptor(fd), bytes, offset, length, position);
  return readOrWrite(isWrite, toDescriptor(fd), bytes, offset.offset, offset.length, offset.position);
}

defineCall('readFileSync', 2, (file, options) => {
  const name = encodingIn(options);
  const encoding = name && name !== 'buffer' ? toEncoding(name) : 0;
  const isOpen = typeof file === 'number';
  const bytes = readToEnd(isOpen ? toDescriptor(file) : open(toPath(file), flagIn(options, 'r')), !isOpen);
  return encoding === 0 ? copyOf(BufferPrototype, bytes, $viewLength(bytes)) : decode(bytes, encoding);
});

defineCall('writeFileSync', 3, (file, data, options) => writeFile(file, data, options, 'w'));
defineCall('appendFileSync', 3, (file, data, options) => writeFile(file, data, options, 'a'));
defineCall('openSync', 3, (path, flags) => open(toPath(path), flags ?? 'r'));
defineCall('closeSync', 1, (fd) => check(close(toDescriptor(fd)), 'close'));
defineCall('fsyncSync', 1, (fd) => check($host('wasi fd_sync', toDescriptor(fd)), 'fsync'));

defineCall('readSync', 5, (fd, buffer, offset, length, position) =>
  withBuffer(false, fd, buffer, offset, length, position),
);

defineCall('writeSync', 5, (fd, data, third, fourth, position) => {
  if (typeof data !== 'string') return withBuffer(true, fd, data, third, fourth, position);
  return readOrWrite(true, toDescriptor(fd), toBytes(data, fourth), 0, undefined, third);
});
