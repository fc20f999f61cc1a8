// https://tc39.es/ecma262/#sec-promise-objects
// A reaction is the job itself: a closure that reads the promise once it has settled.

import { PROMISE } from '../kinds.js';
import {
  builtinFunction,
  createObject,
  defineConstructor,
  defineMethod,
  defineSpecies,
  defineToStringTag,
} from '../objects/define.js';
import { TypeErrorPrototype, createError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireCallable, requireObject, speciesConstructor } from '../objects/properties.js';
import { enqueueJob } from './jobs.js';

/** @typedef {{ promise: any, resolve: any, reject: any }} Capability */

// The values of `$state`.
export const PENDING = 0;
export const FULFILLED = 1;
export const REJECTED = 2;

/**
 * Rejected while they had no reaction.
 * @type {any[]}
 */
const suspects = [];
let takenSuspects = 0;
/** False, and known to be, in a program in which no promise is rejected. */
let hasRejected = false;

export const PromisePrototype = createObject();

export function createPromise(proto = PromisePrototype) {
  'use inline';
  const promise = $create(PROMISE, proto);
  promise.$state = PENDING;
  // Undefined until it is handled.
  promise.$reactions = undefined;
  return promise;
}

/** @type {(promise: any, state: number) => void} */
function settle(promise, state) {
  promise.$state = state;
  const reactions = promise.$reactions;
  if (reactions === undefined) return;
  for (let index = 0; index < $arrayLength(reactions); index++) enqueueJob($item(reactions, index));
  $setArrayLength(reactions, 0);
}

/** @type {(promise: any, reason: any) => void} */
export function rejectPromise(promise, reason) {
  promise.$reason = reason;
  settle(promise, REJECTED);
  if (promise.$reactions !== undefined) return;
  hasRejected = true;
  // Most get a handler at once; dropping those keeps the list short.
  const count = $arrayLength(suspects);
  if (count > takenSuspects && $item(suspects, count - 1).$reactions !== undefined) $setItem(suspects, count - 1, promise);
  else $append(suspects, promise);
}

/** A promise that has been rejected, still has no handler, and has not been taken before. */
export function takeUnhandledRejection() {
  if (!hasRejected) return undefined;
  while (takenSuspects < $arrayLength(suspects)) {
    const promise = $item(suspects, takenSuspects++);
    if (promise.$reactions === undefined) return promise;
  }
  takenSuspects = 0;
  $shorten(suspects, 0);
  return undefined;
}

/** Throws the reason of the first promise that has been rejected, since the last call, and still has no handler. */
export function throwUnhandledRejection() {
  for (let index = 0; index < $arrayLength(suspects); index++) {
    const promise = $item(suspects, index);
    if (promise.$reactions !== undefined) continue;
    $setArrayLength(suspects, 0);
    throw promise.$reason;
  }
  $setArrayLength(suspects, 0);
}

/**
 * https://tc39.es/ecma262/#sec-promise-resolve-functions
 * @type {(promise: any, resolution: any) => void}
 */
export function resolvePromise(promise, resolution) {
  if ($isObject(resolution)) {
    if (resolution === promise) {
      return rejectPromise(promise, createError(TypeErrorPrototype, 'Chaining cycle detected for promise'));
    }
    let then;
    try {
      then = resolution.then;
    } catch (error) {
      return rejectPromise(promise, error);
    }
    if (typeof then === 'function') return enqueueJob(() => callWithResolvers(promise, then, resolution));
  }
  promise.$value = resolution;
  settle(promise, FULFILLED);
}

/**
 * https://tc39.es/ecma262/#sec-createresolvingfunctions
 * @param {any} promise
 * @returns {Capability}
 */
function resolversOf(promise) {
  let isResolved = false;
  const resolve = builtinFunction('', 1, (/** @type {any} */ resolution) => {
    if (isResolved) return;
    isResolved = true;
    resolvePromise(promise, resolution);
  });
  const reject = builtinFunction('', 1, (/** @type {any} */ reason) => {
    if (isResolved) return;
    isResolved = true;
    rejectPromise(promise, reason);
  });
  return { promise, resolve, reject };
}

/** @type {(promise: any, callee: any, receiver: any) => void} */
function callWithResolvers(promise, callee, receiver) {
  const resolvers = resolversOf(promise);
  try {
    $call(callee, receiver, resolvers.resolve, resolvers.reject);
  } catch (error) {
    resolvers.reject(error);
  }
}

/**
 * https://tc39.es/ecma262/#sec-performpromisethen, with no promise for the result.
 * @type {(promise: any, onFulfilled: (value: any) => void, onRejected: (reason: any) => void) => void}
 */
