// The built-in prototypes that the boundary treats specially.

import * as format from '../../interop/format.js';
import { arrayIteratorNext } from '../arrays/iterator.js';
import { AsyncGeneratorPrototype } from '../async/generators.js';
import { GeneratorPrototype } from '../language/generators.js';
import { IteratorPrototype } from '../language/iterator-prototypes.js';
import { stringIteratorNext } from '../strings/iterator.js';
import { exactly } from './lists.js';

/** Those that stand for the host's own, in the order of their numbers in the format. */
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

/** Those of the kinds that pass by value, from which the compiler learns their members. */
export const copiedPrototypes = [
  $ArrayPrototype,
  $Global.Uint8Array.prototype,
  $Global.DataView.prototype,
  $Global.ArrayBuffer.prototype,
  $Global.Map.prototype,
  $Global.Set.prototype,
  $Global.Date.prototype,
];

/**
 * Gives a built-in method one of the two signatures that `compiler/jz/src/boundary/handles.rs` starts with.
 * @param {any} method
 * @param {number} number
 */
function sign(method, number) {
  method.$signature = method.$entry = number;
}

sign(arrayIteratorNext, 1);
sign(stringIteratorNext, 1);
sign(new $Global.Map().keys().next, 1);
sign(new $Global.Set().keys().next, 1);
for (let index = 0; index < 2; index++) {
  const proto = index === 0 ? GeneratorPrototype : AsyncGeneratorPrototype;
  sign(proto.next, 2);
  sign(proto.return, 2);
  sign(proto.throw, 2);
}
sign($getProto(AsyncGeneratorPrototype)[$Global.Symbol.asyncIterator], 1);
sign($getProto(AsyncGeneratorPrototype)[$Global.Symbol.asyncDispose], 1);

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
