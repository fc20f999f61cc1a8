// The synchronous calls of `node:fs` that list, inspect, make and remove names.

import { DatePrototype } from '../../date/index.js';
import { DATE, UINT32_ARRAY } from '../../kinds.js';
import { createObject, defineGetter, defineMethod } from '../../objects/define.js';
import { createBytes } from '../../strings/units.js';
import { utf8Text } from '../encoding.js';
import { partOf } from './buffer.js';
import {
  CHARACTER_DEVICE,
  DIRECTORY,
  EEXIST,
  ENOENT,
  ENOTDIR,
  REGULAR_FILE,
  SYMBOLIC_LINK,
  keepAlive,
  longWord,
  scratch,
  word,
} from './calls.js';
import { check, throwInvalid } from './errors.js';
import {
  FOLLOW_LINKS,
  MAY_LIST,
  ONLY_DIRECTORY,
  close,
  defineCall,
  inspectFile,
  openPath,
  toDescriptor,
} from './files.js';
import { findPlace, requirePlace, toPath } from './paths.js';

/** What the entries of a directory and the status of a file inherit. */
const EntryPrototype = createObject();

/** @type {(name: string, type: number) => void} */
function defineTest(name, type) {
  defineMethod(EntryPrototype, name, 0, function () {
    return this?.$type === type;
  });
}

defineTest('isFile', REGULAR_FILE);
defineTest('isDirectory', DIRECTORY);
defineTest('isSymbolicLink', SYMBOLIC_LINK);
defineTest('isCharacterDevice', CHARACTER_DEVICE);

const StatsPrototype = createObject(EntryPrototype);

defineGetter(StatsPrototype, 'mtime', function () {
  const date = $create(DATE, DatePrototype);
  date.$time = $round(+this.mtimeMs);
  return date;
});

/** From the status in `scratch`. */
function createStats() {
  const stats = createObject(StatsPrototype);
  stats.$type = $element(scratch, 16);
  stats.size = longWord(32);
  stats.atimeMs = longWord(40) / 1e6;
  stats.mtimeMs = longWord(48) / 1e6;
  return stats;
}

/**
 * Fills `scratch` with the status of a path.
 * @param {import('./paths.js').Place} place
 * @param {number} lookup
 */
function inspectPath({ fd, bytes }, lookup) {
  const error = $host('wasi path_filestat_get', fd, lookup, $address(bytes), $viewLength(bytes), $address(scratch));
  keepAlive(bytes);
  return error;
}

/** @type {(path: string, syscall: string, lookup: number, options: any) => any} */
function stat(path, syscall, lookup, options) {
  const error = inspectPath(requirePlace(path, syscall), lookup);
  if ((error === ENOENT || error === ENOTDIR) && options?.throwIfNoEntry === false) return undefined;
  check(error, syscall, path);
  return createStats();
}

defineCall('statSync', 1, (path, options) => stat(toPath(path), 'stat', FOLLOW_LINKS, options));
defineCall('lstatSync', 1, (path, options) => stat(toPath(path), 'lstat', 0, options));

defineCall('fstatSync', 1, (fd) => {
  check(inspectFile(toDescriptor(fd)), 'fstat');
  return createStats();
});

defineCall('existsSync', 1, (path) => {
  const place = typeof path === 'string' ? findPlace(path) : undefined;
  return place !== undefined && inspectPath(place, FOLLOW_LINKS) === 0;
});

/** @typedef {{ name: string, type: number }} Entry */

/** The size of what comes before the name of an entry. */
const ENTRY_HEAD = 24;

/**
 * Reads the whole list in one call, since the position of a next part may not fit in a number.
 * @param {string} path
 */
