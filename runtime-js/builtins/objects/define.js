// Installing built-ins. A function of the runtime has no `name` or `length` until one of these gives it them.

import { OBJECT } from '../kinds.js';
import { CONFIGURABLE, HIDDEN } from './attributes.js';
import { symbolSpecies, symbolToStringTag } from './symbols.js';

/**
 * An empty ordinary object, for a prototype or a namespace.
 * @param {any} proto
 */
export function createObject(proto = $ObjectPrototype) {
  return $create(OBJECT, proto);
}

/**
 * https://tc39.es/ecma262/#sec-createbuiltinfunction
 * @template {Function} F
 * @param {string} name
 * @param {number} length
 * @param {F} code
 */
export function builtinFunction(name, length, code) {
  $define(code, 'length', length, CONFIGURABLE);
  $define(code, 'name', name, CONFIGURABLE);
  return code;
}

/** @param {string | symbol} key */
function nameOf(key) {
  return typeof key === 'symbol' ? $concat($concat('[', $symbolDescription(key) ?? ''), ']') : key;
}

/**
 * A writable, configurable property that is not enumerable, unless `flags` says otherwise.
 * @param {any} target
 * @param {Key} key
 * @param {any} value
 */
export function defineValue(target, key, value, flags = HIDDEN) {
  $define(target, key, value, flags);
}

/**
 * @param {any} target
 * @param {Key} key
 * @param {any} value
 */
export function defineConstant(target, key, value) {
  $define(target, key, value, 0);
}

/**
 * Names `code` after the key, installs it and returns it.
 * @template {(this: any, ...args: any[]) => any} F
 * @param {any} target
 * @param {string | symbol} key
 * @param {number} length
 * @param {F} code
 */
export function defineMethod(target, key, length, code, flags = HIDDEN) {
  $define(target, key, builtinFunction(nameOf(key), length, code), flags);
  return code;
}

/**
 * @param {any} target
 * @param {string | symbol} key
 * @param {(this: any) => any} getter
 * @param {(this: any, value: any) => void} [setter]
 */
export function defineGetter(target, key, getter, setter) {
  builtinFunction($concat('get ', nameOf(key)), 0, getter);
  if (setter !== undefined) builtinFunction($concat('set ', nameOf(key)), 1, setter);
  $defineAccessor(target, key, getter, setter, CONFIGURABLE);
}

/**
 * @param {string} name
 * @param {any} value
 */
export function defineGlobal(name, value) {
  $define($Global, name, value, HIDDEN);
}

/**
 * Names a constructor and links it with its prototype.
 * @param {string} name
 * @param {number} length
 * @param {(this: any, ...args: any[]) => any} code
 * @param {any} prototype
 * @returns {any}
 */
export function builtinConstructor(name, length, code, prototype) {
  builtinFunction(name, length, code);
  $define(code, 'prototype', prototype, 0);
  $define(prototype, 'constructor', code, HIDDEN);
  return code;
}

/**
 * A {@link builtinConstructor} that is also a global.
 * @param {string} name
 * @param {number} length
 * @param {(this: any, ...args: any[]) => any} code
 * @param {any} prototype
 * @returns {any}
 */
export function defineConstructor(name, length, code, prototype) {
  defineGlobal(name, builtinConstructor(name, length, code, prototype));
  return code;
}

/**
 * @param {any} target
 * @param {string} tag
 */
export function defineToStringTag(target, tag) {
  $define(target, symbolToStringTag, tag, CONFIGURABLE);
}

/** @param {any} constructor */
export function defineSpecies(constructor) {
  defineGetter(constructor, symbolSpecies, function () {
    return this;
  });
}
