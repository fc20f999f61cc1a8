// Descriptors as programs see them. `attributes.js` describes the form that the internal methods take.

import {
  ACCESSOR,
  ACCESSOR_FIELDS,
  CONFIGURABLE,
  DATA_FIELDS,
  ENUMERABLE,
  FULL_ACCESSOR,
  FULL_DATA,
  HAS_CONFIGURABLE,
  HAS_ENUMERABLE,
  HAS_GET,
  HAS_SET,
  HAS_VALUE,
  HAS_WRITABLE,
  PLAIN,
  WRITABLE,
} from './attributes.js';
import { throwTypeError } from './errors.js';

/** @param {any} accessor */
function requireAccessor(accessor) {
  if (accessor === undefined || typeof accessor === 'function') return accessor;
  return throwTypeError('A getter or setter must be a function');
}

/**
 * https://tc39.es/ecma262/#sec-topropertydescriptor
 * @param {any} object
 */
export function toPropertyDescriptor(object) {
  if (!$isObject(object)) return throwTypeError('A property descriptor must be an object');
  let fields = 0;
  let value;
  let setter;
  if ('enumerable' in object) fields |= object.enumerable ? HAS_ENUMERABLE | ENUMERABLE : HAS_ENUMERABLE;
  if ('configurable' in object) fields |= object.configurable ? HAS_CONFIGURABLE | CONFIGURABLE : HAS_CONFIGURABLE;
  if ('value' in object) {
    fields |= HAS_VALUE;
    value = object.value;
  }
  if ('writable' in object) fields |= object.writable ? HAS_WRITABLE | WRITABLE : HAS_WRITABLE;
  if ('get' in object) {
    fields |= HAS_GET;
    value = requireAccessor(object.get);
  }
  if ('set' in object) {
    fields |= HAS_SET;
    setter = requireAccessor(object.set);
  }
  if (fields & DATA_FIELDS && fields & ACCESSOR_FIELDS) {
    throwTypeError('A property descriptor cannot have both accessors and a value or writable attribute');
  }
  return { fields, value, setter };
}

/**
 * https://tc39.es/ecma262/#sec-frompropertydescriptor
 * @param {number} fields
 * @param {any} value
 * @param {any} setter
 */
export function fromPropertyDescriptor(fields, value, setter) {
  const object = {};
  if (fields & HAS_VALUE) $define(object, 'value', value, PLAIN);
  if (fields & HAS_WRITABLE) $define(object, 'writable', (fields & WRITABLE) !== 0, PLAIN);
  if (fields & HAS_GET) $define(object, 'get', value, PLAIN);
  if (fields & HAS_SET) $define(object, 'set', setter, PLAIN);
  if (fields & HAS_ENUMERABLE) $define(object, 'enumerable', (fields & ENUMERABLE) !== 0, PLAIN);
  if (fields & HAS_CONFIGURABLE) $define(object, 'configurable', (fields & CONFIGURABLE) !== 0, PLAIN);
  return object;
}

/** @param {import('./ordinary.js').Property | undefined} property */
export function describeProperty(property) {
  if (property === undefined) return undefined;
  const fields = (property.flags & ACCESSOR ? FULL_ACCESSOR : FULL_DATA) | (property.flags & PLAIN);
  return fromPropertyDescriptor(fields, property.value, property.setter);
}
