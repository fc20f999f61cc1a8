// Scopes that are objects: `with`, the variables that `eval` adds to a function, and the global object.

import { OBJECT } from '../kinds.js';
import { CONFIGURABLE, ENUMERABLE, FULL_DATA, HAS_VALUE, PLAIN, WRITABLE } from '../objects/attributes.js';
import { defineMethod } from '../objects/define.js';
import { throwEvalError, throwReferenceError, throwSyntaxError, throwTypeError } from '../objects/errors.js';
import { definePropertyOrThrow, isExtensible, set } from '../objects/properties.js';
import { symbolUnscopables } from '../objects/symbols.js';

/** Calls with a constant string never get here: they are compiled ahead of time. */
export const globalEval = defineMethod($Global, 'eval', 1, function (source) {
  if (typeof source !== 'string') return source;
  return throwEvalError('Code cannot be generated at run time; only constant strings are compiled');
});

/**
 * https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n
 * @param {any} object
 * @param {Key} name
 */
export function hasWithBinding(object, name) {
  if (!(name in object)) return false;
  const hidden = object[symbolUnscopables];
  return !($isObject(hidden) && hidden[name]);
}

/** @type {(object: any, name: Key, strict: boolean) => any} */
export function getWithBinding(object, name, strict) {
  if (name in object) return object[name];
  return strict ? throwReferenceError(`${$toString(name)} is not defined`) : undefined;
}

/** @type {(object: any, name: Key, value: any, strict: boolean) => void} */
export function setWithBinding(object, name, value, strict) {
  if (!(name in object) && strict) throwReferenceError(`${$toString(name)} is not defined`);
  if (!set(object, name, value, object) && strict) throwTypeError('Cannot assign to the property');
}

/**
 * The `this` of a call of a name.
 * @param {any} holder the object that has the name, if any
 */
export function withReceiver(holder) {
  return holder?.$holdsVariables ? undefined : holder;
}

export function createVariables() {
  const variables = $create(OBJECT, null);
  variables.$holdsVariables = true;
  return variables;
}

/**
 * @param {any} variables
 * @param {Key} name
 */
export function declareVariable(variables, name) {
  if ($ownFlags(variables, name) < 0) $put(variables, name, undefined);
}

/**
 * https://tc39.es/ecma262/#sec-hasrestrictedglobalproperty
 * @param {Key} name
 */
export function checkGlobalLexical(name) {
  const flags = $ownFlags($Global, name);
  if (flags >= 0 && !(flags & CONFIGURABLE)) throwSyntaxError('A lexical declaration cannot hide this global');
}

/**
 * https://tc39.es/ecma262/#sec-candeclareglobalfunction
 * @param {Key} name
 */
export function checkGlobalFunction(name) {
  const flags = $ownFlags($Global, name);
  const isAllowed = flags < 0 ? isExtensible($Global) : flags & CONFIGURABLE || flags === (WRITABLE | ENUMERABLE);
  if (!isAllowed) throwTypeError('Cannot declare the global function');
}

/**
 * https://tc39.es/ecma262/#sec-createglobalfunctionbinding
 * @type {(name: Key, value: any, isDeletable: boolean) => void}
 */
export function declareGlobalFunction(name, value, isDeletable) {
  const flags = $ownFlags($Global, name);
  const fields = flags < 0 || flags & CONFIGURABLE ? variableFields(isDeletable) : HAS_VALUE;
  definePropertyOrThrow($Global, name, fields, value);
}

/**
 * https://tc39.es/ecma262/#sec-createglobalvarbinding
 * @param {Key} name
 * @param {boolean} isDeletable
 */
export function declareGlobalVar(name, isDeletable) {
  if ($ownFlags($Global, name) < 0) definePropertyOrThrow($Global, name, variableFields(isDeletable), undefined);
}

/** @param {boolean} isDeletable */
function variableFields(isDeletable) {
  return FULL_DATA | (isDeletable ? PLAIN : WRITABLE | ENUMERABLE);
}
