// The arguments and the variables that the host grants.

import { UINT8_ARRAY } from '../../kinds.js';
import { occursAt } from '../../strings/operations.js';
import { createBytes } from '../../strings/units.js';
import { utf8Text } from '../encoding.js';
import { keepAlive, scratch, word } from './calls.js';

/** What the names start with of the variables that `jz run` adds for the runtime, and that the program does not see. */
export const PRIVATE_PREFIX = 'JZ_RUN_';

/** @param {boolean} areArguments A constant. */
export function readStrings(areArguments) {
  /** @type {string[]} */
  const strings = [];
  const sizes = $address(scratch);
  const error = areArguments
    ? $host('wasi args_sizes_get', sizes, sizes + 4)
    : $host('wasi environ_sizes_get', sizes, sizes + 4);
  if (error !== 0 || word(0) === 0) return strings;
  // A pointer to each string, and then the strings, each ended by a zero.
  const first = (word(0) * 4) | 0;
  const bytes = createBytes((first + word(4)) | 0);
  if (areArguments) $host('wasi args_get', $address(bytes), $address(bytes) + first);
  else $host('wasi environ_get', $address(bytes), $address(bytes) + first);
  keepAlive(bytes);
  for (let start = first, end = first; end < $viewLength(bytes); end++) {
    if ($element(bytes, end) !== 0) continue;
    $append(strings, utf8Text($createView(UINT8_ARRAY, null, $viewBuffer(bytes), start, end - start)));
    start = end + 1;
  }
  return strings;
}

/**
 * @param {string} string
 * @param {string} prefix
 */
export function startsWith(string, prefix) {
  return $stringLength(string) >= $stringLength(prefix) && occursAt(string, prefix, 0);
}

/**
 * The value that the host gave a variable, or the empty string.
 * @param {string} name
 */
export function variable(name) {
  'use shared';
  const entries = readStrings(false);
  for (let index = 0; index < $arrayLength(entries); index++) {
    const entry = $item(entries, index);
    if (startsWith(entry, `${name}=`)) return $slice(entry, $stringLength(name) + 1, $stringLength(entry));
  }
  return '';
}
