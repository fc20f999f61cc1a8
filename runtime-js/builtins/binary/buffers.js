// https://tc39.es/ecma262/#sec-arraybuffer-objects and https://tc39.es/ecma262/#sec-sharedarraybuffer-objects

import { BUFFER, DATA_VIEW, INT8_ARRAY } from '../kinds.js';
import { toIndex, toRelativeIndex } from '../objects/conversions.js';
import {
  createObject,
  defineConstructor,
  defineGetter,
  defineMethod,
  defineSpecies,
  defineToStringTag,
} from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, speciesConstructor } from '../objects/properties.js';
import { allocateBuffer, detachBuffer, isDetached, requireAttached, resizeBuffer } from './views.js';

export const ArrayBufferPrototype = createObject();
export const SharedArrayBufferPrototype = createObject();

const INVALID_LENGTH = 'Invalid array buffer length';

/**
 * @param {any} value
 * @param {boolean} isShared
 */
function requireBuffer(value, isShared) {
  'use inline';
  if ($kind(value) === BUFFER && (value?.$shared !== undefined) === isShared) return value;
  return throwTypeError(isShared ? 'Not a SharedArrayBuffer' : 'Not an ArrayBuffer');
}

/**
 * @param {string} name
 * @param {any} prototype
 * @param {boolean} isShared
 */
function defineBufferType(name, prototype, isShared) {
  const constructor = defineConstructor(
    name,
    1,
    function (length, options) {
      'use constructor';
      if (new.target === undefined) throwTypeError("The constructor requires 'new'");
      const byteLength = toIndex(length, INVALID_LENGTH);
      const wanted = $isObject(options) ? options.maxByteLength : undefined;
      const maxLength = wanted === undefined ? undefined : toIndex(wanted, INVALID_LENGTH);
      if (maxLength !== undefined && byteLength > maxLength) throwRangeError(INVALID_LENGTH);
      const buffer = allocateBuffer(prototypeFromConstructor(new.target, prototype), byteLength, maxLength);
      if (isShared) buffer.$shared = true;
      return buffer;
    },
    prototype,
  );
  defineSpecies(constructor);
  defineToStringTag(prototype, name);

  defineGetter(prototype, 'byteLength', function () {
    return $bufferLength(requireBuffer(this, isShared));
  });

  defineGetter(prototype, 'maxByteLength', function () {
    const buffer = requireBuffer(this, isShared);
    return isDetached(buffer) ? 0 : (buffer?.$maxLength ?? $bufferLength(buffer));
  });

  defineGetter(prototype, isShared ? 'growable' : 'resizable', function () {
    return requireBuffer(this, isShared)?.$maxLength !== undefined;
  });

  defineMethod(prototype, isShared ? 'grow' : 'resize', 1, function (newLength) {
    const buffer = requireBuffer(this, isShared);
    const maxLength = buffer?.$maxLength;
    if (maxLength === undefined) return throwTypeError('The buffer has a fixed length');
    const length = toIndex(newLength, INVALID_LENGTH);
    requireAttached(buffer);
    if (length > maxLength || (isShared && length < $bufferLength(buffer))) throwRangeError(INVALID_LENGTH);
    return resizeBuffer(buffer, length);
  });

  defineMethod(prototype, 'slice', 2, function (start, end) {
    const buffer = requireBuffer(this, isShared);
    requireAttached(buffer);
    const length = $bufferLength(buffer);
    const first = toRelativeIndex(start, length);
    const count = $max((end === undefined ? length : toRelativeIndex(end, length)) - first, 0);
    const result = requireBuffer(new (speciesConstructor(buffer, constructor))(count), isShared);
    requireAttached(result);
    if (result === buffer || $bufferLength(result) < count) throwTypeError('The species made an unfit buffer');
    requireAttached(buffer);
    if (first < $bufferLength(buffer)) $copyBytes(result, 0, buffer, first, $min(count, $bufferLength(buffer) - first));
    return result;
  });

  return constructor;
}

const ArrayBufferConstructor = defineBufferType('ArrayBuffer', ArrayBufferPrototype, false);
defineBufferType('SharedArrayBuffer', SharedArrayBufferPrototype, true);

defineMethod(ArrayBufferConstructor, 'isView', 1, (value) => $kind(value) >= INT8_ARRAY && $kind(value) <= DATA_VIEW);

defineGetter(ArrayBufferPrototype, 'detached', function () {
  return isDetached(requireBuffer(this, false));
});

/**
 * https://tc39.es/ecma262/#sec-arraybuffercopyanddetach
 * @param {any} receiver
 * @param {any} newLength
 * @param {boolean} staysResizable
 */
export function transferBuffer(receiver, newLength, staysResizable) {
  const buffer = requireBuffer(receiver, false);
  const length = newLength === undefined ? $bufferLength(buffer) : toIndex(newLength, INVALID_LENGTH);
  requireAttached(buffer);
  const maxLength = staysResizable ? buffer?.$maxLength : undefined;
  if (maxLength !== undefined && length > maxLength) throwRangeError(INVALID_LENGTH);
  const result = allocateBuffer(ArrayBufferPrototype, length, maxLength);
  $copyBytes(result, 0, buffer, 0, $min(length, $bufferLength(buffer)));
  detachBuffer(buffer);
  return result;
}

defineMethod(ArrayBufferPrototype, 'transfer', 0, function (newLength) {
  return transferBuffer(this, newLength, true);
});

defineMethod(ArrayBufferPrototype, 'transferToFixedLength', 0, function (newLength) {
  return transferBuffer(this, newLength, false);
});