export function whenSettled(promise, onFulfilled, onRejected) {
  const reaction = () => (promise.$state === FULFILLED ? onFulfilled(promise.$value) : onRejected(promise.$reason));
  const reactions = (promise.$reactions ??= []);
  if (promise.$state === PENDING) $append(reactions, reaction);
  else enqueueJob(reaction);
}

export const PromiseConstructor = defineConstructor(
  'Promise',
  1,
  function (executor) {
    'use constructor';
    if (new.target === undefined) throwTypeError("Promise requires 'new'");
    requireCallable(executor);
    const promise = createPromise(prototypeFromConstructor(new.target, PromisePrototype));
    callWithResolvers(promise, executor, undefined);
    return promise;
  },
  PromisePrototype,
);

/**
 * https://tc39.es/ecma262/#sec-newpromisecapability
 * @param {any} constructor
 * @returns {Capability}
 */
export function newPromiseCapability(constructor) {
  if (constructor === PromiseConstructor) return resolversOf(createPromise());
  if (!$isConstructor(constructor)) throwTypeError('The receiver is not a constructor');
  /** @type {Capability} */
  const capability = { promise: undefined, resolve: undefined, reject: undefined };
  const executor = builtinFunction('', 2, (/** @type {any} */ resolve, /** @type {any} */ reject) => {
    if (capability.resolve !== undefined || capability.reject !== undefined) {
      throwTypeError('The promise executor has already been called');
    }
    capability.resolve = resolve;
    capability.reject = reject;
  });
  capability.promise = new constructor(executor);
  requireCallable(capability.resolve);
  requireCallable(capability.reject);
  return capability;
}

/**
 * https://tc39.es/ecma262/#sec-promise-resolve
 * @param {any} constructor
 * @param {any} value
 */
export function promiseResolve(constructor, value) {
  if ($kind(value) === PROMISE && value.constructor === constructor) return value;
  if (constructor === PromiseConstructor) {
    const promise = createPromise();
    resolvePromise(promise, value);
    return promise;
  }
  const capability = newPromiseCapability(constructor);
  $call(capability.resolve, undefined, value);
  return capability.promise;
}

/**
 * https://tc39.es/ecma262/#sec-newpromisereactionjob
 * @type {(capability: Capability, handler: any, otherwise: any) => (argument: any) => void}
 */
function reactionFor(capability, handler, otherwise) {
  return (argument) => {
    if (typeof handler !== 'function') return otherwise(argument);
    let result;
    try {
      result = handler(argument);
    } catch (error) {
      return $call(capability.reject, undefined, error);
    }
    $call(capability.resolve, undefined, result);
  };
}

/** @type {(promise: any, onFulfilled: any, onRejected: any, capability: Capability) => any} */
export function performPromiseThen(promise, onFulfilled, onRejected, capability) {
  whenSettled(
    promise,
    reactionFor(capability, onFulfilled, capability.resolve),
    reactionFor(capability, onRejected, capability.reject),
  );
  return capability.promise;
}

defineMethod(PromiseConstructor, 'resolve', 1, function (value) {
  return promiseResolve(requireObject(this), value);
});

defineMethod(PromiseConstructor, 'reject', 1, function (reason) {
  const capability = newPromiseCapability(this);
  $call(capability.reject, undefined, reason);
  return capability.promise;
});

defineMethod(PromiseConstructor, 'try', 1, function (callback, ...args) {
  const capability = newPromiseCapability(requireObject(this));
  reactionFor(capability, () => $apply(callback, undefined, args), undefined)(undefined);
  return capability.promise;
});

defineMethod(PromiseConstructor, 'withResolvers', 0, function () {
  const capability = newPromiseCapability(this);
  return { promise: capability.promise, resolve: capability.resolve, reject: capability.reject };
});

defineSpecies(PromiseConstructor);

defineMethod(PromisePrototype, 'then', 2, function (onFulfilled, onRejected) {
  if ($kind(this) !== PROMISE) return throwTypeError('The receiver is not a promise');
  const capability = newPromiseCapability(speciesConstructor(this, PromiseConstructor));
  return performPromiseThen(this, onFulfilled, onRejected, capability);
});

defineMethod(PromisePrototype, 'catch', 1, function (onRejected) {
  return this.then(undefined, onRejected);
});

defineMethod(PromisePrototype, 'finally', 1, function (onFinally) {
  const constructor = speciesConstructor(requireObject(this), PromiseConstructor);
  if (typeof onFinally !== 'function') return this.then(onFinally, onFinally);
  /** @param {() => any} conclude */
  const thenConclude = (conclude) => promiseResolve(constructor, onFinally()).then(builtinFunction('', 0, conclude));
  return this.then(
    builtinFunction('', 1, (/** @type {any} */ value) => thenConclude(() => value)),
    builtinFunction('', 1, (/** @type {any} */ reason) =>
      thenConclude(() => {
        throw reason;
      }),
    ),
  );
});

defineToStringTag(PromisePrototype, 'Promise');
