// What the constructors of the four collections share.

import { forEachValue } from '../arrays/for-each.js';
import { throwTypeError } from '../objects/errors.js';
import { requireObject } from '../objects/properties.js';

/**
 * Gives the values of an iterable to the collection's own `add`, or its entries to `set`.
 * @param {any} collection
 * @param {any} iterable
 * @param {boolean} takesEntries
 */
export function fillCollection(collection, iterable, takesEntries) {
  if (iterable == null) return collection;
  const adder = takesEntries ? collection.set : collection.add;
  if (typeof adder !== 'function') throwTypeError('The collection has no method to add with');
  forEachValue(iterable, (value) => {
    if (takesEntries) $call(adder, collection, requireObject(value)[0], value[1]);
    else $call(adder, collection, value);
  });
  return collection;
}

/**
 * @param {any} value
 * @param {number} kind A constant.
 */
export function requireKind(value, kind) {
  'use inline';
  return $kind(value) === kind ? value : throwTypeError('The method was called on an incompatible receiver');
}
