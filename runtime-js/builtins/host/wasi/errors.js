// Errors with Node's codes and wording.

import { PLAIN } from '../../objects/attributes.js';
import { ErrorPrototype, RangeErrorPrototype, TypeErrorPrototype, createError } from '../../objects/errors.js';

/**
 * Each line has WASI's number and Linux's as characters above the space, then the code and the description.
 * A refusal by the sandbox is a denied permission.
 */
let table = '';

/** @type {(wasi: number, linux: number, text: string) => void} */
function add(wasi, linux, text) {
  table += `${$charString(0x20 + wasi)}${$charString(0x20 + linux)}${text}\n`;
}

add(2, 13, 'EACCES: permission denied');
add(76, 13, 'EACCES: permission denied');
add(8, 9, 'EBADF: bad file descriptor');
add(10, 16, 'EBUSY: resource busy or locked');
add(19, 122, 'EDQUOT: disk quota exceeded');
add(20, 17, 'EEXIST: file already exists');
add(22, 27, 'EFBIG: file too large');
add(25, 84, 'EILSEQ: illegal byte sequence');
add(28, 22, 'EINVAL: invalid argument');
add(31, 21, 'EISDIR: illegal operation on a directory');
add(32, 40, 'ELOOP: too many symbolic links encountered');
add(33, 24, 'EMFILE: too many open files');
add(37, 36, 'ENAMETOOLONG: name too long');
add(44, 2, 'ENOENT: no such file or directory');
add(51, 28, 'ENOSPC: no space left on device');
add(52, 38, 'ENOSYS: function not implemented');
add(54, 20, 'ENOTDIR: not a directory');
add(55, 39, 'ENOTEMPTY: directory not empty');
add(58, 95, 'ENOTSUP: operation not supported');
add(63, 1, 'EPERM: operation not permitted');
add(64, 32, 'EPIPE: broken pipe');
add(69, 30, 'EROFS: read-only file system');
add(70, 29, 'ESPIPE: invalid seek');
add(75, 18, 'EXDEV: cross-device link not permitted');
// Last, as it also stands for all others.
add(29, 5, 'EIO: i/o error');

/**
 * @param {number} errno WASI's.
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [advice]
 */
export function systemError(errno, syscall, path, advice = '') {
  'use shared';
  let start = 0;
  let end = $indexOfUnit(table, 10, 0);
  while ($charCode(table, start) !== 0x20 + errno && end + 1 < $stringLength(table)) {
    start = end + 1;
    end = $indexOfUnit(table, 10, start);
  }
  const subject = path === undefined ? '' : ` '${path}'`;
  const error = createError(ErrorPrototype, `${$slice(table, start + 2, end)}, ${syscall}${subject}${advice}`);
  $define(error, 'errno', 0x20 - $charCode(table, start + 1), PLAIN);
  $define(error, 'code', $slice(table, start + 2, $indexOfUnit(table, 0x3a, start + 2)), PLAIN);
  $define(error, 'syscall', syscall, PLAIN);
  if (path !== undefined) $define(error, 'path', path, PLAIN);
  return error;
}

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {string} [path]
 */
export function check(errno, syscall, path) {
  if (errno !== 0) throw systemError(errno, syscall, path);
}

/**
 * @param {string} code
 * @param {string} message
 * @returns {never}
 */
export function throwInvalid(code, message) {
  'use cold';
  const error = createError(TypeErrorPrototype, message);
  $define(error, 'code', code, PLAIN);
  throw error;
}

/**
 * @param {string} name
 * @param {string} expected
 * @returns {never}
 */
export function throwWrongType(name, expected) {
  'use cold';
  return throwInvalid('ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${expected}`);
}

/**
 * @param {string} name
 * @returns {never}
 */
export function throwOutOfRange(name) {
  'use cold';
  const error = createError(RangeErrorPrototype, `The value of "${name}" is out of range`);
  $define(error, 'code', 'ERR_OUT_OF_RANGE', PLAIN);
  throw error;
}

/**
 * @param {any} value
 * @param {string} name
 * @param {number} most
 * @returns {number}
 */
export function requireIndex(value, name, most) {
  'use inline';
  if (typeof value !== 'number') return throwWrongType(name, 'of type number');
  return value >= 0 && value <= most && value === $trunc(value) ? value : throwOutOfRange(name);
}

/** @param {any} value */
export function requireCallback(value) {
  return typeof value === 'function' ? value : throwWrongType('callback', 'of type function');
}
