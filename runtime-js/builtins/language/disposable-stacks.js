// https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack-objects, and its async sibling.

import { ASYNC_DISPOSABLE_STACK, DISPOSABLE_STACK } from '../kinds.js';
import {
  createObject,
  defineConstructor,
  defineGetter,
  defineMethod,
  defineToStringTag,
  defineValue,
} from '../objects/define.js';
import { throwReferenceError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireCallable } from '../objects/properties.js';
import { symbolAsyncDispose, symbolDispose } from '../objects/symbols.js';
import {
  addDisposer,
  addResource,
  createResources,
  disposeResources,
  disposeUntilAwait,
  recordDisposalError,
} from './resources.js';

/**
 * The resources of a stack, or undefined if it has been disposed of.
 * @param {any} stack
 * @param {boolean} isAsync
 * @returns {import('./resources.js').Resources | undefined}
 */
function resourcesOf(stack, isAsync) {
  const kind = isAsync ? ASYNC_DISPOSABLE_STACK : DISPOSABLE_STACK;
  return $kind(stack) === kind ? stack.$resources : throwTypeError('The receiver is not a disposable stack');
}

/**
 * Installs what the two classes share, and returns the prototype.
 * @param {string} name
 * @param {boolean} isAsync
 */
function defineStack(name, isAsync) {
  const prototype = createObject();
  /** @param {any} stack */
  const pending = (stack) => resourcesOf(stack, isAsync) ?? throwReferenceError('The stack has been disposed of');
  /** @type {(proto: any, resources: import('./resources.js').Resources) => any} */
  const create = (proto, resources) => {
    const stack = isAsync ? $create(ASYNC_DISPOSABLE_STACK, proto) : $create(DISPOSABLE_STACK, proto);
    stack.$resources = resources;
    return stack;
  };

  defineConstructor(
    name,
    0,
    function () {
      'use constructor';
      if (new.target === undefined) throwTypeError("The constructor requires 'new'");
      return create(prototypeFromConstructor(new.target, prototype), createResources());
    },
    prototype,
  );

  defineGetter(prototype, 'disposed', function () {
    return resourcesOf(this, isAsync) === undefined;
  });

  defineMethod(prototype, 'use', 1, function (value) {
    addResource(pending(this), value, isAsync);
    return value;
  });

  defineMethod(prototype, 'adopt', 2, function (value, onDispose) {
    const resources = pending(this);
    requireCallable(onDispose);
    addDisposer(resources, () => onDispose(value), isAsync);
    return value;
  });

  defineMethod(prototype, 'defer', 1, function (onDispose) {
    const resources = pending(this);
    requireCallable(onDispose);
    addDisposer(resources, () => onDispose(), isAsync);
  });

  defineMethod(prototype, 'move', 0, function () {
    const moved = create(prototype, pending(this));
    this.$resources = undefined;
    return moved;
  });

  defineToStringTag(prototype, name);
  return prototype;
}

const DisposableStackPrototype = defineStack('DisposableStack', false);
const AsyncDisposableStackPrototype = defineStack('AsyncDisposableStack', true);

const dispose = defineMethod(DisposableStackPrototype, 'dispose', 0, function () {
  const resources = resourcesOf(this, false);
  this.$resources = undefined;
  if (resources !== undefined) disposeResources(resources);
});
defineValue(DisposableStackPrototype, symbolDispose, dispose);

const disposeAsync = defineMethod(AsyncDisposableStackPrototype, 'disposeAsync', 0, async function () {
  const resources = resourcesOf(this, true);
  if (resources === undefined) return;
  this.$resources = undefined;
  for (let pending; (pending = disposeUntilAwait(resources)) !== undefined; ) {
    try {
      await pending.value;
    } catch (error) {
      recordDisposalError(resources, error);
    }
  }
  disposeResources(resources);
});
defineValue(AsyncDisposableStackPrototype, symbolAsyncDispose, disposeAsync);
