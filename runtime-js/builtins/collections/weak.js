// WeakMap, WeakSet, WeakRef and FinalizationRegistry: https://tc39.es/ecma262/#sec-weakmap-objects
//
// A weak table probes `$entries`, an array of ephemerons and undefined. An ephemeron without a key is a deleted entry,
// whoever deleted it, so the collector needs to know nothing of tables. `$used` counts the ephemerons.

import { enqueueJob } from '../async/jobs.js';
import { EPHEMERON, FINALIZATION_REGISTRY, WEAK_MAP, WEAK_REF, WEAK_SET } from '../kinds.js';
import { createObject, defineConstructor, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireCallable } from '../objects/properties.js';
import { REGISTERED_SYMBOL } from '../objects/symbols.js';
import { fillCollection, requireKind } from './filling.js';
import { ensureHashable, hashOf } from './hash.js';

/**
 * https://tc39.es/ecma262/#sec-canbeheldweakly
 * @param {any} value
 */
function canBeHeldWeakly(value) {
  'use inline';
  return $isObject(value) || (typeof value === 'symbol' && $symbolTag(value) !== REGISTERED_SYMBOL);
}

/** @param {any} value */
function requireWeakKey(value) {
  'use inline';
  if ($isObject(value)) return value;
  return typeof value === 'symbol' && canBeHeldWeakly(value)
    ? value
    : throwTypeError('Invalid value used as a weak key');
}

/** @param {any} ephemeron */
function clearEphemeron(ephemeron) {
  'use inline';
  ephemeron.$key = undefined;
  ephemeron.$value = undefined;
}

/**
 * @param {any} key
 * @param {any} value
 */
function createEphemeron(key, value) {
  const ephemeron = $create(EPHEMERON, null);
  // The collector does the same, unseen by inference.
  clearEphemeron(ephemeron);
  ephemeron.$key = key;
  ephemeron.$value = value;
  return ephemeron;
}

/** @param {number} length */
function emptyEntries(length) {
  const entries = $createArray(length);
  for (let place = 0; place < length; place++) $setItem(entries, place, undefined);
  return entries;
}

/** @param {any} table */
function initializeTable(table) {
  table.$entries = emptyEntries(4);
  table.$used = 0;
  return table;
}

/**
 * The key's ephemeron, or undefined.
 * @param {any} table
 * @param {any} key
 */
function findEphemeron(table, key) {
  if (!canBeHeldWeakly(key)) return undefined;
  const entries = table.$entries;
  const mask = ($arrayLength(entries) - 1) | 0;
  for (let place = hashOf(key) & mask; ; place = (place + 1) & mask) {
    const entry = $item(entries, place);
    if (entry === undefined || entry.$key === key) return entry;
  }
}

/**
 * Returns how many more places are used.
 * @param {any[]} entries
 * @param {any} ephemeron
 */
function insert(entries, ephemeron) {
  const mask = ($arrayLength(entries) - 1) | 0;
  for (let place = hashOf(ephemeron.$key) & mask; ; place = (place + 1) & mask) {
    const entry = $item(entries, place);
    if (entry !== undefined && entry.$key !== undefined) continue;
    $setItem(entries, place, ephemeron);
    return entry === undefined ? 1 : 0;
  }
}

/** @param {any} table */
function rebuild(table) {
  'use cold';
  const old = table.$entries;
  let live = 0;
  for (let place = 0; place < $arrayLength(old); place++) if ($item(old, place)?.$key !== undefined) live++;
  let length = 8;
  while (length < 3 * live) length *= 2;
  const entries = emptyEntries(length);
  table.$used = 0;
  for (let place = 0; place < $arrayLength(old); place++) {
    const entry = $item(old, place);
    if (entry !== undefined && entry.$key !== undefined) table.$used += insert(entries, entry);
  }
  table.$entries = entries;
}

/**
 * @param {any} table
 * @param {any} key One that can be held weakly.
 * @param {any} value
 */
function putEphemeron(table, key, value) {
  ensureHashable(key);
  const entry = findEphemeron(table, key);
  if (entry !== undefined) {
    entry.$value = value;
    return;
  }
  if (2 * table.$used >= $arrayLength(table.$entries)) rebuild(table);
  table.$used += insert(table.$entries, createEphemeron(key, value));
}

/**
 * @param {string} name
 * @param {number} length
 * @param {(proto: () => any, argument: any) => any} create
 */
function defineWeakType(name, length, create) {
  const prototype = createObject();
  defineConstructor(
    name,
    length,
    function (argument) {
      'use constructor';
      const target = new.target;
      if (target === undefined) throwTypeError("The constructor requires 'new'");
      return create(() => prototypeFromConstructor(target, prototype), argument);
    },
    prototype,
  );
  defineToStringTag(prototype, name);
  return prototype;
}

/**
 * @param {string} name
 * @param {number} kind
 */
