// https://tc39.es/ecma262/#sec-asyncgenerator-objects
// Requests wait in a list from `$first` to `$last`. While it is not empty, one call of `serve` is working through it.

import { ASYNC_GENERATOR } from '../kinds.js';
import {
  AWAITING,
  DELEGATING,
  DONE,
  NEXT,
  RETURN,
  START,
  THROW,
  createFunctionKind,
  initializeCoroutine,
  resume,
} from '../language/coroutines.js';
import { iteratorResult, requireIteratorResult } from '../language/iteration.js';
import { AsyncIteratorPrototype } from '../language/iterator-prototypes.js';
import { createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { TypeErrorPrototype, createError, throwTypeError } from '../objects/errors.js';
import { getMethod, prototypeFromConstructor } from '../objects/properties.js';
import { createPromise, rejectPromise, resolvePromise } from './promise.js';

export const AsyncGeneratorPrototype = createObject(AsyncIteratorPrototype);
export const AsyncGeneratorFunction = createFunctionKind('AsyncGeneratorFunction', AsyncGeneratorPrototype);
export const AsyncGeneratorFunctionPrototype = AsyncGeneratorFunction.prototype;

/**
 * @param {Function} code
 * @param {any} callee the async generator function
 */
export function createAsyncGenerator(code, callee) {
  const generator = $create(ASYNC_GENERATOR, prototypeFromConstructor(callee, AsyncGeneratorPrototype));
  generator.$first = undefined;
  return initializeCoroutine(generator, code);
}

/**
 * It is one function because each `await` here must be one of the specification's: a call of another would add ticks.
 * @param {any} generator
 */
async function serve(generator) {
  for (let request = generator.$first; request !== undefined; request = generator.$first = request.next) {
    let mode = request.mode;
    let value = request.value;
    if (generator.$status === START && mode !== NEXT) generator.$status = DONE;
    let mustAwait = mode === RETURN;
    try {
      for (;;) {
        try {
          if (mustAwait) value = await value;
        } catch (error) {
          mode = THROW;
          value = error;
        }
        if (generator.$status === DONE) {
          if (mode === THROW) throw value;
          if (mode === NEXT) value = undefined;
          break;
        }
        const record = generator.$delegate;
        try {
          if (record !== undefined) {
            const iterator = record.$iterator;
            const method = mode === NEXT ? record.$next : getMethod(iterator, mode === THROW ? 'throw' : 'return');
            if (method !== undefined || mode === NEXT) {
              const result = requireIteratorResult(await $call(method, iterator, value));
              const done = result.done;
              value = result.value;
              if (!done) break;
              if (mode === THROW) mode = NEXT;
            } else if (mode === RETURN) {
              value = await value;
            } else {
              const close = getMethod(iterator, 'return');
              if (close !== undefined) requireIteratorResult(await $call(close, iterator));
              throwTypeError("The iterator does not have a 'throw' method");
            }
          }
        } catch (error) {
          mode = THROW;
          value = error;
        }
        generator.$delegate = undefined;
        value = resume(generator, mode, value);
        mode = NEXT;
        mustAwait = generator.$status === AWAITING;
        if (!mustAwait && generator.$status !== DELEGATING) break;
      }
      resolvePromise(request.promise, iteratorResult(value, generator.$status === DONE));
    } catch (error) {
      rejectPromise(request.promise, error);
    }
  }
  generator.$last = undefined;
}

/** @type {(generator: any, mode: number, value: any) => any} */
function enqueue(generator, mode, value) {
  const promise = createPromise();
  if ($kind(generator) !== ASYNC_GENERATOR) {
    rejectPromise(promise, createError(TypeErrorPrototype, 'The receiver is not an async generator'));
    return promise;
  }
  const request = { mode, value, promise, next: undefined };
  const isIdle = generator.$first === undefined;
  if (isIdle) generator.$first = request;
  else generator.$last.next = request;
  generator.$last = request;
  if (isIdle) serve(generator);
  return promise;
}

defineMethod(AsyncGeneratorPrototype, 'next', 1, function (value) {
  return enqueue(this, NEXT, value);
});

defineMethod(AsyncGeneratorPrototype, 'return', 1, function (value) {
  return enqueue(this, RETURN, value);
});

defineMethod(AsyncGeneratorPrototype, 'throw', 1, function (error) {
  return enqueue(this, THROW, error);
});

defineToStringTag(AsyncGeneratorPrototype, 'AsyncGenerator');
