// Evaluating the modules that wait or are asked for at run time: https://tc39.es/ecma262/#sec-cyclic-module-records

import { createPromise, rejectPromise, resolvePromise, whenSettled } from '../async/promise.js';
import { OBJECT } from '../kinds.js';
import { throwTypeError } from '../objects/errors.js';
import { isOwnEnumerable, ownKeys } from '../objects/properties.js';

const LINKED = 0;
const EVALUATING = 1;
const EVALUATING_ASYNC = 2;
const EVALUATED = 3;

/** Modules get a rising `$asyncOrder` when they turn out to wait. It is 0 before that, and once they are done. */
let lastAsyncOrder = 0;

/** The record of a module that has run by the time anything asks for it, unless `defineModule` says otherwise. */
export function createModuleRecord() {
  const record = $create(OBJECT, null);
  record.$status = EVALUATED;
  record.$thrown = undefined;
  record.$cycleRoot = record;
  record.$asyncOrder = 0;
  record.$promise = undefined;
  return record;
}

/** @type {(record: any, execute: () => any, requested: any[], awaits: boolean) => void} */
export function defineModule(record, execute, requested, awaits) {
  record.$status = LINKED;
  record.$execute = execute;
  record.$requested = requested;
  record.$awaits = awaits;
  record.$parents = [];
  record.$pending = 0;
}

/**
 * https://tc39.es/ecma262/#sec-innermoduleevaluation. A module's index is its place on the stack.
 * @param {any} record
 * @param {any[]} stack
 */
function evaluateInner(record, stack) {
  if (record.$thrown !== undefined) throw record.$thrown.error;
  if (record.$status !== LINKED) return;
  const index = $arrayLength(stack);
  record.$status = EVALUATING;
  record.$ancestor = index;
  $append(stack, record);
  for (let next = 0; next < $arrayLength(record.$requested); next++) {
    let required = $item(record.$requested, next);
    evaluateInner(required, stack);
    if (required.$status === EVALUATING) {
      record.$ancestor = $min(record.$ancestor, required.$ancestor);
    } else {
      required = required.$cycleRoot;
      if (required.$thrown !== undefined) throw required.$thrown.error;
    }
    if (required.$asyncOrder > 0) {
      record.$pending++;
      $append(required.$parents, record);
    }
  }
  if (record.$pending > 0 || record.$awaits) record.$asyncOrder = ++lastAsyncOrder;
  if (record.$pending === 0) execute(record);
  if (record.$ancestor < index) return;
  for (let next = index; next < $arrayLength(stack); next++) {
    const member = $item(stack, next);
    member.$status = member.$asyncOrder > 0 ? EVALUATING_ASYNC : EVALUATED;
    member.$cycleRoot = record;
  }
  $setArrayLength(stack, index);
}

/** @param {any} record */
function execute(record) {
  const completion = $call(record.$execute, undefined);
  if (!record.$awaits) return;
  whenSettled(
    completion,
    () => fulfilled(record),
    (error) => rejected(record, error),
  );
}

/** @param {any} record */
function finish(record) {
  record.$asyncOrder = 0;
  record.$status = EVALUATED;
  if (record.$promise === undefined) return;
  if (record.$thrown === undefined) resolvePromise(record.$promise, undefined);
  else rejectPromise(record.$promise, record.$thrown.error);
}

/**
 * https://tc39.es/ecma262/#sec-gather-available-ancestors, sorted by `$asyncOrder`.
 * @param {any} record
 * @param {any[]} ready
 */
function gatherReady(record, ready) {
  for (let next = 0; next < $arrayLength(record.$parents); next++) {
    const parent = $item(record.$parents, next);
    if (parent.$cycleRoot.$thrown !== undefined || --parent.$pending > 0) continue;
    let place = $arrayLength(ready);
    $append(ready, parent);
    for (; place > 0 && $item(ready, place - 1).$asyncOrder > parent.$asyncOrder; place--) {
      $setItem(ready, place, $item(ready, place - 1));
    }
    $setItem(ready, place, parent);
    if (!parent.$awaits) gatherReady(parent, ready);
  }
  return ready;
}

/**
 * https://tc39.es/ecma262/#sec-async-module-execution-fulfilled
 * @param {any} record
 */
function fulfilled(record) {
  if (record.$status === EVALUATED) return;
  finish(record);
  const ready = gatherReady(record, []);
  for (let next = 0; next < $arrayLength(ready); next++) {
    const module = $item(ready, next);
    if (module.$status === EVALUATED) continue;
    try {
      execute(module);
      if (!module.$awaits) finish(module);
    } catch (error) {
      rejected(module, error);
    }
  }
}

/**
 * https://tc39.es/ecma262/#sec-async-module-execution-rejected
 * @param {any} record
 * @param {any} error
 */
function rejected(record, error) {
  if (record.$status === EVALUATED) return;
  record.$thrown = { error };
  finish(record);
  for (let next = 0; next < $arrayLength(record.$parents); next++) rejected($item(record.$parents, next), error);
}

/**
 * https://tc39.es/ecma262/#sec-moduleevaluation, with errors thrown. Returns a promise if the module has to wait.
 * @param {any} record
 */
function evaluate(record) {
  /** @type {any[]} */
  const stack = [];
  try {
    evaluateInner(record.$cycleRoot, stack);
  } catch (error) {
    for (let next = 0; next < $arrayLength(stack); next++) {
      $item(stack, next).$status = EVALUATED;
      $item(stack, next).$thrown = { error };
    }
    throw error;
  }
  const root = record.$cycleRoot;
  return root.$status === EVALUATING_ASYNC ? (root.$promise ??= createPromise()) : undefined;
}

/**
 * `require` of an ES module.
 * @param {any} record
 */
export function evaluateModuleNow(record) {
  if (evaluate(record) !== undefined) throwTypeError('Cannot require a module that has a top-level await');
}

export let isMainModuleWaiting = false;

/**
 * Starts an entry module that waits. If it fails later, `runJobs` throws the error.
 * @param {any} record
 */
export function evaluateMainModule(record) {
  const promise = evaluate(record);
  if (promise === undefined) return;
  isMainModuleWaiting = true;
  whenSettled(
    promise,
    () => void (isMainModuleWaiting = false),
    (error) => {
      isMainModuleWaiting = false;
      throw error;
    },
  );
}

/** @param {any} options */
function checkImportOptions(options) {
  if (options === undefined) return;
  if (!$isObject(options)) throwTypeError('The options of import() are not an object');
  const attributes = options.with;
  if (attributes === undefined) return;
  if (!$isObject(attributes)) throwTypeError('The attributes of import() are not an object');
  const keys = ownKeys(attributes);
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key !== 'symbol' && isOwnEnumerable(attributes, key) && typeof attributes[key] !== 'string') {
      throwTypeError('An import attribute is not a string');
    }
  }
}

/**
 * https://tc39.es/ecma262/#sec-evaluate-import-call
 * @param {(specifier: string) => any} find gives the record, or throws
 * @param {any} specifier
 * @param {any} options
 */
export async function importModule(find, specifier, options) {
  const name = $toString(specifier);
  checkImportOptions(options);
  // The importer runs to its end first.
  await undefined;
  const record = find(name);
  await evaluate(record);
  return record.$namespace;
}
