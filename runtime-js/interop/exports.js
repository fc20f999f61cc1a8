// The functions that the host calls: each checks its arguments against a contract, passes them and reads the result.

import * as format from './format.js';
import { RETURNED } from './reader.js';
import { NAMES, countNumbers, tagOf } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */
/** @typedef {[name: string, kinds: number, flags: number]} Parameter */
/**
 * An export without parameters is a value. One with 0 for them is a class, which never changes.
 * @typedef {[name: string, form: number, parameters?: Parameter[] | 0]} Contract
 */

const NUMBERS = 1 << format.NUMBER;
/** The kinds that pass as WebAssembly's own parameters. */
const SCALARS = NUMBERS | (1 << format.UNDEFINED) | (1 << format.NULL) | (1 << format.BOOLEAN);

/**
 * @param {WebAssembly.Module} module
 * @returns {Map<string, Contract>}
 */
export function readContracts(module) {
  const [section] = WebAssembly.Module.customSections(module, 'jz');
  if (!section) return new Map();
  const [version, ...contracts] = JSON.parse(
    Array.from(new Uint8Array(section), (unit) => String.fromCharCode(unit)).join(''),
  );
  if (version !== format.VERSION) {
    throw new Error(
      `The module has version ${version} of jz's boundary, and jz/interop has ${format.VERSION}; compile it again`,
    );
  }
  return new Map(contracts.map((/** @type {Contract} */ contract) => [contract[0], contract]));
}

/**
 * `bind` points the same functions at another instance.
 * @param {Connection} first
 * @param {Map<string, Contract>} contracts
 */
export function wrapExports(first, contracts) {
  /** @type {Record<string, any>} */
  const exports = Object.create(null);
  /** @type {Target[]} */
  const targets = [];
  for (const [entry, raw] of Object.entries(first.raw)) {
    if (typeof raw !== 'function' || /^jz:(?!:)/.test(entry)) continue;
    /** @type {Parameter[]} */
    const converted = Array(raw.length).fill(['', NUMBERS, format.CONVERTS]);
    const [, form, parameters] = contracts.get(entry) ?? [entry, format.NUMBER_FORM, converted];
    const name = entry.replace(/^jz::/, '');
    /** @type {Target} */
    const target = {
      name,
      entry,
      form,
      parameters: parameters || [],
      isClass: parameters === 0,
      connection: first,
      raw,
    };
    targets.push(target);
    if (!parameters) {
      Object.defineProperty(exports, name, { enumerable: true, get: () => call(target, []) });
    } else if (parameters === converted && !first.memory && !first.raw['jz:exception']) {
      exports[name] = raw;
    } else {
      const wrapper = wrapNumeric(target) ?? ((/** @type {unknown[]} */ ...args) => call(target, args));
      exports[name] = Object.defineProperties(wrapper, { name: { value: name }, length: { value: parameters.length } });
    }
  }
  const bind = (/** @type {Connection} */ connection) => {
    for (const target of targets) {
      target.connection = connection;
      target.raw = connection.raw[target.entry];
      // Once the host holds a class's prototype, the errors that inherit from it are its instances here too.
      if (target.isClass) connection.kept.push(call(target, []).prototype);
    }
  };
  bind(first);
  return { exports, bind };
}

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} entry Its name in the module.
 * @property {number} form
 * @property {Parameter[]} parameters
 * @property {boolean} isClass
 * @property {Connection} connection
 * @property {Function} raw
 */

/**
 * A wrapper that an engine can inline, for a few numbers in and a scalar out.
 * @param {Target} target
 */
