// What the module asks of the host's values. Each stand-in has the value's index in `$reference`, and in `$yields` how
// much the program needs of its properties and results. An answer that is a number needs no message.

import * as format from '../../interop/format.js';
import { HOST_OBJECT, OBJECT } from '../kinds.js';
import { exoticMethods } from '../objects/exotic.js';
import { setOnReceiver } from '../objects/properties.js';
import { closeMessage, fetchMessage, put, take } from './message.js';
import { sharedConstructor, sharedPrototype } from './prototypes.js';
import { receive, receivePart } from './receive.js';
import { openMessage, send, sendKey } from './send.js';

// The compiler sets these.

/**
 * Undefined if nothing in the program would notice an exception of the host's, which then passes straight through it.
 * @type {number | undefined}
 */
export let exceptionYields = undefined;
export let readsConstructors = false;
/** The names that the host knows by number. */
export const keyNumbers = $create(OBJECT, null);

/** Fetches the message of an answer, and returns its status. */
function fetchAnswer() {
  'use shared';
  fetchMessage();
  const status = take();
  if (exceptionYields !== undefined && status === format.THREW) throw closing(receivePart(exceptionYields));
  return status;
}

/**
 * @template T
 * @param {T} answer
 */
function closing(answer) {
  closeMessage();
  return answer;
}

/**
 * @param {number} number What the host's function returned.
 * @param {number} yields
 * @returns {any}
 */
function answer(number, yields) {
  'use inline';
  if (number === number || (yields >= format.NUMBERS && exceptionYields === undefined)) {
    return yields === format.NOTHING ? undefined : number;
  }
  fetchAnswer();
  if (yields === format.NOTHING) return undefined;
  return yields === format.NUMBERS ? number : closing(receivePart(yields));
}

/**
 * Opens a message about the object and, if there is one, a key.
 * @param {any} object
 * @param {Key} [key]
 */
function about(object, key) {
  openMessage();
  put(object.$reference);
  if (key !== undefined) sendKey(key);
}

/**
 * Sends the open message.
 * @param {number} operation
 * @param {number} yields
 */
function ask(operation, yields) {
  put(format.END);
  return $host('ask', operation, closeMessage(), yields);
}

/** @param {number} operation */
function askWhether(operation) {
  return answer(ask(operation, format.NUMBERS), format.NUMBERS) !== 0;
}

/**
 * Returns the status of an answer that is always a message.
 * @param {number} operation
 * @param {any} object
 */
function askAbout(operation, object) {
  ask(operation, object.$yields);
  return fetchAnswer();
}

export const methods = exoticMethods({
  get(object, key, receiver) {
    const yields = object.$yields;
    // Only an object that inherits from the host's is another receiver.
    const isOwn = receiver?.$reference !== undefined;
    const number = isOwn ? $ownValue(keyNumbers, key) : undefined;
    if (number !== undefined) return answer($host('get', object.$reference, number, yields), yields);
    about(object, key);
    if (readsConstructors && key === 'constructor') {
      const shared = askAbout(format.GET_CONSTRUCTOR, object);
      return shared > 0 ? sharedConstructor(shared) : closing(receivePart(yields));
    }
    send(isOwn ? undefined : $assumeSlot(receiver, 'reference', undefined), true);
    return answer(ask(format.GET, yields), yields);
  },
  set(object, key, value, receiver) {
    if (receiver?.$reference === undefined) {
      return setOnReceiver($assumeSlot(receiver, 'reference', undefined), key, value);
    }
    about(receiver, key);
    send(value, true);
    return askWhether(format.PUT);
  },
  hasProperty(object, key) {
    about(object, key);
    return askWhether(format.HAS);
  },
  deleteProperty(object, key) {
    about(object, key);
    return askWhether(format.DELETE);
  },
  ownKeys(object) {
    about(object);
    /** @type {Key[]} */
    const keys = [];
    for (let count = askAbout(format.OWN_KEYS, object); count > 0; count--) $append(keys, receive(format.KEY_KINDS, 0));
    return closing(keys);
  },
  getOwnProperty(object, key) {
    about(object, key);
    const flags = askAbout(format.DESCRIBE, object) - 1;
    if (flags < 0) return undefined;
    return closing({ flags: flags & 15, value: receivePart(object.$yields), setter: receivePart(object.$yields) });
  },
  defineOwnProperty(object, key, fields, value, setter) {
    about(object, key);
    send(fields, true);
    send(value, true);
    send(setter, true);
    return askWhether(format.DEFINE);
  },
  getPrototypeOf(object) {
    about(object);
    const shared = askAbout(format.GET_PROTOTYPE, object);
    if (shared > 0) return sharedPrototype(shared);
    const kinds = (1 << format.NULL) | (1 << format.REFERENCE) | (1 << format.HANDLE);
    return receive(kinds, object.$yields === format.EVERYTHING ? 0 : format.SHALLOW_FLAGS);
  },
  setPrototypeOf(object, proto) {
    about(object);
    send(proto, true);
    return askWhether(format.SET_PROTOTYPE);
  },
  isExtensible(object) {
    about(object);
    return askWhether(format.IS_EXTENSIBLE);
  },
  preventExtensions(object) {
    about(object);
    return askWhether(format.PREVENT_EXTENSIONS);
  },
});

/**
 * @param {any[]} args
 * @param {number} index A constant.
 */
function argumentAt(args, index) {
  'use inline';
  return index < $arrayLength(args) ? $item(args, index) : 0;
}

/**
 * Calls the host's function. A few numbers need no message; `$caller` passes an import's to WebAssembly's own.
 * @param {any} callee
 * @param {any} receiver
 * @param {any} newTarget
 * @param {any[]} args
 */
export function callHost(callee, receiver, newTarget, args) {
  'use inline';
  const count = $arrayLength(args);
  const caller = callee?.$caller;
  const yields = callee?.$result ?? callee.$yields;
  const a = argumentAt(args, 0);
  const b = argumentAt(args, 1);
  const c = argumentAt(args, 2);
  const d = argumentAt(args, 3);
  if (newTarget === undefined && typeof a === 'number' && typeof b === 'number') {
    if (typeof c === 'number' && typeof d === 'number') {
      if (caller !== undefined && count <= 8) {
        const e = argumentAt(args, 4);
        const f = argumentAt(args, 5);
        const g = argumentAt(args, 6);
        const h = argumentAt(args, 7);
        if (typeof e === 'number' && typeof f === 'number' && typeof g === 'number' && typeof h === 'number') {
          return answer(caller(count, a, b, c, d, e, f, g, h), yields);
        }
      } else if (caller === undefined && count <= 4 && (receiver === undefined || $kind(receiver) === HOST_OBJECT)) {
        // The host finds undefined at an index that is no integer.
        const owner = receiver === undefined ? 0.5 : receiver.$reference;
        return answer($host('__ext_call', callee.$reference, owner, yields, count, a, b, c, d), yields);
      }
    }
  }
  return __ext_call(callee, newTarget ?? (caller === undefined ? receiver : undefined), newTarget, args, yields);
}

/**
 * It has the name of the import above, so that a search of the WAT shows whether a module calls the host's functions.
 * @param {any} callee
 * @param {any} receiver
 * @param {any} newTarget
 * @param {any[]} args
 * @param {number} yields
 */
function __ext_call(callee, receiver, newTarget, args, yields) {
  about(callee);
  send(receiver, true);
  for (let index = 0; index < $arrayLength(args); index++) send($item(args, index), true);
  return answer(ask(newTarget === undefined ? format.APPLY : format.CONSTRUCT, yields), yields);
}
