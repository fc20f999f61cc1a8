// https://tc39.es/ecma262/#sec-module-namespace-exotic-objects
// Under the name of each export, the object stores a function that reads the binding.

import { MODULE_NAMESPACE } from '../kinds.js';
import { ENUMERABLE, HAS_VALUE, HAS_WRITABLE, WRITABLE } from '../objects/attributes.js';
import { sameValue } from '../objects/conversions.js';
import { defineConstant } from '../objects/define.js';
import { exoticMethods, makeExotic } from '../objects/exotic.js';
import { isCompatibleDescriptor, ordinaryDefineOwnProperty, ordinaryGetOwnProperty } from '../objects/ordinary.js';
import { symbolToStringTag } from '../objects/symbols.js';

const EXPORT_FLAGS = WRITABLE | ENUMERABLE;

/**
 * @param {any} namespace
 * @param {Key} key
 */
function isExport(namespace, key) {
  return typeof key !== 'symbol' && $ownFlags(namespace, key) >= 0;
}

/**
 * @param {any} namespace
 * @param {Key} key
 */
function read(namespace, key) {
  const stored = $ownValue(namespace, key);
  return typeof stored === 'function' ? stored() : stored;
}

const namespaceMethods = exoticMethods({
  getOwnProperty(namespace, key) {
    if (!isExport(namespace, key)) return ordinaryGetOwnProperty(namespace, key);
    return { flags: EXPORT_FLAGS, value: read(namespace, key), setter: undefined };
  },
  defineOwnProperty(namespace, key, fields, value, setter) {
    if (!isExport(namespace, key)) return ordinaryDefineOwnProperty(namespace, key, fields, value, setter);
    const current = read(namespace, key);
    if (fields & HAS_WRITABLE && !(fields & WRITABLE)) return false;
    if (fields & HAS_VALUE && !sameValue(value, current)) return false;
    return isCompatibleDescriptor(fields, value, setter, EXPORT_FLAGS, current, undefined);
  },
  hasProperty: (namespace, key) => $ownFlags(namespace, key) >= 0,
  get: read,
  set: () => false,
  ownKeys(namespace) {
    const stored = $ownKeys(namespace);
    /** @type {Key[]} */
    const keys = [];
    // Only the names that came from CommonJS can be out of order.
    for (let index = 1; index < $arrayLength(stored); index++) {
      const key = $item(stored, index);
      let place = index - 1;
      $append(keys, key);
      for (; place > 0 && $toString($item(keys, place - 1)) > $toString(key); place--) {
        $setItem(keys, place, $item(keys, place - 1));
      }
      $setItem(keys, place, key);
    }
    $append(keys, symbolToStringTag);
    return keys;
  },
});

export function createNamespace() {
  const namespace = $create(MODULE_NAMESPACE, null);
  defineConstant(namespace, symbolToStringTag, 'Module');
  namespace.$inextensible = true;
  return makeExotic(namespace, namespaceMethods);
}
