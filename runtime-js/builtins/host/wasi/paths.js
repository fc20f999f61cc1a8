// From a program's paths to WASI's, which are relative to one of the directories that the host granted.

import { UINT8_ARRAY } from '../../kinds.js';
import { createBytes } from '../../strings/units.js';
import { utf8Text } from '../encoding.js';
import { EACCES, ENOENT, keepAlive, scratch, word } from './calls.js';
import { UTF8, encode } from './encodings.js';
import { PRIVATE_PREFIX, startsWith, variable } from './environment.js';
import { systemError, throwInvalid, throwWrongType } from './errors.js';

/** @typedef {{ fd: number, bytes: View }} Place A directory, and a path within it in UTF-8. */

const SLASH = 0x2f;
const FIRST_GRANT = 3;

let workingDirectory = '';

/** WASI has none, so outside `jz run` it is the root, which is also what the grant `.` means. */
export function currentDirectory() {
  return (workingDirectory ||= variable(`${PRIVATE_PREFIX}CWD`) || '/');
}

/**
 * An absolute path with one slash after each name. Only the host knows where `link/..` leads, so unless `foldsAll`,
 * only the `..` that leave the working directory are applied.
 * @param {string} path
 * @param {boolean} foldsAll
 */
function absolute(path, foldsAll) {
  'use shared';
  let result = startsWith(path, '/') || currentDirectory() === '/' ? '/' : `${currentDirectory()}/`;
  let folds = true;
  for (let start = 0, end; start < $stringLength(path); start = end + 1) {
    end = $indexOfUnit(path, SLASH, start);
    if (end < 0) end = $stringLength(path);
    const name = $slice(path, start, end);
    if (name === '..' && folds) {
      let length = $max($stringLength(result) - 1, 1);
      while ($charCode(result, length - 1) !== SLASH) length--;
      result = $slice(result, 0, length);
    } else if (name !== '' && name !== '.') {
      result += `${name}/`;
      folds = foldsAll;
    }
  }
  return result;
}

/**
 * The name of each granted directory, in the order of their descriptors.
 * @type {string[] | undefined}
 */
let grants = undefined;

function readGrants() {
  /** @type {string[]} */
  const names = [];
  for (let fd = FIRST_GRANT; $host('wasi fd_prestat_get', fd, $address(scratch)) === 0; fd++) {
    const bytes = createBytes(word(4) | 0);
    $host('wasi fd_prestat_dir_name', fd, $address(bytes), $viewLength(bytes));
    keepAlive(bytes);
    // Some hosts count a final zero.
    const name = `${utf8Text(bytes)}\0`;
    $append(names, absolute($slice(name, 0, $indexOfUnit(name, 0, 0)), true));
  }
  return names;
}

/**
 * Looks in the innermost grant that has the path, as C libraries do.
 * @param {string} path
 * @param {boolean} foldsAll
 * @returns {Place | undefined}
 */
function find(path, foldsAll) {
  const names = (grants ??= readGrants());
  const whole = absolute(path, foldsAll);
  let best = -1;
  for (let index = 0; index < $arrayLength(names); index++) {
    const name = $item(names, index);
    if (startsWith(whole, name) && (best < 0 || $stringLength(name) > $stringLength($item(names, best)))) best = index;
  }
  if (best < 0) return undefined;
  const start = $stringLength($item(names, best));
  const end = $stringLength(whole) - ($charCode(path, $stringLength(path) - 1) === SLASH ? 0 : 1);
  return { fd: FIRST_GRANT + best, bytes: encode(start < end ? $slice(whole, start, end) : '.', UTF8, null) };
}

/** @param {string} path */
export function findPlace(path) {
  'use shared';
  if (path === '') return undefined;
  const place = find(path, false);
  if (place === undefined) return find(path, true);
  // A path that climbs out of its grant may still end in one.
  const folded = absolute(path, true);
  return startsWith(folded, $item(grants ?? [], place.fd - FIRST_GRANT)) ? place : find(path, true);
}

/**
 * @param {string} path
 * @param {string} syscall
 */
export function requirePlace(path, syscall) {
  const place = findPlace(path);
  if (place !== undefined) return place;
  if (path === '') throw systemError(ENOENT, syscall, path);
  throw systemError(EACCES, syscall, path, ': it is in no directory granted with --dir');
}

/**
 * @param {any} value
 * @returns {string}
 */
export function toPath(value) {
  const path = $kind(value) === UINT8_ARRAY ? utf8Text(value) : value;
  if (typeof path !== 'string') return throwWrongType('path', 'of type string or an instance of Buffer');
  if ($indexOfUnit(path, 0, 0) >= 0) throwInvalid('ERR_INVALID_ARG_VALUE', 'A path may not contain null bytes');
  return path;
}
