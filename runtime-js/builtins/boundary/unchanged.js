// Tells whether the copy of a host's Map, Set or Date is still as it came. In an array that is written back, such a copy
// must not take the place of its original.

import { listEntries } from '../host/originals.js';
import { DATE, MAP, SET } from '../kinds.js';
import { sameValue } from '../objects/conversions.js';

/** A collection that has this in its slot `$visit` has been found unchanged, or is being compared. */
let visit = 0;

/** @param {any} collection */
export function noteEntries(collection) {
  collection.$lentEntries = listEntries(collection);
  return collection;
}

/** @param {any} date */
export function noteTime(date) {
  date.$lentTime = date.$time;
  return date;
}

/** @param {any} copy One whose call has ended. */
export function forgetEntries(copy) {
  if ($kind(copy) === MAP || $kind(copy) === SET) copy.$lentEntries = undefined;
}

/** Drops what is known, as the program may have run since. */
export function compareAfresh() {
  visit++;
}

/**
 * Any other value counts as unchanged, as it is the host's own or is written back by itself.
 * @param {any} value
 * @returns {boolean}
 */
export function isUnchanged(value) {
  'use shared';
  if ($kind(value) === DATE) return sameValue(value.$time, value?.$lentTime);
  if (($kind(value) !== MAP && $kind(value) !== SET) || value?.$visit === visit) return true;
  value.$visit = visit;
  const before = value?.$lentEntries;
  const now = listEntries(value);
  if (before !== undefined && areUnchanged(before.keys, now.keys) && areUnchanged(before.values, now.values)) return true;
  // What lies on a cycle with it has been taken for unchanged.
  compareAfresh();
  return false;
}

/**
 * @param {any[]} before
 * @param {any[]} now
 */
function areUnchanged(before, now) {
  if ($arrayLength(before) !== $arrayLength(now)) return false;
  for (let index = 0; index < $arrayLength(now); index++) {
    const item = $item(now, index);
    if (!sameValue($item(before, index), item) || !isUnchanged(item)) return false;
  }
  return true;
}
