// `for…in`: https://tc39.es/ecma262/#sec-enumerate-object-properties

import { DATA_VIEW, INT8_ARRAY } from '../kinds.js';
import { toObject } from '../objects/conversions.js';
import {
  getPrototypeOf,
  hasOwnProperty,
  isOwnEnumerable,
  isRecord,
  namesAreDeleted,
  ownKeys,
} from '../objects/properties.js';

/**
 * Whether an object in the chain from `object` up to `holder`, which is left out, has the key.
 * @param {any} object
 * @param {any} holder
 * @param {Key} key
 * @returns {boolean}
 */
function isShadowed(object, holder, key) {
  if (object === holder || object === null) return false;
  return hasOwnProperty(object, key) || isShadowed(getPrototypeOf(object), holder, key);
}

/**
 * @param {Key[]} found
 * @param {any} object
 * @param {any} holder the object or one of its prototypes
 * @returns {Key[]}
 */
function collectKeys(found, object, holder) {
  const keys = ownKeys(holder);
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    if (typeof key === 'symbol') continue;
    if (isOwnEnumerable(holder, key) && !isShadowed(object, holder, key)) $append(found, key);
  }
  const parent = getPrototypeOf(holder);
  return !mayAddKeys(parent) ? found : collectKeys(found, object, parent);
}

/**
 * Whether the object or one of its prototypes may have a key to visit.
 * @param {any} object
 * @returns {boolean}
 */
function mayAddKeys(object) {
  if (object === null) return false;
  const isOrdinary = object?.$exotic === undefined && !($kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW);
  return !isOrdinary || $hasEnumerable(object) || mayAddKeys($getProto(object));
}

/**
 * The canonical keys that the loop may visit.
 * @param {any} subject
 */
export function enumerableKeys(subject) {
  if (subject == null) return [];
  if (isRecord(subject) && !mayAddKeys($getProto(subject))) return $ownNames(subject);
  const object = toObject(subject);
  return collectKeys([], object, object);
}

/**
 * A property that is deleted before its turn is not visited.
 * @param {any} subject
 * @param {Key} key
 */
export function isStillThere(subject, key) {
  'use inline';
  if (typeof key === 'string' && !namesAreDeleted) return true;
  return !$isObject(subject) || subject?.$exotic !== undefined || key in subject;
}
