// What generators and async functions share. `compiler/frontend/src/lower/coroutines.rs` describes their code.

import { CONFIGURABLE } from '../objects/attributes.js';
import { builtinConstructor, createObject, defineToStringTag, defineValue } from '../objects/define.js';
import { throwEvalError } from '../objects/errors.js';
import { FunctionConstructor } from '../objects/function.js';

// How a coroutine is resumed.
export const NEXT = 0;
export const THROW = 1;
export const RETURN = 2;

// Its `$status`. The compiled code sets 1, when it yields, and the two after that.
export const START = 0;
export const AWAITING = 2;
export const DELEGATING = 3;
export const RUNNING = 4;
export const DONE = 5;

/**
 * @param {any} coroutine a new object
 * @param {Function} code
 */
export function initializeCoroutine(coroutine, code) {
  'use inline';
  coroutine.$code = code;
  coroutine.$status = START;
  coroutine.$delegate = undefined;
  return coroutine;
}

/**
 * Runs it until it suspends or finishes. Returns what it yields, awaits or returns.
 * @param {any} coroutine
 * @param {number} mode
 * @param {any} value
 */
export function resume(coroutine, mode, value) {
  'use inline';
  coroutine.$status = RUNNING;
  try {
    const result = $call(coroutine.$code, coroutine, mode, value);
    if (coroutine.$status === RUNNING) coroutine.$status = DONE;
    return result;
  } catch (error) {
    coroutine.$status = DONE;
    throw error;
  }
}

/**
 * Makes the constructor of a kind of function, whose `prototype` those functions inherit from.
 * @param {string} name
 * @param {any} [instances] what the results of calling them inherit from
 */
export function createFunctionKind(name, instances) {
  const prototype = createObject($FunctionPrototype);
  const constructor = builtinConstructor(
    name,
    1,
    function () {
      'use constructor';
      throwEvalError('Code cannot be generated at run time; only constant strings are compiled');
    },
    prototype,
  );
  $setProto(constructor, FunctionConstructor);
  defineValue(prototype, 'constructor', constructor, CONFIGURABLE);
  defineToStringTag(prototype, name);
  if (instances !== undefined) {
    defineValue(prototype, 'prototype', instances, CONFIGURABLE);
    defineValue(instances, 'constructor', prototype, CONFIGURABLE);
  }
  return constructor;
}