function defineWeakCollection(name, kind) {
  const prototype = defineWeakType(name, 0, (proto, iterable) =>
    fillCollection(initializeTable($create(kind, proto())), iterable, kind === WEAK_MAP),
  );

  defineMethod(prototype, 'has', 1, function (key) {
    return findEphemeron(requireKind(this, kind), key) !== undefined;
  });

  defineMethod(prototype, 'delete', 1, function (key) {
    const entry = findEphemeron(requireKind(this, kind), key);
    if (entry !== undefined) clearEphemeron(entry);
    return entry !== undefined;
  });

  return prototype;
}

const WeakMapPrototype = defineWeakCollection('WeakMap', WEAK_MAP);
const WeakSetPrototype = defineWeakCollection('WeakSet', WEAK_SET);

defineMethod(WeakSetPrototype, 'add', 1, function (value) {
  putEphemeron(requireKind(this, WEAK_SET), requireWeakKey(value), undefined);
  return this;
});

defineMethod(WeakMapPrototype, 'get', 1, function (key) {
  return findEphemeron(requireKind(this, WEAK_MAP), key)?.$value;
});

defineMethod(WeakMapPrototype, 'set', 2, function (key, value) {
  putEphemeron(requireKind(this, WEAK_MAP), requireWeakKey(key), value);
  return this;
});

defineMethod(WeakMapPrototype, 'getOrInsert', 2, function (key, value) {
  const map = requireKind(this, WEAK_MAP);
  const entry = findEphemeron(map, requireWeakKey(key));
  if (entry !== undefined) return entry.$value;
  putEphemeron(map, key, value);
  return value;
});

defineMethod(WeakMapPrototype, 'getOrInsertComputed', 2, function (key, callback) {
  const map = requireKind(this, WEAK_MAP);
  const entry = findEphemeron(map, requireWeakKey(key));
  requireCallable(callback);
  if (entry !== undefined) return entry.$value;
  const value = callback(key);
  putEphemeron(map, key, value);
  return value;
});

/**
 * The target of a WeakRef, which then lives until the running job ends: https://tc39.es/ecma262/#sec-addtokeptobjects
 * @param {any} reference
 */
function keepTarget(reference) {
  const target = reference.$cell.$key;
  if (target === undefined || reference.$kept !== undefined) return target;
  reference.$kept = target;
  enqueueJob(() => {
    reference.$kept = undefined;
  });
  return target;
}

const WeakRefPrototype = defineWeakType('WeakRef', 1, (proto, target) => {
  requireWeakKey(target);
  const reference = $create(WEAK_REF, proto());
  reference.$kept = undefined;
  reference.$cell = createEphemeron(target, undefined);
  keepTarget(reference);
  return reference;
});

defineMethod(WeakRefPrototype, 'deref', 0, function () {
  return keepTarget(requireKind(this, WEAK_REF));
});

// A registry has `$cells`, and a weak table from each token to its cells. It looks for dead targets each time the
// cells have doubled, which bounds its memory; when callbacks run is left open by the specification.

/** @typedef {{ target: any, held: any, isActive: boolean }} Cell */

const FinalizationRegistryPrototype = defineWeakType('FinalizationRegistry', 1, (proto, callback) => {
  requireCallable(callback);
  const registry = initializeTable($create(FINALIZATION_REGISTRY, proto()));
  registry.$callback = callback;
  registry.$cells = [];
  registry.$nextSweep = 16;
  return registry;
});

/** @param {any} registry */
function sweep(registry) {
  /** @type {Cell[]} */
  const cells = registry.$cells;
  let count = 0;
  for (let index = 0; index < $arrayLength(cells); index++) {
    const cell = $item(cells, index);
    if (!cell.isActive) continue;
    if (cell.target.$key !== undefined) $setItem(cells, count++, cell);
    else enqueueJob(() => void (cell.isActive && $call(registry.$callback, undefined, retire(cell))));
  }
  $shorten(cells, count);
  registry.$nextSweep = 2 * count + 16;
}

/**
 * Returns what the cell held.
 * @param {Cell} cell
 */
function retire(cell) {
  const held = cell.held;
  cell.isActive = false;
  cell.held = undefined;
  return held;
}

defineMethod(FinalizationRegistryPrototype, 'register', 2, function (target, held, token) {
  const registry = requireKind(this, FINALIZATION_REGISTRY);
  if (requireWeakKey(target) === held) throwTypeError('The target and the held value must not be the same');
  if (token !== undefined) requireWeakKey(token);
  if ($arrayLength(registry.$cells) >= registry.$nextSweep) sweep(registry);
  const cell = { target: createEphemeron(target, undefined), held, isActive: true };
  $append(registry.$cells, cell);
  if (token === undefined) return;
  const sharing = findEphemeron(registry, token)?.$value;
  if (sharing === undefined) putEphemeron(registry, token, [cell]);
  else $append(sharing, cell);
});

defineMethod(FinalizationRegistryPrototype, 'unregister', 1, function (token) {
  const entry = findEphemeron(requireKind(this, FINALIZATION_REGISTRY), requireWeakKey(token));
  /** @type {Cell[] | undefined} */
  const cells = entry?.$value;
  if (cells === undefined) return false;
  clearEphemeron(entry);
  let removed = false;
  for (let index = 0; index < $arrayLength(cells); index++) {
    removed ||= $item(cells, index).isActive;
    retire($item(cells, index));
  }
  return removed;
});
