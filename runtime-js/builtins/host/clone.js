// https://html.spec.whatwg.org/multipage/structured-data.html#structured-cloning

import { allocateBuffer, detachBuffer, isDetached, isOutOfBounds } from '../binary/views.js';
import { DatePrototype, createDate } from '../date/index.js';
import { enumerableKeys } from '../json/stringify.js';
import {
  ARRAY,
  BIGINT_OBJECT,
  BOOLEAN_OBJECT,
  BUFFER,
  DATA_VIEW,
  DATE,
  ERROR,
  INT8_ARRAY,
  MAP,
  OBJECT,
  REGEXP,
  SET,
  SYMBOL_OBJECT,
} from '../kinds.js';
import { iterableToList } from '../language/iteration.js';
import { ACCESSOR, HIDDEN } from '../objects/attributes.js';
import { toObject } from '../objects/conversions.js';
import { defineMethod } from '../objects/define.js';
import {
  ErrorPrototype,
  EvalErrorPrototype,
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
  URIErrorPrototype,
  throwTypeError,
} from '../objects/errors.js';
import { hasOwnProperty } from '../objects/properties.js';
import { RegExpPrototype, createRegExp } from '../regexp/object.js';
import { throwDOMException } from './dom-exception.js';
import {
  ArrayBufferPrototype,
  MapConstructor,
  SetConstructor,
  listEntries,
  mapGet,
  mapSet,
  setAdd,
  viewConstructor,
} from './originals.js';

/** @returns {never} */
function throwUncloneable() {
  return throwDOMException('DataCloneError', 'The value could not be cloned.');
}

/** @param {any} buffer */
function cloneBuffer(buffer) {
  if (isDetached(buffer)) throwUncloneable();
  if (buffer?.$shared) return buffer;
  const clone = allocateBuffer(ArrayBufferPrototype, $bufferLength(buffer), buffer?.$maxLength);
  $copyBytes(clone, 0, buffer, 0, $bufferLength(buffer));
  return clone;
}

/** @param {any} name */
function errorPrototype(name) {
  if (name === 'EvalError') return EvalErrorPrototype;
  if (name === 'RangeError') return RangeErrorPrototype;
  if (name === 'ReferenceError') return ReferenceErrorPrototype;
  if (name === 'SyntaxError') return SyntaxErrorPrototype;
  if (name === 'TypeError') return TypeErrorPrototype;
  return name === 'URIError' ? URIErrorPrototype : ErrorPrototype;
}

/**
 * A clone with none of the values that the object refers to, other than a view's buffer.
 * @param {any} object
 * @param {any} clones
 */
function cloneShell(object, clones) {
  if ($kind(object) === OBJECT) return {};
  if ($kind(object) === ARRAY) return $createArray($arrayLength(object));
  if ($kind(object) === MAP) return new MapConstructor();
  if ($kind(object) === SET) return new SetConstructor();
  if ($kind(object) === DATE) return createDate(object.$time, DatePrototype);
  if ($kind(object) === REGEXP) return createRegExp(object.$program, RegExpPrototype);
  if ($kind(object) === ERROR) return $create(ERROR, errorPrototype(object.name));
  if ($kind(object) === BUFFER) return cloneBuffer(object);
  if ($kind(object) >= INT8_ARRAY && $kind(object) <= DATA_VIEW && !isOutOfBounds(object)) {
    const View = viewConstructor($kind(object));
    const length = object?.$tracksLength ? undefined : $viewLength(object);
    return new View(cloneValue($viewBuffer(object), clones), $viewOffset(object), length);
  }
  const isWrapper =
    $kind(object) >= BOOLEAN_OBJECT && $kind(object) <= BIGINT_OBJECT && $kind(object) !== SYMBOL_OBJECT;
  return isWrapper ? toObject(object?.$primitive) : throwUncloneable();
}

/**
 * @param {any} error
 * @param {'message' | 'cause'} key
 */
function hasOwnData(error, key) {
  return $ownFlags(error, key) >= 0 && ($ownFlags(error, key) & ACCESSOR) === 0;
}

/**
 * @param {any} value
 * @param {any} clones A Map from each object that was met.
 * @returns {any}
 */
function cloneValue(value, clones) {
  if (typeof value === 'symbol') return throwUncloneable();
  if (!$isObject(value)) return value;
  const known = $call(mapGet, clones, value);
  if (known !== undefined) return known;
  const clone = cloneShell(value, clones);
  $call(mapSet, clones, value, clone);

  if ($kind(value) === OBJECT || $kind(value) === ARRAY) {
    const keys = enumerableKeys(value);
    for (let index = 0; index < $arrayLength(keys); index++) {
      const key = $item(keys, index);
      if (hasOwnProperty(value, key)) $put(clone, key, cloneValue(value[key], clones));
    }
  } else if ($kind(value) === ERROR) {
    if (hasOwnData(value, 'message')) $define(clone, 'message', $toString(value.message), HIDDEN);
    if (hasOwnData(value, 'cause')) $define(clone, 'cause', cloneValue(value.cause, clones), HIDDEN);
  } else if ($kind(value) === MAP || $kind(value) === SET) {
    // A getter that runs on the way may change the collection.
    const { keys, values } = listEntries(value);
    for (let index = 0; index < $arrayLength(keys); index++) {
      const key = cloneValue($item(keys, index), clones);
      if ($kind(clone) === SET) $call(setAdd, clone, key);
      else $call(mapSet, clone, key, cloneValue($item(values, index), clones));
    }
  }
  return clone;
}

defineMethod($Global, 'structuredClone', 1, function (value, options) {
  if ($argumentCount() === 0) throwTypeError('structuredClone needs an argument');
  const clones = new MapConstructor();
  const transfer = options?.transfer;
  if (transfer === undefined) return cloneValue(value, clones);

  const buffers = iterableToList(transfer);
  for (let index = 0; index < $arrayLength(buffers); index++) {
    const buffer = $item(buffers, index);
    if ($kind(buffer) !== BUFFER || buffer?.$shared || $call(mapGet, clones, buffer) !== undefined) throwUncloneable();
    cloneValue(buffer, clones);
  }
  const clone = cloneValue(value, clones);
  for (let index = 0; index < $arrayLength(buffers); index++) detachBuffer($item(buffers, index));
  return clone;
});
