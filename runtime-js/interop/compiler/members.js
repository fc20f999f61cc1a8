// What a host module offers, as the `Member`s of `compiler/web/src/request.rs`.

import { toLiteral } from './literal.js';

/** These convert their arguments to numbers and return one, which keeps a module that calls them numeric. */
const NUMBER_FUNCTIONS = new Set([
  Date.now,
  ...Object.getOwnPropertyNames(Math)
    .filter((name) => name !== 'sumPrecise')
    .map((name) => Reflect.get(Math, name)),
]);

/** @param {any} namespace */
export function describeMembers(namespace) {
  return namesOf(namespace).flatMap((name) => {
    // Reading some globals loads a module or prints a warning.
    const isLazy = namespace === globalThis && Object.getOwnPropertyDescriptor(namespace, name)?.get;
    try {
      return [[name, isLazy ? 'value' : describe(namespace[name])]];
    } catch {
      // A symbol, or a getter that throws. Importing it is then a compile error.
      return [];
    }
  });
}

/**
 * `Math` has no enumerable members, and an instance's methods are its class's.
 * @param {object} namespace
 */
function namesOf(namespace) {
  const names = new Set(Object.getOwnPropertyNames(namespace));
  let owner = namespace;
  while ((owner = Object.getPrototypeOf(owner)) && owner !== Function.prototype && Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) if (name !== 'constructor') names.add(name);
  }
  return [...names].filter((name) => name.isWellFormed());
}

/** @param {any} value */
function describe(value) {
  if (typeof value === 'function') return NUMBER_FUNCTIONS.has(value) ? 'numberFunction' : 'function';
  if (Object(value) !== value) return { constant: toLiteral(value) };
  // An object passes by reference, but a collection would be copied anyway, and is faster as a constant.
  if (!(Symbol.iterator in value || value instanceof Date)) return 'value';
  try {
    return { constant: toLiteral(value) };
  } catch {
    return 'value';
  }
}
