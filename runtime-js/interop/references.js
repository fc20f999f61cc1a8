// The host's values that the module refers to.

import * as format from './format.js';

/** @typedef {import('./connection.js').Connection} Connection */

/** How many new references come between two sweeps, beyond as many as the last one kept. */
const SWEEP_INTERVAL = 1024;

/**
 * @param {Connection} connection
 * @param {number} index
 */
export function valueAt(connection, index) {
  return index < 0 ? connection.transient[~index] : connection.values[index];
}

/**
 * @param {Connection} connection
 * @param {unknown} value
 * @param {number} flags
 */
export function indexOf(connection, value, flags) {
  if (flags & format.TRANSIENT) return -connection.transient.push(value);
  const { values, free } = connection;
  const indices = connection.indices[(flags >> format.YIELDS_SHIFT) & 3];
  let index = indices.get(value);
  if (index === undefined) {
    index = free.pop() ?? values.length;
    values[index] = value;
    indices.set(value, index);
    connection.untilSweep--;
  }
  return index;
}

/**
 * Forgets the values that the module is done with, and returns whether there were any. No message may be waiting.
 * @param {Connection} connection
 */
export function sweep(connection) {
  const { values, free } = connection;
  const { length } = free;
  for (const indices of connection.indices) {
    for (const [value, index] of indices) {
      if (connection.raw['jz:holds']?.(index)) continue;
      indices.delete(value);
      values[index] = undefined;
      free.push(index);
    }
  }
  connection.untilSweep = values.length - free.length + SWEEP_INTERVAL;
  return free.length > length;
}
