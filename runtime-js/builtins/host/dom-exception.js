// The error of the web's APIs: https://webidl.spec.whatwg.org/#idl-DOMException

import { HIDDEN } from '../objects/attributes.js';
import { createObject, defineConstructor, defineToStringTag } from '../objects/define.js';
import { ErrorPrototype, createError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor } from '../objects/properties.js';

const DOMExceptionPrototype = createObject(ErrorPrototype);

/**
 * The legacy codes of the names that a program without a document meets.
 * @param {string} name
 */
function codeOf(name) {
  if (name === 'InvalidCharacterError') return 5;
  if (name === 'NotSupportedError') return 9;
  if (name === 'TypeMismatchError') return 17;
  if (name === 'AbortError') return 20;
  if (name === 'QuotaExceededError') return 22;
  if (name === 'TimeoutError') return 23;
  return name === 'DataCloneError' ? 25 : 0;
}

/**
 * @param {any} proto
 * @param {string} name
 * @param {string} message
 */
function createException(proto, name, message) {
  const error = createError(proto, message);
  $define(error, 'name', name, HIDDEN);
  $define(error, 'code', codeOf(name), HIDDEN);
  return error;
}

/**
 * @param {string} name
 * @param {string} message
 * @returns {never}
 */
export function throwDOMException(name, message) {
  'use cold';
  throw createException(DOMExceptionPrototype, name, message);
}

defineConstructor(
  'DOMException',
  0,
  function (message = '', name = 'Error') {
    'use constructor';
    if (new.target === undefined) throwTypeError("Constructor DOMException requires 'new'");
    const text = $toString(message);
    return createException(prototypeFromConstructor(new.target, DOMExceptionPrototype), $toString(name), text);
  },
  DOMExceptionPrototype,
);
defineToStringTag(DOMExceptionPrototype, 'DOMException');
