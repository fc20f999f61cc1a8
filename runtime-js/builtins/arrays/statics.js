// https://tc39.es/ecma262/#sec-properties-of-the-array-constructor

import { getIteratorFromMethod, iteratorToList } from '../language/iteration.js';
import { isPlainIteration } from '../language/plain-iteration.js';
import { toObject } from '../objects/conversions.js';
import { defineMethod, defineSpecies } from '../objects/define.js';
import { getMethod, isArray, lengthOfArrayLike, requireCallable } from '../objects/properties.js';
import { symbolIterator } from '../objects/symbols.js';
import { ArrayConstructor } from './create.js';
import { appendResult, createResult, defineResult, fillResult, staticSpecies } from './elements.js';
import { forEachValue, isPlainlyIterated } from './for-each.js';

defineSpecies(ArrayConstructor);
defineMethod(ArrayConstructor, 'isArray', 1, (value) => isArray(value));

defineMethod(ArrayConstructor, 'from', 1, function (items, mapper, thisArg) {
  if (mapper !== undefined) requireCallable(mapper);
  const species = staticSpecies(this);
  const method = getMethod(items, symbolIterator);
  if (method === undefined) {
    const source = toObject(items);
    const length = lengthOfArrayLike(source);
    const result = createResult(species, length);
    for (let index = 0; index < length; index++) {
      const value = source[index];
      fillResult(species, result, length, index, mapper === undefined ? value : $call(mapper, thisArg, value, index));
    }
    if (species !== undefined) result.length = length;
    return result;
  }
  if (species === undefined && mapper === undefined && isPlainlyIterated(items, method)) {
    /** @type {any[]} */
    const copy = [];
    $appendItems(copy, items, 0);
    return copy;
  }
  if (species === undefined && mapper === undefined && !isPlainIteration(items, method)) {
    return iteratorToList(getIteratorFromMethod(items, method));
  }
  const result = species === undefined ? [] : new species();
  const length = forEachValue(
    items,
    (value, index) =>
      appendResult(species, result, index, mapper === undefined ? value : $call(mapper, thisArg, value, index)),
    method,
  );
  if (species !== undefined) result.length = length;
  return result;
});

defineMethod(ArrayConstructor, 'of', 0, function (...items) {
  const species = staticSpecies(this);
  if (species === undefined) return items;
  const length = $arrayLength(items);
  const result = new species(length);
  for (let index = 0; index < length; index++) defineResult(species, result, index, $item(items, index));
  result.length = length;
  return result;
});