function listDirectory(path) {
  const fd = openPath(path, 'scandir', ONLY_DIRECTORY, MAY_LIST, 0);
  let bytes;
  let error;
  for (let size = 1 << 14; ; size *= 4) {
    bytes = createBytes(size);
    error = $host('wasi fd_readdir', fd, $address(bytes), size, 0, $address(scratch));
    keepAlive(bytes);
    if (error !== 0 || word(0) < size) break;
  }
  const length = word(0);
  close(fd);
  check(error, 'scandir', path);
  /** @type {Entry[]} */
  const entries = [];
  for (let at = 0, end; at < length; at = end) {
    end = (at + ENTRY_HEAD + $read(bytes, at + 16, UINT32_ARRAY)) | 0;
    const name = utf8Text(partOf(null, bytes, at + ENTRY_HEAD, end));
    if (name !== '.' && name !== '..') $append(entries, { name, type: $element(bytes, at + 20) });
  }
  return entries;
}

const sort = $ArrayPrototype.sort;

defineCall('readdirSync', 2, (value, options) => {
  const path = toPath(value);
  if (options?.recursive) throwInvalid('ERR_INVALID_ARG_VALUE', 'The option `recursive` is not available');
  const entries = listDirectory(path);
  $call(sort, entries, (/** @type {Entry} */ a, /** @type {Entry} */ b) => (a.name < b.name ? -1 : 1));
  /** @type {any[]} */
  const results = [];
  for (let index = 0; index < $arrayLength(entries); index++) {
    const { name, type } = $item(entries, index);
    if (options?.withFileTypes) {
      const entry = createObject(EntryPrototype);
      entry.$type = type;
      entry.name = name;
      entry.parentPath = path;
      $append(results, entry);
    } else $append(results, name);
  }
  return results;
});

/** @param {string} path */
function createDirectory(path) {
  const { fd, bytes } = requirePlace(path, 'mkdir');
  const error = $host('wasi path_create_directory', fd, $address(bytes), $viewLength(bytes));
  keepAlive(bytes);
  return error;
}

/**
 * Returns the first that it made.
 * @param {string} path
 */
function createDirectories(path) {
  let first;
  for (let end = 1; end <= $stringLength(path); end++) {
    const isWhole = end === $stringLength(path);
    if (!isWhole && $charCode(path, end) !== 0x2f) continue;
    const part = $slice(path, 0, end);
    const place = isWhole ? requirePlace(path, 'mkdir') : findPlace(part);
    if (place === undefined || (inspectPath(place, FOLLOW_LINKS) === 0 && $element(scratch, 16) === DIRECTORY)) continue;
    const error = createDirectory(part);
    check(error === EEXIST && !isWhole ? ENOTDIR : error, 'mkdir', path);
    first ??= part;
  }
  return first;
}

defineCall('mkdirSync', 2, (value, options) => {
  const path = toPath(value);
  return options?.recursive ? createDirectories(path) : check(createDirectory(path), 'mkdir', path);
});

defineCall('rmdirSync', 2, (value) => {
  const path = toPath(value);
  const { fd, bytes } = requirePlace(path, 'rmdir');
  const error = $host('wasi path_remove_directory', fd, $address(bytes), $viewLength(bytes));
  keepAlive(bytes);
  check(error, 'rmdir', path);
});

defineCall('unlinkSync', 1, (value) => {
  const path = toPath(value);
  const { fd, bytes } = requirePlace(path, 'unlink');
  const error = $host('wasi path_unlink_file', fd, $address(bytes), $viewLength(bytes));
  keepAlive(bytes);
  check(error, 'unlink', path);
});

defineCall('renameSync', 2, (oldPath, newPath) => {
  const path = toPath(oldPath);
  const { fd, bytes } = requirePlace(path, 'rename');
  const { fd: toFd, bytes: to } = requirePlace(toPath(newPath), 'rename');
  const error = $host('wasi path_rename', fd, $address(bytes), $viewLength(bytes), toFd, $address(to), $viewLength(to));
  keepAlive(bytes);
  keepAlive(to);
  check(error, 'rename', path);
});
