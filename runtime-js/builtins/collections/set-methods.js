// The methods that combine a Set with anything like one: https://tc39.es/ecma262/#sec-set-records

import { SET } from '../kinds.js';
import { getIteratorFromMethod, iteratorClose, iteratorStep } from '../language/iteration.js';
import { defineMethod } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { requireCallable, requireObject } from '../objects/properties.js';
import { requireKind } from './filling.js';
import { SetPrototype } from './keyed.js';
import { copySet, createTable, deleteEntry, findEntry, putEntry, sizeOf, someEntry } from './table.js';

/** @typedef {{ object: any, size: number, has: any, keys: any }} SetRecord */

/**
 * https://tc39.es/ecma262/#sec-getsetrecord
 * @param {any} value
 * @returns {SetRecord}
 */
function getSetRecord(value) {
  const object = requireObject(value);
  const size = $trunc(+object.size);
  if (size !== size) throwTypeError('The size is not a number');
  if (size < 0) throwRangeError('The size is negative');
  return { object, size, has: requireCallable(object.has), keys: requireCallable(object.keys) };
}

/** @param {SetRecord} other */
function keysOf(other) {
  return getIteratorFromMethod(other.object, other.keys);
}

/**
 * Whether the other set has the key of an entry.
 * @param {SetRecord} other
 * @param {any} set
 * @param {number} index
 */
function otherHas(other, set, index) {
  return !!$call(other.has, other.object, $item(set.$keys, index));
}

/**
 * Whether some key of the other set is in the set, or is not.
 * @param {SetRecord} other
 * @param {any} set
 * @param {boolean} isMember
 */
function someKey(other, set, isMember) {
  const record = keysOf(other);
  for (let step; (step = iteratorStep(record)) !== undefined;) {
    if (findEntry(set, step.value) >= 0 === isMember) {
      iteratorClose(record);
      return true;
    }
  }
  return false;
}

defineMethod(SetPrototype, 'union', 1, function (operand) {
  const set = requireKind(this, SET);
  const record = keysOf(getSetRecord(operand));
  const result = copySet(set, SetPrototype);
  for (let step; (step = iteratorStep(record)) !== undefined;) putEntry(result, step.value);
  return result;
});

defineMethod(SetPrototype, 'intersection', 1, function (operand) {
  const set = requireKind(this, SET);
  const other = getSetRecord(operand);
  const result = createTable(SET, SetPrototype);
  if (sizeOf(set) <= other.size) {
    someEntry(set, (index) => {
      const key = $item(set.$keys, index);
      if (otherHas(other, set, index)) putEntry(result, key);
    });
    return result;
  }
  const record = keysOf(other);
  for (let step; (step = iteratorStep(record)) !== undefined;) {
    const key = step.value;
    if (findEntry(set, key) >= 0) putEntry(result, key);
  }
  return result;
});

defineMethod(SetPrototype, 'difference', 1, function (operand) {
  const set = requireKind(this, SET);
  const other = getSetRecord(operand);
  const result = copySet(set, SetPrototype);
  if (sizeOf(set) <= other.size) {
    someEntry(result, (index) => {
      if (otherHas(other, result, index)) deleteEntry(result, $item(result.$keys, index));
    });
    return result;
  }
  const record = keysOf(other);
  for (let step; (step = iteratorStep(record)) !== undefined;) deleteEntry(result, step.value);
  return result;
});

defineMethod(SetPrototype, 'symmetricDifference', 1, function (operand) {
  const set = requireKind(this, SET);
  const record = keysOf(getSetRecord(operand));
  const result = copySet(set, SetPrototype);
  for (let step; (step = iteratorStep(record)) !== undefined;) {
    const key = step.value;
    if (findEntry(set, key) >= 0) deleteEntry(result, key);
    else putEntry(result, key);
  }
  return result;
});

defineMethod(SetPrototype, 'isSubsetOf', 1, function (operand) {
  const set = requireKind(this, SET);
  const other = getSetRecord(operand);
  return sizeOf(set) <= other.size && !someEntry(set, (index) => !otherHas(other, set, index));
});

defineMethod(SetPrototype, 'isSupersetOf', 1, function (operand) {
  const set = requireKind(this, SET);
  const other = getSetRecord(operand);
  return sizeOf(set) >= other.size && !someKey(other, set, false);
});

defineMethod(SetPrototype, 'isDisjointFrom', 1, function (operand) {
  const set = requireKind(this, SET);
  const other = getSetRecord(operand);
  return !(sizeOf(set) <= other.size
    ? someEntry(set, (index) => otherHas(other, set, index))
    : someKey(other, set, true));
});
