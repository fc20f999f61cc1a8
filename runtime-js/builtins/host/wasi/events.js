// The listeners of `process`.

import { requireCallback } from './errors.js';

/** @typedef {{ name: any, callback: any, isOnce: boolean }} Listener */

/**
 * Replaced and never changed, so that an event goes to those that listened when it began. It is undefined, and known
 * to be, in a program that never listens.
 * @type {Listener[] | undefined}
 */
let listeners = undefined;

/** @param {Listener} [unwanted] */
function allBut(unwanted) {
  /** @type {Listener[]} */
  const kept = [];
  const all = listeners ?? kept;
  for (let index = 0, count = $arrayLength(all); index < count; index++) {
    if ($item(all, index) !== unwanted) $append(kept, $item(all, index));
  }
  return kept;
}

/** @type {(name: any, callback: any, isOnce: boolean) => void} */
export function listen(name, callback, isOnce) {
  const all = allBut();
  $append(all, { name, callback: requireCallback(callback), isOnce });
  listeners = all;
}

/** @type {(name: any, callback?: any) => Listener | undefined} */
export function findListener(name, callback) {
  const all = listeners;
  if (all === undefined) return undefined;
  for (let index = $arrayLength(all) - 1; index >= 0; index--) {
    const listener = $item(all, index);
    if (listener.name === name && (callback === undefined || listener.callback === callback)) return listener;
  }
  return undefined;
}

/** @type {(name: any, callback: any) => void} */
export function stopListening(name, callback) {
  listeners = allBut(findListener(name, requireCallback(callback)));
}

/** @type {(name: string, first: any, second?: any) => void} */
export function emit(name, first, second) {
  const all = listeners;
  if (all === undefined) return;
  for (let index = 0; index < $arrayLength(all); index++) {
    const listener = $item(all, index);
    if (listener.name !== name) continue;
    if (listener.isOnce) listeners = allBut(listener);
    if (second === undefined) $call(listener.callback, undefined, first);
    else $call(listener.callback, undefined, first, second);
  }
}
