// Tables by the host's indices. They stay dense, so none of the code for sparse arrays ships.

/**
 * Undefined outside the list.
 * @param {any[]} list
 * @param {number} index An integer.
 */
export function itemAt(list, index) {
  'use inline';
  return index >>> 0 < $denseLength(list) ? $item(list, index) : undefined;
}

/**
 * @param {any[]} list
 * @param {number} index An integer, not negative.
 * @param {unknown} value
 */
export function storeAt(list, index, value) {
  while ($denseLength(list) <= index) $append(list, undefined);
  $setItem(list, index, value);
}

/**
 * The same as `| 0` for a number that the host promises is an int32, in far less code.
 * @param {number} integer
 */
export function exactly(integer) {
  'use inline';
  return $lowWord(integer + 6755399441055744) | 0;
}
