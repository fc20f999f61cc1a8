// WASI preview 1 at its lowest: https://github.com/WebAssembly/WASI/blob/wasi-0.1/preview1/docs.md
// `$host('wasi NAME', …)` calls that function, and gives its error number. `compiler/wasm/src/wasi.rs` has the types.

import { UINT32_ARRAY } from '../../kinds.js';
import { createBytes } from '../../strings/units.js';

export const EACCES = 2;
const EAGAIN = 6;
export const EBADF = 8;
export const EEXIST = 20;
const EINTR = 27;
export const EISDIR = 31;
export const ENOENT = 44;
export const ENOTDIR = 54;
export const EPIPE = 64;

export const CHARACTER_DEVICE = 2;
export const DIRECTORY = 3;
export const REGULAR_FILE = 4;
export const SYMBOLIC_LINK = 7;

export const REAL_TIME = 0;
export const MONOTONIC = 1;

/** For the structures that calls take and fill. */
export const scratch = createBytes(96);

/** @param {number} offset */
export function word(offset) {
  'use inline';
  return $read(scratch, offset, UINT32_ARRAY);
}

/** @param {number} offset Of a 64-bit integer. */
export function longWord(offset) {
  return word(offset + 4) * 0x100000000 + word(offset);
}

/**
 * @param {number} offset
 * @param {number} value
 */
function setWord(offset, value) {
  'use inline';
  $write(scratch, offset, UINT32_ARRAY, value);
}

/**
 * An address does not keep its view from being collected. This use of the view, after the call that took it, does.
 * @param {View} view
 */
export function keepAlive(view) {
  $copyBytes($viewBuffer(view), 0, $viewBuffer(view), 0, 0);
}

/** @param {number} which */
export function nanoseconds(which) {
  $host('wasi clock_time_get', which, 0, $address(scratch));
  return longWord(0);
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  'use shared';
  // One subscription to a clock, then room for its event and the count of events.
  const duration = $ceil(milliseconds * 1e6);
  $fillBytes($viewBuffer(scratch), 0, 48, 0);
  setWord(16, MONOTONIC);
  setWord(24, duration);
  setWord(28, $floor(duration / 0x100000000));
  $host('wasi poll_oneoff', $address(scratch), $address(scratch) + 48, 1, $address(scratch) + 80);
}

/**
 * One read or write. It returns the count of bytes, or an error number, negated.
 * @param {boolean} isWrite A constant.
 * @param {number} fd
 * @param {View} view
 * @param {number} start In bytes.
 * @param {number} count
 * @param {number} position In the file, or -1 for its current one.
 */
export function transfer(isWrite, fd, view, start, count, position) {
  for (;;) {
    setWord(0, (($address(view) | 0) + start) | 0);
    setWord(4, count);
    const list = $address(scratch);
    let error;
    if (position < 0) {
      error = isWrite ? $host('wasi fd_write', fd, list, 1, list + 8) : $host('wasi fd_read', fd, list, 1, list + 8);
    } else if (isWrite) error = $host('wasi fd_pwrite', fd, list, 1, position, list + 8);
    else error = $host('wasi fd_pread', fd, list, 1, position, list + 8);
    keepAlive(view);
    if (error === 0) return word(8) | 0;
    if (error !== EAGAIN && error !== EINTR) return -error | 0;
    // Another process has made a shared pipe non-blocking.
    sleep(1);
  }
}

/**
 * Writes all of the bytes, and returns 0 or an error number.
 * @param {number} fd
 * @param {View} view
 * @param {number} start
 * @param {number} count
 * @param {number} position
 */
export function writeAll(fd, view, start, count, position) {
  'use shared';
  for (let done = 0; done < (count | 0); ) {
    const written = transfer(true, fd, view, ((start | 0) + done) | 0, ((count | 0) - done) | 0, position < 0 ? -1 : position + done);
    if (written < 0) return -written | 0;
    done = (done + written) | 0;
  }
  return 0;
}

/**
 * @param {number} status
 * @returns {never}
 */
export function terminate(status) {
  for (;;) $host('wasi proc_exit', status & 0xff);
}
