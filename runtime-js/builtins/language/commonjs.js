// CommonJS modules, as Node runs them. A module without a `$body` is run by the steps of module initialization.

import { ENUMERABLE, PLAIN } from '../objects/attributes.js';
import { builtinFunction } from '../objects/define.js';
import { ErrorPrototype, createError } from '../objects/errors.js';
import { hasOwnProperty, isOwnEnumerable, ownKeys } from '../objects/properties.js';

/** @param {string} path */
export function createCommonJsModule(path) {
  'use inline';
  /** @type {any} */
  const module = { id: path, exports: {}, filename: path, loaded: false };
  module.$hasStarted = false;
  return module;
}

/** @param {any} module */
export function requireCommonJs(module) {
  'use inline';
  if (!module.$hasStarted) run(module);
  return module.exports;
}

/** @param {any} module */
function run(module) {
  module.$hasStarted = true;
  try {
    $call(module.$body, undefined);
  } catch (error) {
    // The next `require` starts afresh.
    module.$hasStarted = false;
    module.exports = {};
    throw error;
  }
  module.loaded = true;
}

/**
 * @param {any} require
 * @param {any} main the entry's `module`, if it is CommonJS
 */
export function finishRequire(require, main) {
  'use inline';
  $define(builtinFunction('require', 1, require), 'main', main, PLAIN);
  return require;
}

/** @param {any} specifier @param {string} code */
export function throwModuleNotFound(specifier, code) {
  'use cold';
  const error = createError(ErrorPrototype, `Cannot find module '${typeof specifier === 'string' ? specifier : ''}'`);
  $define(error, 'code', code, PLAIN);
  throw error;
}

/**
 * What an ES module gets for a name that it imports.
 * @param {any} exports
 * @param {Key} name
 */
export function commonJsExport(exports, name) {
  return $isObject(exports) && hasOwnProperty(exports, name) ? exports[name] : undefined;
}

/**
 * @param {any} namespace
 * @param {any} exports
 * @param {boolean} isOwn false for the namespace of a module with an `export *` of this one
 */
export function fillCommonJsNamespace(namespace, exports, isOwn) {
  if (isOwn) $define(namespace, 'default', () => exports, ENUMERABLE);
  const keys = $isObject(exports) ? ownKeys(exports) : [];
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key === 'symbol' || key === 'default' || $ownFlags(namespace, key) >= 0) continue;
    if (!isOwnEnumerable(exports, key)) continue;
    const value = exports[key];
    $define(namespace, key, () => value, ENUMERABLE);
  }
}
