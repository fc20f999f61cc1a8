// `Promise.all`, `allSettled`, `any` and `race`.

import { getIterator, iteratorCloseOnThrow, iteratorStepValue } from '../language/iteration.js';
import { HIDDEN } from '../objects/attributes.js';
import { builtinFunction, defineMethod } from '../objects/define.js';
import { AggregateErrorPrototype, createError } from '../objects/errors.js';
import { requireCallable } from '../objects/properties.js';
import { PromiseConstructor, newPromiseCapability } from './promise.js';

/** @typedef {import('./promise.js').Capability} Capability */

/**
 * Gives each element, as a promise, to `subscribe`, then calls `finish`. Any error rejects the result.
 * @param {any} constructor
 * @param {Capability} capability
 * @param {any} iterable
 * @param {(promise: any) => void} subscribe
 * @param {() => void} finish
 */
function combine(constructor, capability, iterable, subscribe, finish) {
  let record;
  try {
    const resolve = requireCallable(constructor.resolve);
    record = getIterator(iterable);
    for (;;) {
      const element = iteratorStepValue(record);
      if (record.$done) break;
      subscribe($call(resolve, constructor, element));
    }
    finish();
  } catch (error) {
    if (record !== undefined && !record.$done) iteratorCloseOnThrow(record);
    $call(capability.reject, undefined, error);
  }
  return capability.promise;
}

/**
 * Collects one outcome for each element. `subscribe` gets a function that keeps the first one it is given.
 * @param {any} constructor
 * @param {any} iterable
 * @param {(promise: any, keep: (outcome: any) => any, capability: Capability) => void} subscribe
 * @param {(outcomes: any[], capability: Capability, isAtOnce: boolean) => any} conclude
 */
function collect(constructor, iterable, subscribe, conclude) {
  const capability = newPromiseCapability(constructor);
  /** @type {any[]} */
  const outcomes = [];
  let remaining = 1;
  /** @param {any} promise */
  const add = (promise) => {
    const index = $arrayLength(outcomes);
    $append(outcomes, undefined);
    remaining++;
    let isKept = false;
    /** @param {any} outcome */
    const keep = (outcome) => {
      if (isKept) return undefined;
      isKept = true;
      $setItem(outcomes, index, outcome);
      return --remaining === 0 ? conclude(outcomes, capability, false) : undefined;
    };
    subscribe(promise, keep, capability);
  };
  return combine(constructor, capability, iterable, add, () => {
    if (--remaining === 0) conclude(outcomes, capability, true);
  });
}

/** @param {(argument: any) => any} code */
function handler(code) {
  return builtinFunction('', 1, code);
}

/** @type {(outcomes: any[], capability: Capability) => any} */
function resolveWithAll(outcomes, capability) {
  return $call(capability.resolve, undefined, outcomes);
}

/** @type {(errors: any[], capability: Capability, isAtOnce: boolean) => any} */
function rejectWithAll(errors, capability, isAtOnce) {
  const error = createError(AggregateErrorPrototype, 'All promises were rejected');
  $define(error, 'errors', errors, HIDDEN);
  if (isAtOnce) throw error;
  return $call(capability.reject, undefined, error);
}

defineMethod(PromiseConstructor, 'all', 1, function (iterable) {
  return collect(this, iterable, (promise, keep, all) => promise.then(handler(keep), all.reject), resolveWithAll);
});

defineMethod(PromiseConstructor, 'allSettled', 1, function (iterable) {
  /** @type {(promise: any, keep: (outcome: any) => any) => void} */
  const subscribe = (promise, keep) =>
    promise.then(
      handler((value) => keep({ status: 'fulfilled', value })),
      handler((reason) => keep({ status: 'rejected', reason })),
    );
  return collect(this, iterable, subscribe, resolveWithAll);
});

defineMethod(PromiseConstructor, 'any', 1, function (iterable) {
  return collect(this, iterable, (promise, keep, any) => promise.then(any.resolve, handler(keep)), rejectWithAll);
});

defineMethod(PromiseConstructor, 'race', 1, function (iterable) {
  const capability = newPromiseCapability(this);
  /** @param {any} promise */
  const subscribe = (promise) => promise.then(capability.resolve, capability.reject);
  return combine(this, capability, iterable, subscribe, () => {});
});
