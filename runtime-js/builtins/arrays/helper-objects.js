// https://tc39.es/ecma262/#sec-iterator-helper-objects
// A helper is two closures: `$advance` gives the next result, or undefined at the end, and `$close` closes its sources.

import { ITERATOR_HELPER } from '../kinds.js';
import { getIteratorDirect, IteratorPrototype, iteratorResult } from '../language/iteration.js';
import { createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { getMethod, requireObject } from '../objects/properties.js';
import { symbolIterator } from '../objects/symbols.js';

const UNSTARTED = 0;
const SUSPENDED = 1;
const RUNNING = 2;
const FINISHED = 3;

const IteratorHelperPrototype = createObject(IteratorPrototype);
defineToStringTag(IteratorHelperPrototype, 'Iterator Helper');

/**
 * @param {() => { value: any, done: boolean } | undefined} advance
 * @param {() => void} close
 */
export function createHelper(advance, close) {
  const helper = $create(ITERATOR_HELPER, IteratorHelperPrototype);
  helper.$advance = advance;
  helper.$close = close;
  helper.$progress = UNSTARTED;
  return helper;
}

/** @param {any} value */
export function yielding(value) {
  'use inline';
  return iteratorResult(value, false);
}

/** @param {any} helper */
function requireIdleHelper(helper) {
  'use inline';
  if ($kind(helper) !== ITERATOR_HELPER) return throwTypeError('The receiver is not an iterator helper');
  return helper.$progress === RUNNING ? throwTypeError('The iterator helper is already running') : helper;
}

defineMethod(IteratorHelperPrototype, 'next', 0, function () {
  const helper = requireIdleHelper(this);
  let result;
  if (helper.$progress !== FINISHED) {
    helper.$progress = RUNNING;
    try {
      result = $call(helper.$advance, undefined);
    } finally {
      helper.$progress = result === undefined ? FINISHED : SUSPENDED;
    }
  }
  return result ?? iteratorResult(undefined, true);
});

defineMethod(IteratorHelperPrototype, 'return', 0, function () {
  const helper = requireIdleHelper(this);
  if (helper.$progress !== FINISHED) {
    helper.$progress = helper.$progress === UNSTARTED ? FINISHED : RUNNING;
    try {
      $call(helper.$close, undefined);
    } finally {
      helper.$progress = FINISHED;
    }
  }
  return iteratorResult(undefined, true);
});

/**
 * https://tc39.es/ecma262/#sec-getiteratorflattenable
 * @param {any} value
 */
export function getIteratorFlattenable(value, takesStrings = false) {
  if (!takesStrings || typeof value !== 'string') requireObject(value);
  const method = getMethod(value, symbolIterator);
  return getIteratorDirect(requireObject(method === undefined ? value : $call(method, value)));
}
