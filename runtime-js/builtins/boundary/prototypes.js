// The prototypes that stand for the host's own.

import * as format from '../../interop/format.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { exactly } from './lists.js';

/** In the order of their numbers in the format. */
const shared = [null, $ObjectPrototype, $FunctionPrototype, IteratorPrototype];

export const ObjectConstructor = $Global.Object;
/** @type {any[]} */
const errorConstructors = [];

for (let index = 0; index < $arrayLength(format.ERROR_CLASSES); index++) {
  $append(errorConstructors, $Global[$item(format.ERROR_CLASSES, index)]);
  const proto = $item(errorConstructors, index).prototype;
  proto.$errorClass = index;
  $append(shared, proto);
}

/** @param {number} number */
export function sharedPrototype(number) {
  return $item(shared, exactly(number));
}

/** @param {number} number That of the prototype of `Object` or of an error class. */
export function sharedConstructor(number) {
  return number < format.ERROR_PROTOTYPE
    ? ObjectConstructor
    : $item(errorConstructors, (number - format.ERROR_PROTOTYPE) | 0);
}

/**
 * The nearest standard class of an error with that prototype.
 * @param {any} proto
 * @returns {number}
 */
export function errorClassOf(proto) {
  for (; proto !== null; proto = $getProto(proto)) {
    const index = proto?.$errorClass;
    if (index !== undefined) return index;
  }
  return 0;
}
