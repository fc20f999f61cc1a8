// What a scope with `using`, or a disposable stack, has to dispose of.
// https://tc39.es/proposal-explicit-resource-management/#sec-operations-on-disposable-objects

import { ERROR } from '../kinds.js';
import { HIDDEN } from '../objects/attributes.js';
import { SuppressedErrorPrototype, throwTypeError } from '../objects/errors.js';
import { getMethod } from '../objects/properties.js';
import { symbolAsyncDispose, symbolDispose } from '../objects/symbols.js';

/**
 * `dispose` is undefined for an `await using` of null or undefined, which only makes the scope await once.
 * @typedef {{ dispose: (() => any) | undefined, isAsync: boolean, below: Resource | undefined }} Resource
 * @typedef {object} Resources
 * @property {Resource | undefined} top
 * @property {{ error: any } | undefined} thrown
 * @property {boolean} owesAwait
 * @property {boolean} hasAwaited
 */

/** @returns {Resources} */
export function createResources() {
  return { top: undefined, thrown: undefined, owesAwait: false, hasAwaited: false };
}

/** @type {(resources: Resources, dispose: (() => any) | undefined, isAsync: boolean) => void} */
export function addDisposer(resources, dispose, isAsync) {
  resources.top = { dispose, isAsync, below: resources.top };
}

/** @type {(resources: Resources, value: any, isAsync: boolean) => void} */
export function addResource(resources, value, isAsync) {
  if (value == null) {
    if (isAsync) addDisposer(resources, undefined, true);
    return;
  }
  if (!$isObject(value)) throwTypeError('A resource must be an object, null or undefined');
  const asyncMethod = isAsync ? getMethod(value, symbolAsyncDispose) : undefined;
  const method = asyncMethod ?? getMethod(value, symbolDispose) ?? throwTypeError('The object is not disposable');
  if (isAsync && asyncMethod === undefined) addDisposer(resources, async () => void $call(method, value), true);
  else addDisposer(resources, () => $call(method, value), isAsync);
}

/**
 * Keeps an exception for the end of the disposal. It suppresses any earlier one.
 * @param {Resources} resources
 * @param {any} error
 */
export function recordDisposalError(resources, error) {
  if (resources.thrown === undefined) {
    resources.thrown = { error };
    return;
  }
  const combined = $create(ERROR, SuppressedErrorPrototype);
  $define(combined, 'error', error, HIDDEN);
  $define(combined, 'suppressed', resources.thrown.error, HIDDEN);
  resources.thrown = { error: combined };
}

/**
 * Disposes of resources until it has a value to await. Returns undefined when none are left.
 * @param {Resources} resources
 */
export function disposeUntilAwait(resources) {
  for (;;) {
    const top = resources.top;
    if (resources.owesAwait && !resources.hasAwaited && !top?.isAsync) {
      resources.owesAwait = false;
      return { value: undefined };
    }
    if (top === undefined) return undefined;
    resources.top = top.below;
    if (top.dispose === undefined) {
      resources.owesAwait = true;
      continue;
    }
    try {
      const value = top.dispose();
      if (top.isAsync) {
        resources.hasAwaited = true;
        return { value };
      }
    } catch (error) {
      recordDisposalError(resources, error);
    }
  }
}

/**
 * Disposes of the resources, of which none may be async, and throws what has been recorded.
 * @param {Resources} resources
 */
export function disposeResources(resources) {
  disposeUntilAwait(resources);
  if (resources.thrown !== undefined) throw resources.thrown.error;
}
