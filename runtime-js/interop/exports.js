// The functions that the host calls: each checks its arguments against a contract, passes them and reads the result.

import { explain, run } from './calls.js';
import * as format from './format.js';
import { read, readValue } from './reader.js';
import { NAMES, countNumbers, tagOf } from './tags.js';
import { writeMessage, writeValue } from './writer.js';

/** @typedef {import('./connection.js').Connection} Connection */
/**
 * One that takes no kind is ignored.
 * @typedef {[name: string, kinds: number, flags: number]} Parameter
 */
/**
 * An export without parameters is a value. One with 0 for them is a class, which never changes.
 * @typedef {[name: string, form: number, parameters?: Parameter[] | 0]} Contract
 */
/**
 * @typedef {object} Details
 * @property {[module: string, name: string, yields: number][]} [imports] Each is the reference with its index.
 * @property {number} [exceptions] What the host's exceptions yield, if the module could notice them.
 * @property {string[]} [keys] The names that the module asks for by number.
 * @property {Record<number, Parameter[]>} [signatures] The receiver and parameters of the functions behind handles.
 * @property {Parameter[]} [fields] The properties that the host may set on any instance.
 * @property {{ initial?: number, maximum?: number, shared: boolean }} [memory] The memory that it imports.
 */
/**
 * @typedef {object} Target
 * @property {string} name Empty for a handle, which is the second argument.
 * @property {number} form
 * @property {Parameter[]} parameters
 * @property {Connection} connection
 * @property {Function} raw
 * @property {Function} [numeric] Takes over from the first wrapper after a reset.
 * @property {() => any} parse
 */

const NUMBERS = 1 << format.NUMBER;
/** The kinds that pass as WebAssembly's own parameters. */
const SCALARS = NUMBERS | (1 << format.UNDEFINED) | (1 << format.NULL) | (1 << format.BOOLEAN);

/** The scalars of the call that is about to be made, then their tags. WebAssembly ignores what is left of earlier ones. */
const numbers = [0, 0, 0];

/**
 * @param {WebAssembly.Module} module
 * @returns {[Contract[], Details]}
 */
export function readSection(module) {
  const [section] = WebAssembly.Module.customSections(module, 'jz');
  let text = '';
  for (const unit of new Uint8Array(section)) text += String.fromCharCode(unit);
  const [version, contracts = [], details = {}] = text ? JSON.parse(text) : [format.VERSION];
  if (version !== format.VERSION) {
    throw new Error(`The module is of version ${version} and jz/interop of ${format.VERSION}; compile it again`);
  }
  return [contracts, details];
}

/**
 * The second result points the same functions at another instance.
 * @param {Connection} first
 * @param {Contract[]} contracts
 * @returns {[Record<string, any>, (connection: Connection) => void]}
 */
export function wrapExports(first, contracts) {
  const exports = Object.create(null);
  const byName = new Map(contracts.map((contract) => [contract[0], contract]));
  /** @type {((connection: Connection) => unknown)[]} */
  const binders = [];
  for (const [entry, raw] of Object.entries(first.raw)) {
    if (typeof raw !== 'function' || /^jz:(?!:)/.test(entry)) continue;
    /** @type {Parameter[]} */
    const converted = Array(raw.length).fill(['', NUMBERS, format.CONVERTS]);
    const [, form, parameters] = byName.get(entry) ?? [entry, format.NUMBER_FORM, converted];
    const name = entry.replace(/^jz::/, '');
    /** @type {Target} */
    const target = { name, form, parameters: parameters || [], connection: first, raw, parse: readValue };
    binders.push((connection) => {
      target.connection = connection;
      target.raw = connection.raw[entry];
      target.numeric = wrapNumeric(target);
      // Once the host has seen a class's prototype, the errors that inherit from it are its instances here too.
      return parameters === 0 && invoke(target, []).prototype;
    });
    if (!parameters) {
      Object.defineProperty(exports, name, { enumerable: true, get: () => invoke(target, []) });
    } else if (parameters === converted && !first.memory && !first.raw['jz:exception']) {
      exports[name] = raw;
    } else {
      const wrapper = wrapNumeric(target) ?? ((/** @type {unknown[]} */ ...args) => invoke(target, args));
      exports[name] = Object.defineProperties(wrapper, { name: { value: name }, length: { value: parameters.length } });
    }
  }
  const bind = (/** @type {Connection} */ connection) => binders.forEach((binder) => binder(connection));
  bind(first);
  return [exports, bind];
}

