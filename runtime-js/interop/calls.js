// A call into the module, and what is done when it ends.
//
// The host's exceptions cross as values if the module could notice them, and otherwise pass straight through it.

import * as format from './format.js';
import { copyBack, dropLoans } from './loans.js';
import { refreshStored } from './pins.js';
import { createError, read, readList, readValue } from './reader.js';
import { requireOpen } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */

/**
 * The module's jobs are the host's microtasks: they run once the caller's stack is empty.
 * @param {Connection} connection
 */
async function runJobs(connection) {
  await (connection.needsJobs = false);
  try {
    if (!connection.isClosed) run(connection, connection.raw['jz:jobs']);
    connection.needsJobs = true;
  } catch (error) {
    // The jobs after the one that threw still run.
    runJobs(connection);
    throw error;
  }
}

/**
 * Makes a call into the module, which may borrow the host's values, call back and queue jobs.
 * @template T
 * @param {Connection} connection
 * @param {(a?: any, b?: any) => T} call
 * @param {unknown} [a]
 * @param {unknown} [b]
 */
export function run(connection, call, a, b) {
  const { depth, loans, first, transient } = requireOpen(connection);
  const { length } = transient;
  if (depth > 0) connection.tops[depth] = connection.raw['jz:top']?.value;
  else if (loans.length > 0) {
    // The stack overflowed as an earlier call ended.
    connection.raw['jz:settle']?.(0, 0);
    dropLoans(connection, 0);
  }
  connection.first = loans.length;
  connection.depth++;
  try {
    return call(a, b);
  } catch (error) {
    throw explain(connection, error, depth);
  } finally {
    try {
      if (connection.hasLent) settleLoans(connection);
    } finally {
      connection.depth = depth;
      connection.first = first;
      connection.hasLent &&= depth > 0;
      while (transient.length > length) transient.pop();
    }
    if (connection.stored.size > 0) refreshStored(connection);
    if (connection.needsJobs) runJobs(connection);
  }
}

/**
 * The exception that a trap stands for. Any other error is itself.
 * @param {Connection} connection
 * @param {unknown} error
 * @param {number} [depth] That at which `run` made the call.
 */
export function explain(connection, error, depth = connection.depth && -1) {
  const describe = connection.raw['jz:exception'];
  const top = connection.raw['jz:top'];
  // An exception that passed through an import has left the shadow stack raised.
  if (top && depth >= 0) top.value = connection.tops[depth];
  const isTrap = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  if (!describe || !isTrap || error === connection.thrown) return error;
  const address = describe(-1);
  if (address > 0) return read(connection, address, format.COPIED, readValue);
  let message = '';
  for (let unit; (unit = describe(message.length)) >= 0;) message += String.fromCharCode(unit);
  return createError(~address, message);
}

/**
 * Writes back the current call's loans, and ends them.
 * @param {Connection} connection
 */
function settleLoans(connection) {
  const { loans, first } = connection;
  let hasArrays = false;
  try {
    dropLoans(connection, connection.temporary);
    for (let index = first; index < loans.length; index++) {
      const loan = loans[index];
      if (loan.address) copyBack(connection, loan);
      else hasArrays ||= loan.isWritten && loan.size < 0;
    }
    const address = connection.raw['jz:settle']?.(first, +hasArrays);
    if (address) read(connection, address, format.RETURNED, readList);
  } catch (error) {
    throw explain(connection, error);
  } finally {
    dropLoans(connection, first);
  }
}
