// Making and throwing errors. Their constructors are in `error-constructors.js`, which a throw does not reach.

import { ERROR, OBJECT } from '../kinds.js';
import { HIDDEN } from './attributes.js';

export const ErrorPrototype = $create(OBJECT, $ObjectPrototype);
export const AggregateErrorPrototype = $create(OBJECT, ErrorPrototype);
export const EvalErrorPrototype = $create(OBJECT, ErrorPrototype);
export const RangeErrorPrototype = $create(OBJECT, ErrorPrototype);
export const ReferenceErrorPrototype = $create(OBJECT, ErrorPrototype);
export const SuppressedErrorPrototype = $create(OBJECT, ErrorPrototype);
export const SyntaxErrorPrototype = $create(OBJECT, ErrorPrototype);
export const TypeErrorPrototype = $create(OBJECT, ErrorPrototype);
export const URIErrorPrototype = $create(OBJECT, ErrorPrototype);

/**
 * The boundary reads the class from the error itself where it can, so that no prototype has to ship.
 * @param {any} proto
 */
export function allocateError(proto) {
  'use inline';
  const error = $create(ERROR, proto);
  error.$firstClass = proto?.$errorClass;
  return error;
}

/**
 * @param {any} proto
 * @param {string} message
 */
export function createError(proto, message) {
  const error = allocateError(proto);
  $define(error, 'message', message, HIDDEN);
  return error;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwTypeError(message) {
  'use cold';
  throw createError(TypeErrorPrototype, message);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwRangeError(message) {
  'use cold';
  throw createError(RangeErrorPrototype, message);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwReferenceError(message) {
  'use cold';
  throw createError(ReferenceErrorPrototype, message);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwSyntaxError(message) {
  'use cold';
  throw createError(SyntaxErrorPrototype, message);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwURIError(message) {
  'use cold';
  throw createError(URIErrorPrototype, message);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function throwEvalError(message) {
  'use cold';
  throw createError(EvalErrorPrototype, message);
}
