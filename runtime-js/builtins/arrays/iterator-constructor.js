// https://tc39.es/ecma262/#sec-iterator-constructor

import { OBJECT, WRAPPED_ITERATOR } from '../kinds.js';
import {
  getIteratorFromMethod,
  iteratorClose,
  IteratorPrototype,
  iteratorResult,
  iteratorStep,
} from '../language/iteration.js';
import { createObject, defineConstructor, defineGetter, defineMethod } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { ordinaryHasInstance } from '../objects/function.js';
import {
  createDataPropertyOrThrow,
  getMethod,
  hasOwnProperty,
  prototypeFromConstructor,
  requireObject,
} from '../objects/properties.js';
import { symbolIterator, symbolToStringTag } from '../objects/symbols.js';
import { createHelper, getIteratorFlattenable, yielding } from './helper-objects.js';

/** @type {any} */
export const IteratorConstructor = defineConstructor(
  'Iterator',
  0,
  function () {
    'use constructor';
    if (new.target === undefined || new.target === IteratorConstructor) throwTypeError('Iterator is an abstract class');
    return $create(OBJECT, prototypeFromConstructor(new.target, IteratorPrototype));
  },
  IteratorPrototype,
);

/**
 * https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties
 * @param {string | symbol} key
 * @param {any} constant
 */
function defineOverridable(key, constant) {
  defineGetter(
    IteratorPrototype,
    key,
    () => constant,
    function (value) {
      if (requireObject(this) === IteratorPrototype) throwTypeError('Cannot assign to read only property');
      if (hasOwnProperty(this, key)) this[key] = value;
      else createDataPropertyOrThrow(this, key, value);
    },
  );
}

defineOverridable('constructor', IteratorConstructor);
defineOverridable(symbolToStringTag, 'Iterator');

const WrapperPrototype = createObject(IteratorPrototype);

/** @param {any} wrapper */
function wrappedRecord(wrapper) {
  return $kind(wrapper) === WRAPPED_ITERATOR
    ? wrapper.$record
    : throwTypeError('The receiver is not a wrapped iterator');
}

defineMethod(WrapperPrototype, 'next', 0, function () {
  const record = wrappedRecord(this);
  return $call(record.$next, record.$iterator);
});

defineMethod(WrapperPrototype, 'return', 0, function () {
  const iterator = wrappedRecord(this).$iterator;
  const close = getMethod(iterator, 'return');
  return close === undefined ? iteratorResult(undefined, true) : $call(close, iterator);
});

defineMethod(IteratorConstructor, 'from', 1, function (value) {
  const record = getIteratorFlattenable(value, true);
  if (ordinaryHasInstance(IteratorConstructor, record.$iterator)) return record.$iterator;
  const wrapper = $create(WRAPPED_ITERATOR, WrapperPrototype);
  wrapper.$record = record;
  return wrapper;
});

defineMethod(IteratorConstructor, 'concat', 0, function (...iterables) {
  /** @type {any[]} */
  const methods = [];
  for (let index = 0; index < $arrayLength(iterables); index++) {
    const method = getMethod(requireObject($item(iterables, index)), symbolIterator);
    $append(methods, method ?? throwTypeError('Value is not iterable'));
  }
  let opened = 0;
  /** @type {import('../language/iteration.js').IteratorRecord | undefined} */
  let record = undefined;
  const advance = () => {
    for (; ; opened++) {
      const step = record === undefined ? undefined : iteratorStep(record);
      if (step !== undefined) return yielding(step.value);
      if (opened === $arrayLength(methods)) return undefined;
      record = getIteratorFromMethod($item(iterables, opened), $item(methods, opened));
    }
  };
  return createHelper(advance, () => {
    if (record !== undefined) iteratorClose(record);
  });
});
