// https://tc39.es/ecma262/#sec-map-objects and https://tc39.es/ecma262/#sec-set-objects

import { forEachValue } from '../arrays/for-each.js';
import { ENTRIES, KEYS, VALUES } from '../arrays/iterator.js';
import { MAP, MAP_ITERATOR, SET, SET_ITERATOR } from '../kinds.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { requireObjectCoercible } from '../objects/conversions.js';
import {
  createObject,
  defineConstructor,
  defineGetter,
  defineMethod,
  defineSpecies,
  defineToStringTag,
  defineValue,
} from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireCallable } from '../objects/properties.js';
import { symbolIterator } from '../objects/symbols.js';
import { fillCollection, requireKind } from './filling.js';
import {
  canonicalKey,
  clearTable,
  createTable,
  deleteEntry,
  findEntry,
  nextLive,
  putEntry,
  resume,
  sizeOf,
} from './table.js';

export const MapPrototype = createObject();
export const SetPrototype = createObject();

/**
 * The value of an entry, which in a Set is its key.
 * @param {any} table
 * @param {number} index
 */
function valueAt(table, index) {
  'use inline';
  return $item($kind(table) === MAP ? table.$values : table.$keys, index);
}

/**
 * @param {string} name
 * @param {any} prototype
 * @param {number} kind
 * @param {number} iteratorKind
 */
function defineCollection(name, prototype, kind, iteratorKind) {
  const constructor = defineConstructor(
    name,
    0,
    function (iterable) {
      'use constructor';
      if (new.target === undefined) throwTypeError("The constructor requires 'new'");
      return fillCollection(createTable(kind, prototypeFromConstructor(new.target, prototype)), iterable, kind === MAP);
    },
    prototype,
  );
  defineSpecies(constructor);
  defineToStringTag(prototype, name);

  defineGetter(prototype, 'size', function () {
    return sizeOf(requireKind(this, kind));
  });

  defineMethod(prototype, 'has', 1, function (key) {
    return findEntry(requireKind(this, kind), key) >= 0;
  });

  defineMethod(prototype, 'delete', 1, function (key) {
    return deleteEntry(requireKind(this, kind), key);
  });

  defineMethod(prototype, 'clear', 0, function () {
    clearTable(requireKind(this, kind));
  });

  defineMethod(prototype, 'forEach', 1, function (callback, thisArg) {
    const table = requireKind(this, kind);
    requireCallable(callback);
    for (let index = nextLive(table, 0); index < $arrayLength(table.$keys);) {
      const keys = table.$keys;
      $call(callback, thisArg, valueAt(table, index), $item(keys, index), table);
      index = resume(table, keys, (index + 1) | 0);
    }
  });

  const iteratorPrototype = createObject(IteratorPrototype);
  defineToStringTag(iteratorPrototype, `${name} Iterator`);

  const next = defineMethod(iteratorPrototype, 'next', 0, function () {
    'use inline';
    const iterator = requireKind(this, iteratorKind);
    const table = iterator.$iterated;
    if (!iterator.$finished) {
      const index = resume(table, iterator.$keys, iterator.$index);
      const keys = table.$keys;
      if (index < $arrayLength(keys)) {
        iterator.$keys = keys;
        iterator.$index = (index + 1) | 0;
        const mode = iterator.$mode;
        if (mode === ENTRIES) return { value: [$item(keys, index), valueAt(table, index)], done: false };
        return { value: mode === KEYS ? $item(keys, index) : valueAt(table, index), done: false };
      }
    }
    iterator.$finished = true;
    return { value: undefined, done: true };
  });

  /** @type {any} */ (next).$appendMany = (/** @type {any[]} */ list, /** @type {any} */ iterator) => {
    if ($kind(iterator) !== iteratorKind || iterator.$finished || iterator.$mode === ENTRIES) return;
    const table = iterator.$iterated;
    const items = kind === MAP && iterator.$mode === VALUES ? table.$values : table.$keys;
    if (table.$deleted !== 0 || iterator.$keys !== table.$keys || $arrayLength(items) !== sizeOf(table)) return;
    $appendItems(list, items, iterator.$index);
    iterator.$index = $arrayLength(items) | 0;
  };

  /**
   * @param {string} method
   * @param {number} mode
   */
  const defineIteration = (method, mode) =>
    defineMethod(prototype, method, 0, function () {
      'use inline';
      const table = requireKind(this, kind);
      const iterator = $create(iteratorKind, iteratorPrototype);
      iterator.$iterated = table;
      iterator.$keys = table.$keys;
      iterator.$mode = mode;
      iterator.$index = 0;
      iterator.$finished = false;
      return iterator;
    });
  const entries = defineIteration('entries', ENTRIES);
  const values = defineIteration('values', VALUES);
  if (kind === MAP) defineIteration('keys', KEYS);
  else defineValue(prototype, 'keys', values);
  defineValue(prototype, symbolIterator, kind === MAP ? entries : values);
  return constructor;
}

const MapConstructor = defineCollection('Map', MapPrototype, MAP, MAP_ITERATOR);
defineCollection('Set', SetPrototype, SET, SET_ITERATOR);

defineMethod(SetPrototype, 'add', 1, function (value) {
  const set = requireKind(this, SET);
  putEntry(set, value, undefined);
  return set;
});

defineMethod(MapPrototype, 'get', 1, function (key) {
  const map = requireKind(this, MAP);
  const index = findEntry(map, key);
  return index < 0 ? undefined : $item(map.$values, index);
});

defineMethod(MapPrototype, 'set', 2, function (key, value) {
  const map = requireKind(this, MAP);
  putEntry(map, key, value);
  return map;
});

defineMethod(MapPrototype, 'getOrInsert', 2, function (key, value) {
  const map = requireKind(this, MAP);
  const index = findEntry(map, key);
  if (index >= 0) return $item(map.$values, index);
  putEntry(map, key, value);
  return value;
});

defineMethod(MapPrototype, 'getOrInsertComputed', 2, function (key, callback) {
  const map = requireKind(this, MAP);
  requireCallable(callback);
  const index = findEntry(map, key);
  if (index >= 0) return $item(map.$values, index);
  const value = callback(canonicalKey(key));
  putEntry(map, key, value);
  return value;
});

// https://tc39.es/ecma262/#sec-map.groupby
defineMethod(MapConstructor, 'groupBy', 2, function (items, callback) {
  requireObjectCoercible(items);
  requireCallable(callback);
  const groups = createTable(MAP, MapPrototype);
  forEachValue(items, (value, count) => {
    const key = callback(value, count);
    const index = findEntry(groups, key);
    if (index < 0) putEntry(groups, key, [value]);
    else $append($item(groups.$values, index), value);
  });
  return groups;
});
