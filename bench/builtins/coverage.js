// Lists the built-ins that the benchmark should time and does not, by watching which of them are called in this Node.
//
//   node bench/builtins/coverage.js [CORPUS...]
//
// It should time every method of the classes in `COMPLETE`, and whatever the programs of each corpus call. A corpus
// is a directory like `bench/kernels`: its `cases.json` names modules that export `run(n)`.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cases, inputsOf } from './cases.js';
import * as fixtures from './fixtures.js';

const TypedArray = Object.getPrototypeOf(Int8Array);
const COMPLETE = { Array, String, TypedArray, Map, Set, Math, JSON };
const OTHERS = { Object, Function, Number, BigInt, RegExp, Date, Symbol, Reflect, DataView, ArrayBuffer, WeakMap };
const FUNCTIONS = ['parseInt', 'parseFloat', 'isNaN', 'isFinite', 'encodeURI', 'encodeURIComponent', 'escape'];
FUNCTIONS.push('decodeURI', 'decodeURIComponent', 'unescape', 'structuredClone', 'atob', 'btoa');

/** The built-ins that have been called from a file under `watched`. @type {Record<string, boolean>} */
let called = {};
let watched = '';
const { apply } = Reflect;

/** How often each has been called from elsewhere. Stack traces are slow, so only the first few are taken. */
let strayCalls = /** @type {Record<string, number>} */ ({});
const MAX_STRAY_CALLS = 20;

/** Node's own modules call built-ins too. */
function isCallerWatched() {
  const directory = watched;
  watched = '';
  const isWatched = new Error().stack?.split('\n')[3]?.includes(directory);
  watched = directory;
  return isWatched;
}

/**
 * Wraps the functions among an object's properties, and returns their names.
 * @param {any} object
 * @param {string} prefix
 */
function watch(object, prefix, keys = Object.getOwnPropertyNames(object)) {
  const isMethod = (/** @type {string} */ key) =>
    !['constructor', 'prototype'].includes(key) &&
    typeof Object.getOwnPropertyDescriptor(object, key)?.value === 'function';
  return keys.filter(isMethod).map((key) => {
    const [original, name] = [object[key], prefix + key];
    object[key] = function (/** @type {any[]} */ ...args) {
      if (watched !== '' && !called[name] && !(strayCalls[name] > MAX_STRAY_CALLS)) {
        if (isCallerWatched()) called[name] = true;
        else strayCalls[name] = (strayCalls[name] ?? 0) + 1;
      }
      return apply(original, this, args);
    };
    return name;
  });
}

/** @param {Record<string, any>} classes */
function watchClasses(classes) {
  return Object.entries(classes).flatMap(([name, owner]) => [
    ...watch(owner, `${name}.`),
    ...watch(owner.prototype ?? {}, `${name}.prototype.`),
  ]);
}

const wanted = new Set(watchClasses(COMPLETE));
watchClasses({ ...OTHERS, TextEncoder, TextDecoder });
watch(globalThis, '', FUNCTIONS);

for (const corpus of process.argv.slice(2)) {
  for (const [name, { n }] of Object.entries(JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')))) {
    const { run } = await import(pathToFileURL(join(corpus, `${name}.js`)).href);
    [watched, strayCalls] = [pathToFileURL(corpus).pathname, {}];
    // A kernel that its host drives has none.
    run?.(Math.ceil(n / 50));
    watched = '';
  }
}
Object.keys(called).forEach((name) => wanted.add(name));

called = {};
for (const source of cases.values()) {
  const values = inputsOf(source).map((name) => /** @type {any} */ (fixtures)[name](64, 0));
  const subject = (0, eval)(`${source}\n//# sourceURL=benchmark-case`);
  [watched, strayCalls] = ['benchmark-case', {}];
  subject(...values);
  watched = '';
}

const missing = [...wanted].filter((name) => !called[name]);
console.log(`${wanted.size - missing.length} of ${wanted.size} built-ins are timed.`);
if (missing.length > 0) console.log(`Missing: ${missing.join(', ')}`);
process.exitCode = missing.length > 0 ? 1 : 0;