/**
 * A wrapper for a few numbers in and a scalar out. Where an engine inlines it, all that it closes over is constant.
 * @param {Target} target
 */
function wrapNumeric(target) {
  const { parameters, form, connection, raw } = target;
  const isNumeric = parameters.length <= 6 && parameters.every(([, kinds]) => kinds === NUMBERS);
  if (!isNumeric || form > format.BOOLEAN_FORM || 'jz:jobs' in connection.raw) return;
  const [checksA, checksB, checksC, checksD, checksE, checksF] = parameters.map(([, , flags]) => flags === 0);
  /** @type {(...args: unknown[]) => unknown} */
  return (a, b, c, d, e, f) => {
    if (connection.isClosed) return /** @type {Function} */ (target.numeric)(a, b, c, d, e, f);
    if (
      (checksA && typeof a !== 'number') ||
      (checksB && typeof b !== 'number') ||
      (checksC && typeof c !== 'number') ||
      (checksD && typeof d !== 'number') ||
      (checksE && typeof e !== 'number') ||
      (checksF && typeof f !== 'number')
    ) {
      return invoke(target, [a, b, c, d, e, f]);
    }
    try {
      const result = raw(a, b, c, d, e, f);
      return form === format.BOOLEAN_FORM ? result !== 0 : result;
    } catch (error) {
      throw explain(connection, error);
    }
  };
}

/**
 * @param {Target} target
 * @param {any[]} args A list of its own.
 */
export function invoke(target, args) {
  const { parameters } = target;
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index];
    const kinds = parameter[1];
    const flags = parameter[2];
    const value = flags & format.VARIADIC ? args.slice(index) : args[index];
    const tag = tagOf(value);
    if (!kinds || kinds & (1 << tag)) args[index] = value;
    else if (!(flags & format.CONVERTS)) args[index] = admit(target.name || args[1].name, parameter, value, tag);
    else args[index] = kinds & NUMBERS ? +value : flags & format.CONCATENATES ? '' + value : `${value}`;
  }
  return run(target.connection, cross, target, args);
}

/**
 * Returns how many of `numbers` it has set.
 * @param {Target} target
 * @param {any[]} args
 */
function writeArguments({ parameters }, args) {
  let count = 0;
  for (let index = 0; index < parameters.length; index++) {
    const kinds = parameters[index][1];
    if (kinds & ~SCALARS) writeValue(args[index], kinds, parameters[index][2]);
    else if (kinds) numbers[count++] = +args[index];
  }
  for (let index = 0; index < parameters.length; index++) {
    const kinds = parameters[index][1];
    if (kinds && kinds !== NUMBERS && !(kinds & ~SCALARS)) numbers[count++] = tagOf(args[index]);
  }
  return count;
}

/**
 * @param {Target} target
 * @param {any[]} args
 */
function cross(target, args) {
  let { connection, raw, form, parse } = target;
  const count = writeMessage(connection, writeArguments, target, args);
  const result = count > 3 ? raw(...numbers) : raw(numbers[0], numbers[1], numbers[2]);
  form &= ~format.CALLS_HOST;
  if (form === format.MIXED_FORM) form = connection.raw['jz:form']();
  if (form === format.MESSAGE_FORM) return read(connection, result, format.RETURNED, parse);
  return form === format.NUMBER_FORM ? result : form === format.BOOLEAN_FORM ? result !== 0 : undefined;
}

/**
 * Returns a value whose tag is not among the parameter's kinds, or throws if it is outside the contract.
 * @param {string} callee
 * @param {Parameter} parameter
 * @param {any} value
 * @param {number} tag
 */
function admit(callee, [name, kinds, flags], value, tag) {
  if (flags & format.BY_REFERENCE || (kinds & (1 << format.HANDLE) && tag === format.REFERENCE)) return value;
  if (tag === format.ARRAY && countNumbers(value) >= 0) tag = format.NUMBER_ARRAY;
  if (kinds & (1 << tag)) return value;
  const admitted = NAMES.filter((kindName, kind) => kindName && kinds & (1 << kind));
  const given = NAMES[tag];
  const isLong = admitted.length > 9;
  const listed = isLong ? [...admitted.filter((kindName) => !/Array/.test(kindName)), 'a typed array'] : admitted;
  const expected = listed.join(' | ') || 'a handle';
  const annotation = isLong ? given : [...admitted, given].join(' | ');
  const advice = admitted.length ? `; \`@param {${annotation}} ${name}\` would admit it` : '';
  throw new TypeError(`${callee}: parameter ${name} takes ${expected}, not ${given}${advice}`);
}
