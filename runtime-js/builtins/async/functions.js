// https://tc39.es/ecma262/#sec-async-function-objects. The runtime's own functions may be `async` too.

import { OBJECT } from '../kinds.js';
import { DONE, NEXT, THROW, createFunctionKind, initializeCoroutine, resume } from '../language/coroutines.js';
import {
  PromiseConstructor,
  createPromise,
  promiseResolve,
  rejectPromise,
  resolvePromise,
  whenSettled,
} from './promise.js';

export const AsyncFunction = createFunctionKind('AsyncFunction');
export const AsyncFunctionPrototype = AsyncFunction.prototype;

/**
 * https://tc39.es/ecma262/#await. It throws at once if reading the `constructor` of a promise does.
 * @type {(value: any, onFulfilled: (value: any) => void, onRejected: (reason: any) => void) => void}
 */
export function awaitValue(value, onFulfilled, onRejected) {
  whenSettled(promiseResolve(PromiseConstructor, value), onFulfilled, onRejected);
}

/**
 * https://tc39.es/ecma262/#sec-asyncblockstart
 * @param {Function} code
 */
export function startAsyncFunction(code) {
  const promise = createPromise();
  const coroutine = initializeCoroutine($create(OBJECT, null), code);
  /** @param {any} value */
  const onFulfilled = (value) => step(NEXT, value);
  /** @param {any} reason */
  const onRejected = (reason) => step(THROW, reason);
  /** @type {(mode: number, value: any) => void} */
  const step = (mode, value) => {
    for (;;) {
      try {
        const result = resume(coroutine, mode, value);
        if (coroutine.$status === DONE) return resolvePromise(promise, result);
        return awaitValue(result, onFulfilled, onRejected);
      } catch (error) {
        if (coroutine.$status === DONE) return rejectPromise(promise, error);
        mode = THROW;
        value = error;
      }
    }
  };
  step(NEXT, undefined);
  return promise;
}
