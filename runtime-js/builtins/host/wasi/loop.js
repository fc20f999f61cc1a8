// The event loop, in Node's order: ticks, promise jobs, timers, immediates.

import { runJobs } from '../../async/jobs.js';
import { takeUnhandledRejection } from '../../async/promise.js';
import { fireDueTimers, nextTimerDelay } from '../timers.js';
import { sleep } from './calls.js';
import { requireCallback } from './errors.js';
import { emit, findListener } from './events.js';

/** @typedef {{ $run: (() => void) | undefined, $next: Task | undefined }} Task */
/** @typedef {{ first: Task | undefined, last: Task | undefined }} Queue */

/** @type {Queue} */
const ticks = { first: undefined, last: undefined };
/** @type {Queue} */
const immediates = { first: undefined, last: undefined };

/** @type {(queue: Queue, callback: any, args: any[]) => Task} */
function add(queue, callback, args) {
  requireCallback(callback);
  const task = /** @type {Task} */ ({});
  task.$run = () => $apply(callback, undefined, args);
  task.$next = undefined;
  if (queue.last === undefined) queue.first = task;
  else queue.last.$next = task;
  return (queue.last = task);
}

/**
 * Runs the first task, and returns it.
 * @param {Queue} queue
 */
function runFirst(queue) {
  const task = queue.first;
  if (task === undefined) return undefined;
  queue.first = task.$next;
  if (queue.first === undefined) queue.last = undefined;
  task.$next = undefined;
  if (task.$run !== undefined) $call(task.$run, undefined);
  return task;
}

/** @type {(callback: any, ...args: any[]) => void} */
export const nextTick = (callback, ...args) => void add(ticks, callback, args);

/** @type {(callback: any, ...args: any[]) => Task} */
export const setImmediate = (callback, ...args) => add(immediates, callback, args);

/** @param {any} task */
export const clearImmediate = (task) => {
  if (task?.$run !== undefined) task.$run = undefined;
};

/** Does all that follows a callback. */
function settle() {
  for (;;) {
    while (runFirst(ticks) !== undefined);
    runJobs();
    if (ticks.first !== undefined) continue;
    const promise = takeUnhandledRejection();
    if (promise === undefined) return;
    if (findListener('unhandledRejection') === undefined) throw promise.$reason;
    emit('unhandledRejection', promise.$reason, promise);
  }
}

export function hasWork() {
  return immediates.first !== undefined || nextTimerDelay() >= 0;
}

export function runEventLoop() {
  'use shared';
  settle();
  // Node takes long enough to start that a timer of 1 ms is nearly always due at once.
  if (immediates.first !== undefined && nextTimerDelay() > 0) sleep(1);
  while (hasWork()) {
    if (immediates.first === undefined && nextTimerDelay() > 0) sleep(nextTimerDelay());
    fireDueTimers(settle);
    // Those that are added meanwhile wait for the next turn.
    for (let last = immediates.last; last !== undefined; settle()) if (runFirst(immediates) === last) last = undefined;
  }
}
