// https://tc39.es/ecma262/#sec-generator-objects

import { GENERATOR } from '../kinds.js';
import { createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { getMethod, prototypeFromConstructor } from '../objects/properties.js';
import {
  DELEGATING,
  DONE,
  NEXT,
  RETURN,
  RUNNING,
  START,
  THROW,
  createFunctionKind,
  initializeCoroutine,
  resume,
} from './coroutines.js';
import { iteratorClose, iteratorResult, requireIteratorResult } from './iteration.js';
import { IteratorPrototype } from './iterator-prototypes.js';

export const GeneratorPrototype = createObject(IteratorPrototype);
export const GeneratorFunction = createFunctionKind('GeneratorFunction', GeneratorPrototype);
export const GeneratorFunctionPrototype = GeneratorFunction.prototype;

/**
 * @param {Function} code
 * @param {any} callee the generator function
 */
export function createGenerator(code, callee) {
  'use inline';
  return initializeCoroutine($create(GENERATOR, prototypeFromConstructor(callee, GeneratorPrototype)), code);
}

/**
 * https://tc39.es/ecma262/#sec-generatorresume and https://tc39.es/ecma262/#sec-generatorresumeabrupt
 * @param {any} generator
 * @param {number} mode
 * @param {any} value
 */
function advance(generator, mode, value) {
  'use inline';
  if ($kind(generator) !== GENERATOR) return throwTypeError('The receiver is not a generator');
  const status = generator.$status;
  if (status === RUNNING) return throwTypeError('Generator is already running');
  if (status === DONE || (status === START && mode !== NEXT)) {
    generator.$status = DONE;
    if (mode === THROW) throw value;
    return iteratorResult(mode === RETURN ? value : undefined, true);
  }
  if (generator.$delegate !== undefined) return delegate(generator, mode, value);
  const result = resume(generator, mode, value);
  if (generator.$delegate !== undefined) return delegate(generator, NEXT, undefined);
  return iteratorResult(result, generator.$status === DONE);
}

/**
 * `yield*`: https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation
 * @param {any} generator
 * @param {number} mode
 * @param {any} value
 */
function delegate(generator, mode, value) {
  for (let record = generator.$delegate; ; mode = NEXT, value = undefined) {
    generator.$status = RUNNING;
    try {
      const method = mode === NEXT ? record.$next : getMethod(record.$iterator, mode === THROW ? 'throw' : 'return');
      if (method !== undefined || mode === NEXT) {
        const result = requireIteratorResult($call(method, record.$iterator, value));
        if (!result.done) {
          generator.$status = DELEGATING;
          return result;
        }
        value = result.value;
        if (mode === THROW) mode = NEXT;
      } else if (mode === THROW) {
        iteratorClose(record);
        throwTypeError("The iterator does not have a 'throw' method");
      }
    } catch (error) {
      mode = THROW;
      value = error;
    }
    generator.$delegate = undefined;
    const result = resume(generator, mode, value);
    record = generator.$delegate;
    if (record === undefined) return iteratorResult(result, generator.$status === DONE);
  }
}

defineMethod(GeneratorPrototype, 'next', 1, function (value) {
  return advance(this, NEXT, value);
});

defineMethod(GeneratorPrototype, 'return', 1, function (value) {
  return advance(this, RETURN, value);
});

defineMethod(GeneratorPrototype, 'throw', 1, function (error) {
  return advance(this, THROW, error);
});

defineToStringTag(GeneratorPrototype, 'Generator');
