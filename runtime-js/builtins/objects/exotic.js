// Exotic objects other than arrays and typed arrays keep their internal methods in the slot `$exotic`. A program that
// makes none of them has no such slot, so inference removes every test of it.

import { ACCESSOR, WRITABLE } from './attributes.js';
import {
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGetOwnProperty,
  ordinaryIsExtensible,
  ordinaryPreventExtensions,
  ordinarySetPrototypeOf,
} from './ordinary.js';
import { ordinaryOwnKeys } from './own-keys.js';
import { get, getOwnProperty, hasProperty, set, setOnReceiver } from './properties.js';

/** @typedef {import('./ordinary.js').Property} Property */

/**
 * @typedef {object} ExoticMethods
 * @property {(object: any) => any} getPrototypeOf
 * @property {(object: any, proto: any) => boolean} setPrototypeOf
 * @property {(object: any) => boolean} isExtensible
 * @property {(object: any) => boolean} preventExtensions
 * @property {(object: any, key: Key) => Property | undefined} getOwnProperty
 * @property {(object: any, key: Key, fields: number, value: any, setter: any) => boolean} defineOwnProperty
 * @property {(object: any, key: Key) => boolean} hasProperty
 * @property {(object: any, key: Key, receiver: any) => any} get
 * @property {(object: any, key: Key, value: any, receiver: any) => boolean} set
 * @property {(object: any, key: Key) => boolean} deleteProperty
 * @property {(object: any) => Key[]} ownKeys
 */

/**
 * Completes a set of internal methods with the ordinary ones, which see the object through its `getOwnProperty`.
 * @param {Partial<ExoticMethods>} methods
 * @returns {ExoticMethods}
 */
export function exoticMethods(methods) {
  return {
    getPrototypeOf: methods.getPrototypeOf ?? ((object) => $getProto(object)),
    setPrototypeOf: methods.setPrototypeOf ?? ordinarySetPrototypeOf,
    isExtensible: methods.isExtensible ?? ordinaryIsExtensible,
    preventExtensions: methods.preventExtensions ?? ordinaryPreventExtensions,
    getOwnProperty: methods.getOwnProperty ?? ordinaryGetOwnProperty,
    defineOwnProperty: methods.defineOwnProperty ?? ordinaryDefineOwnProperty,
    hasProperty: methods.hasProperty ?? hasThroughOwnProperty,
    get: methods.get ?? getThroughOwnProperty,
    set: methods.set ?? setThroughOwnProperty,
    deleteProperty: methods.deleteProperty ?? ordinaryDelete,
    ownKeys: methods.ownKeys ?? ((object) => ordinaryOwnKeys(object, 0)),
  };
}

/**
 * @param {any} object
 * @param {ExoticMethods} methods
 */
export function makeExotic(object, methods) {
  object.$exotic = methods;
  $intercept(object, 3);
  return object;
}

/** @type {ExoticMethods['hasProperty']} */
function hasThroughOwnProperty(object, key) {
  if (getOwnProperty(object, key) !== undefined) return true;
  const parent = $getProto(object);
  return parent !== null && hasProperty(parent, key);
}

/** @type {ExoticMethods['get']} */
function getThroughOwnProperty(object, key, receiver) {
  const property = getOwnProperty(object, key);
  if (property === undefined) {
    const parent = $getProto(object);
    return parent === null ? undefined : get(parent, key, receiver);
  }
  const value = property.value;
  return property.flags & ACCESSOR && value !== undefined ? $call(value, receiver) : value;
}

/** @type {ExoticMethods['set']} */
function setThroughOwnProperty(object, key, value, receiver) {
  const property = getOwnProperty(object, key);
  if (property === undefined) {
    const parent = $getProto(object);
    return parent === null ? setOnReceiver(receiver, key, value) : set(parent, key, value, receiver);
  }
  if (!(property.flags & ACCESSOR)) return (property.flags & WRITABLE) !== 0 && setOnReceiver(receiver, key, value);
  const setter = property.setter;
  if (setter === undefined) return false;
  $call(setter, receiver, value);
  return true;
}
