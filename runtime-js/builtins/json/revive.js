// https://tc39.es/ecma262/#sec-internalizejsonproperty

import { OBJECT } from '../kinds.js';
import { ACCESSOR } from '../objects/attributes.js';
import { keyToValue, sameValue } from '../objects/conversions.js';
import {
  createDataProperty,
  deleteProperty,
  isArray,
  lengthOfArrayLike,
  namesAreDeleted,
} from '../objects/properties.js';
import { parseJson } from './parse.js';
import { enumerableKeys } from './stringify.js';

/**
 * What the parser made at one place: its source if it is a primitive, and otherwise the snapshots of its properties.
 * @typedef {{ value: any, source: string | undefined, children: any }} Snapshot
 */

/**
 * @param {any} value
 * @param {any} sources The same text, parsed with each primitive left as its source.
 * @returns {Snapshot}
 */
function takeSnapshot(value, sources) {
  const children = $isObject(value) ? $create(OBJECT, null) : undefined;
  if (children !== undefined) {
    const keys = $ownKeys(value);
    for (let index = 0; index < $arrayLength(keys); index++) {
      const key = $item(keys, index);
      $put(children, key, takeSnapshot($ownValue(value, key), $ownValue(sources, key)));
    }
  }
  return { value, source: typeof sources === 'string' ? sources : undefined, children };
}

/**
 * Reads a key that was listed as an own one. Unless something deletes it, the read cannot reach the prototype, and saying
 * so keeps inference from walking, and writing to, all the built-ins.
 * @param {any} holder
 * @param {Key} key
 */
function readListed(holder, key) {
  if (typeof key !== 'string') return holder[key];
  if (namesAreDeleted || holder?.$exotic !== undefined) return holder[key];
  if ($ownFlags(holder, key) < ACCESSOR) return $ownValue(holder, key);
  const getter = $ownGetter(holder, key);
  return getter === undefined ? undefined : $call(getter, holder);
}

/**
 * @param {any} holder
 * @param {Key} key
 * @param {Function} reviver
 * @param {Snapshot | undefined} parsed
 */
function internalize(holder, key, reviver, parsed) {
  const value = readListed(holder, key);
  const snapshot = parsed !== undefined && sameValue(parsed.value, value) ? parsed : undefined;
  if ($isObject(value)) {
    const keys = isArray(value) ? undefined : enumerableKeys(value);
    const count = keys === undefined ? lengthOfArrayLike(value) : $arrayLength(keys);
    for (let index = 0; index < count; index++) {
      const child = keys === undefined ? index : $item(keys, index);
      const revived = internalize(value, child, reviver, snapshot && $ownValue(snapshot.children, child));
      if (revived === undefined) deleteProperty(value, child);
      else createDataProperty(value, child, revived);
    }
  }
  const source = snapshot?.source;
  return $call(reviver, holder, keyToValue(key), value, source === undefined ? {} : { source });
}

/**
 * @param {any} value
 * @param {string} text What it was parsed from.
 * @param {Function} reviver
 */
export function revive(value, text, reviver) {
  return internalize({ '': value }, '', reviver, takeSnapshot(value, parseJson(text, true)));
}