function wrapNumeric(target) {
  const { parameters, form, connection } = target;
  const isNumeric = parameters.length <= 4 && parameters.every(([, kinds]) => kinds === NUMBERS);
  if (!isNumeric || form > format.BOOLEAN_FORM) return null;
  // A call can only borrow values or queue jobs in a module that has those services.
  const needsScope = 'jz:jobs' in connection.raw || 'jz:holds' in connection.raw;
  const [anyA, anyB, anyC, anyD] = [0, 1, 2, 3].map((index) => (parameters[index]?.[2] ?? format.CONVERTS) !== 0);
  const isBoolean = form === format.BOOLEAN_FORM;
  /** @type {(a: unknown, b: unknown, c: unknown, d: unknown) => unknown} */
  return (a, b, c, d) => {
    const isAdmitted =
      (typeof a === 'number' || anyA) &&
      (typeof b === 'number' || anyB) &&
      (typeof c === 'number' || anyC) &&
      (typeof d === 'number' || anyD);
    if (!isAdmitted) return call(target, [a, b, c, d]);
    const outer = needsScope ? target.connection.enter() : 0;
    try {
      const result = target.raw(a, b, c, d);
      return isBoolean ? result !== 0 : result;
    } catch (error) {
      throw target.connection.explain(error);
    } finally {
      if (needsScope) target.connection.leave(outer);
    }
  };
}

/**
 * @param {Target} target
 * @param {any[]} args
 */
function call(target, args) {
  const { connection, parameters } = target;
  if (parameters[0]?.[2] & format.VARIADIC) args = [args];
  /** @type {number[]} */
  const numbers = [];
  /** @type {number[]} */
  const tags = [];
  let hasMessage = false;
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index];
    const value = parameter[2] & format.CONVERTS ? +args[index] : args[index];
    const tag = admit(target, parameter, value);
    if (parameter[1] & ~SCALARS) hasMessage = true;
    else numbers.push(+value);
    if (!(parameter[1] & ~SCALARS) && parameter[1] !== NUMBERS) tags.push(tag);
  }
  const outer = connection.enter();
  try {
    if (hasMessage) writeArguments(connection, parameters, args);
    const result = tags.length ? target.raw(...numbers, ...tags) : target.raw(...numbers);
    const form = target.form === format.MIXED_FORM ? connection.raw['jz:form']() : target.form;
    if (form === format.MESSAGE_FORM) return connection.read(result, RETURNED, readValue);
    return form === format.NUMBER_FORM ? result : form === format.BOOLEAN_FORM ? result !== 0 : undefined;
  } catch (error) {
    throw connection.explain(error);
  } finally {
    connection.leave(outer);
  }
}

const readValue = (/** @type {import('./reader.js').Reader} */ reader) => reader.value();

/**
 * @param {Connection} connection
 * @param {Parameter[]} parameters
 * @param {unknown[]} args
 */
function writeArguments(connection, parameters, args) {
  connection.writer.write((writer) => {
    connection.loans.plan(args);
    for (let index = 0; index < parameters.length; index++) {
      const [, kinds, flags] = parameters[index];
      if (kinds & ~SCALARS) writer.value(args[index], kinds, !(flags & format.READ_ONLY));
    }
  });
}

/**
 * Returns the value's tag, or throws if it is outside the contract.
 * @param {Target} target
 * @param {Parameter} parameter
 * @param {any} value
 */
function admit(target, [name, kinds], value) {
  const tag = tagOf(value);
  if (kinds & (1 << tag)) return tag;
  const isNumbers = tag === format.ARRAY && countNumbers(value) >= 0;
  if (isNumbers && kinds & (1 << format.NUMBER_ARRAY)) return tag;
  const admitted = NAMES.filter((_, kind) => kinds & (1 << kind));
  const given = isNumbers ? 'number[]' : NAMES[tag];
  const expected = admitted.length > 9 ? 'an array of numbers or a typed array' : admitted.join(' | ');
  const annotation = admitted.length > 9 ? given : [...admitted, given].join(' | ');
  throw new TypeError(
    `${target.name}: parameter ${name} takes ${expected}, not ${given}; \`@param {${annotation}} ${name}\` would admit it`,
  );
}
