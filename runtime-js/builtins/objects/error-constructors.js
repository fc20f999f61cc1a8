// https://tc39.es/ecma262/#sec-error-objects

import { ERROR } from '../kinds.js';
import { iterableToList } from '../language/iteration.js';
import { FULL_DATA, HIDDEN } from './attributes.js';
import { defineConstructor, defineGetter, defineMethod, defineValue } from './define.js';
import {
  AggregateErrorPrototype,
  allocateError,
  ErrorPrototype,
  EvalErrorPrototype,
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SuppressedErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
  URIErrorPrototype,
} from './errors.js';
import { definePropertyOrThrow, prototypeFromConstructor, requireObject } from './properties.js';

/**
 * @param {any} newTarget
 * @param {any} proto
 * @param {any} message
 * @param {any} options
 */
function constructError(newTarget, proto, message, options) {
  const error = allocateError(newTarget === undefined ? proto : prototypeFromConstructor(newTarget, proto));
  if (message !== undefined) $define(error, 'message', $toString(message), HIDDEN);
  if ($isObject(options) && 'cause' in options) $define(error, 'cause', options.cause, HIDDEN);
  return error;
}

/**
 * @param {string} name
 * @param {number} length
 * @param {any} proto
 * @param {any} parent
 * @param {(...args: any[]) => any} code
 */
function defineError(name, length, proto, parent, code) {
  $setProto(defineConstructor(name, length, code, proto), parent);
  defineValue(proto, 'name', name);
  defineValue(proto, 'message', '');
  return code;
}

const ErrorConstructor = defineError('Error', 1, ErrorPrototype, $FunctionPrototype, function (message, options) {
  'use constructor';
  return constructError(new.target, ErrorPrototype, message, options);
});

defineError('EvalError', 1, EvalErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, EvalErrorPrototype, message, options);
});

defineError('RangeError', 1, RangeErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, RangeErrorPrototype, message, options);
});

defineError('ReferenceError', 1, ReferenceErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, ReferenceErrorPrototype, message, options);
});

defineError('SyntaxError', 1, SyntaxErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, SyntaxErrorPrototype, message, options);
});

defineError('TypeError', 1, TypeErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, TypeErrorPrototype, message, options);
});

defineError('URIError', 1, URIErrorPrototype, ErrorConstructor, function (message, options) {
  'use constructor';
  return constructError(new.target, URIErrorPrototype, message, options);
});

defineError('AggregateError', 2, AggregateErrorPrototype, ErrorConstructor, function (errors, message, options) {
  'use constructor';
  const error = constructError(new.target, AggregateErrorPrototype, message, options);
  $define(error, 'errors', iterableToList(errors), HIDDEN);
  return error;
});

defineError('SuppressedError', 3, SuppressedErrorPrototype, ErrorConstructor, function (error, suppressed, message) {
  'use constructor';
  const result = constructError(new.target, SuppressedErrorPrototype, message, undefined);
  $define(result, 'error', error, HIDDEN);
  $define(result, 'suppressed', suppressed, HIDDEN);
  return result;
});

defineMethod(ErrorConstructor, 'isError', 1, (value) => $kind(value) === ERROR);

/**
 * https://tc39.es/ecma262/#sec-error.prototype.tostring
 * @param {any} error
 */
function errorToString(error) {
  const name = requireObject(error).name;
  const head = name === undefined ? 'Error' : $toString(name);
  const message = error.message;
  const tail = message === undefined ? '' : $toString(message);
  return head === '' || tail === '' ? $concat(head, tail) : $concat($concat(head, ': '), tail);
}

defineMethod(ErrorPrototype, 'toString', 0, function () {
  return errorToString(this);
});

// `stack` is not standard, but packages read it. No frames are recorded, as in V8 with a `stackTraceLimit` of 0.

/**
 * @param {any} object
 * @param {any} stack
 */
function defineStack(object, stack) {
  definePropertyOrThrow(requireObject(object), 'stack', FULL_DATA | HIDDEN, stack);
}

defineGetter(
  ErrorPrototype,
  'stack',
  function () {
    return $kind(requireObject(this)) === ERROR ? errorToString(this) : undefined;
  },
  function (stack) {
    defineStack(this, stack);
  },
);

defineMethod(ErrorConstructor, 'captureStackTrace', 2, function (object) {
  // An error already inherits the same text.
  if ($kind(object) !== ERROR) defineStack(object, errorToString(object));
});
