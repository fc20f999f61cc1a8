// Timers, microtasks and the clock. The host is asked to wake the module for the earliest timer only.

import { enqueueJob, runJobs } from '../async/jobs.js';
import { OBJECT } from '../kinds.js';
import { createObject, defineGetter, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { clock, now, standalone } from './services.js';

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {number} due
 * @property {number} order Among timers that are due together.
 * @property {number} period 0 if it fires once.
 * @property {number} place In the queue.
 * @property {() => void} fire
 */

/**
 * A binary heap, earliest first.
 * @type {Timer[]}
 */
const queue = [];
const timersById = $create(OBJECT, null);
let lastId = 0;
let lastOrder = 0;

/**
 * @param {Timer} a
 * @param {Timer} b
 */
function isEarlier(a, b) {
  return a.due < b.due || (a.due === b.due && a.order < b.order);
}

/**
 * Puts a timer in the queue, starting from a place that is free.
 * @param {Timer} timer
 * @param {number} place
 */
function settle(timer, place) {
  for (;;) {
    let other = (place - 1) >> 1;
    if (place === 0 || !isEarlier(timer, $item(queue, other))) {
      other = place * 2 + 1;
      if (other + 1 < $arrayLength(queue) && isEarlier($item(queue, other + 1), $item(queue, other))) other++;
      if (other >= $arrayLength(queue) || !isEarlier($item(queue, other), timer)) break;
    }
    $setItem(queue, place, $item(queue, other));
    $item(queue, place).place = place;
    place = other;
    $setItem(queue, place, timer);
  }
  $setItem(queue, place, timer);
  timer.place = place;
}

/**
 * @param {Timer} timer
 * @param {number} delay
 */
function schedule(timer, delay) {
  timer.due = clock() + delay;
  timer.order = ++lastOrder;
  settle(timer, timer.place);
}

/** @param {Timer} timer */
function remove(timer) {
  const last = $item(queue, $arrayLength(queue) - 1);
  $shorten(queue, $arrayLength(queue) - 1);
  if (last !== timer) settle(last, timer.place);
  $remove(timersById, timer.id);
}

/** How long it is until the earliest timer is due, or -1 if there is none. */
export function nextTimerDelay() {
  return lastId === 0 || $arrayLength(queue) === 0 ? -1 : $max($item(queue, 0).due - clock(), 0);
}

function requestWake() {
  if (standalone === undefined) $host('wake', nextTimerDelay());
}

/** The host calls it when it is asked to. */
export function runTimers() {
  fireDueTimers(runJobs);
}

/** @param {() => void} afterEach */
export function fireDueTimers(afterEach) {
  if (lastId === 0) return;
  const time = clock();
  while ($arrayLength(queue) > 0 && $item(queue, 0).due <= time) {
    const timer = $item(queue, 0);
    if (timer.period > 0) schedule(timer, timer.period);
    else remove(timer);
    // If this one throws, the rest still fire.
    requestWake();
    timer.fire();
    afterEach();
  }
  requestWake();
}

/**
 * @param {any} callback
 * @param {number} delay
 * @param {boolean} repeats
 * @param {any[]} args
 */
function addTimer(callback, delay, repeats, args) {
  if (typeof callback !== 'function') throwTypeError('The callback must be a function');
  const fire = () => $apply(callback, undefined, args);
  /** @type {Timer} */
  const timer = { id: ++lastId, due: 0, order: 0, period: repeats ? delay : 0, place: $arrayLength(queue), fire };
  $put(timersById, timer.id, timer);
  $append(queue, timer);
  schedule(timer, delay);
  if (timer.place === 0) requestWake();
  return timer.id;
}

/**
 * As in Node, a delay that is out of range is 1.
 * @param {any} value
 */
function toDelay(value) {
  const delay = +value;
  return delay >= 1 && delay <= 0x7fffffff ? $trunc(delay) : 1;
}

/** @param {any} id */
function clearTimer(id) {
  const timer = typeof id === 'number' && id > 0 ? $ownValue(timersById, id) : undefined;
  if (timer === undefined) return;
  const wasFirst = timer.place === 0;
  remove(timer);
  if (wasFirst) requestWake();
}

defineMethod($Global, 'setTimeout', 2, (callback, delay, ...args) => addTimer(callback, toDelay(delay), false, args));
defineMethod($Global, 'setInterval', 2, (callback, delay, ...args) => addTimer(callback, toDelay(delay), true, args));
defineMethod($Global, 'clearTimeout', 1, (id) => clearTimer(id));
defineMethod($Global, 'clearInterval', 1, (id) => clearTimer(id));

defineMethod($Global, 'queueMicrotask', 1, (callback) => {
  if (typeof callback !== 'function') throwTypeError('The callback must be a function');
  enqueueJob(() => callback());
});

const performance = createObject();
defineMethod(performance, 'now', 0, () => clock());

let timeOrigin = NaN;
defineGetter(performance, 'timeOrigin', () => {
  if (timeOrigin !== timeOrigin) timeOrigin = now() - clock();
  return timeOrigin;
});

defineToStringTag(performance, 'Performance');
defineGlobal('performance', performance);
