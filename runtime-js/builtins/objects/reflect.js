// https://tc39.es/ecma262/#sec-reflect-object

import { createObject, defineGlobal, defineMethod, defineToStringTag } from './define.js';
import { describeProperty, toPropertyDescriptor } from './descriptors.js';
import { throwTypeError } from './errors.js';
import { listOwnKeys } from './object.js';
import {
  createListFromArrayLike,
  defineOwnProperty,
  deleteProperty,
  get,
  getOwnProperty,
  getPrototypeOf,
  isExtensible,
  isList,
  preventExtensions,
  requireCallable,
  requireObject,
  requirePrototype,
  set,
  setPrototypeOf,
} from './properties.js';

const reflect = createObject();
defineGlobal('Reflect', reflect);

defineMethod(reflect, 'apply', 3, function (target, receiver, args) {
  return $apply(requireCallable(target), receiver, isList(args) ? args : createListFromArrayLike(args));
});

defineMethod(reflect, 'construct', 2, function (target, args, given) {
  const newTarget = $argumentCount() > 2 ? given : target;
  if (!$isConstructor(target) || !$isConstructor(newTarget)) return throwTypeError('The value is not a constructor');
  return $construct(target, createListFromArrayLike(args), newTarget);
});

defineMethod(reflect, 'defineProperty', 3, function (target, name, attributes) {
  const object = requireObject(target);
  const key = $toKey(name);
  const descriptor = toPropertyDescriptor(attributes);
  return defineOwnProperty(object, key, descriptor.fields, descriptor.value, descriptor.setter);
});

defineMethod(reflect, 'deleteProperty', 2, (target, name) => deleteProperty(requireObject(target), $toKey(name)));

defineMethod(reflect, 'get', 2, function (target, name, receiver) {
  return get(requireObject(target), $toKey(name), $argumentCount() > 2 ? receiver : target);
});

defineMethod(reflect, 'getOwnPropertyDescriptor', 2, function (target, name) {
  return describeProperty(getOwnProperty(requireObject(target), $toKey(name)));
});

defineMethod(reflect, 'getPrototypeOf', 1, (target) => getPrototypeOf(requireObject(target)));
defineMethod(reflect, 'has', 2, (target, name) => name in target);
defineMethod(reflect, 'isExtensible', 1, (target) => isExtensible(requireObject(target)));
defineMethod(reflect, 'ownKeys', 1, (target) => listOwnKeys(requireObject(target), true, true));
defineMethod(reflect, 'preventExtensions', 1, (target) => preventExtensions(requireObject(target)));

defineMethod(reflect, 'set', 3, function (target, name, value, receiver) {
  return set(requireObject(target), $toKey(name), value, $argumentCount() > 3 ? receiver : target);
});

defineMethod(reflect, 'setPrototypeOf', 2, (target, proto) =>
  setPrototypeOf(requireObject(target), requirePrototype(proto)),
);
defineToStringTag(reflect, 'Reflect');
