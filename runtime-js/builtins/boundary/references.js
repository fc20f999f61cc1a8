// The host's objects and functions, as exotic objects whose internal methods ask the host.

import * as format from '../../interop/format.js';
import { EPHEMERON, HOST_OBJECT } from '../kinds.js';
import { exoticMethods, makeExotic } from '../objects/exotic.js';
import { setOnReceiver } from '../objects/properties.js';
import { exactly, itemAt, storeAt } from './lists.js';
import { closeMessage, fetchMessage, put, take, takeIf, takeInteger } from './message.js';
import { sharedConstructor, sharedPrototype } from './prototypes.js';
import { receive, receiveAny } from './receive.js';
import { openMessage, sendAny, sendKey } from './send.js';

const KEYS = (1 << format.STRING) | (1 << format.SYMBOL);

/**
 * By the host's index, an ephemeron whose key stands for that object.
 * @type {any[] | undefined}
 */
let standIns;
let standInCount = 0;

/**
 * Sends the open message and fetches the answer. Returns its status.
 * @param {number} operation
 */
function ask(operation) {
  'use shared';
  const status = $host('ask', operation, closeMessage());
  fetchMessage();
  if (status === format.THREW) throw closing(receiveAny());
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
 * Opens a message about the object and, if there is one, a key.
 * @param {any} object
 * @param {Key} [key]
 */
function about(object, key) {
  'use shared';
  openMessage();
  put(object.$reference);
  if (key !== undefined) sendKey(key);
}

/** @param {number} operation */
function askWhether(operation) {
  'use shared';
  ask(operation);
  return receive(1 << format.BOOLEAN);
}

const methods = exoticMethods({
  get(object, key, receiver) {
    about(object, key);
    sendAny(receiver);
    const status = ask(format.GET);
    return key === 'constructor' && status > 0 ? sharedConstructor(status) : closing(receiveAny());
  },
  set(object, key, value, receiver) {
    if (receiver !== object) return setOnReceiver(receiver, key, value);
    about(object, key);
    sendAny(value);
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
    ask(format.OWN_KEYS);
    /** @type {Key[]} */
    const keys = [];
    while (!takeIf(format.END)) $append(keys, $toKey(receive(KEYS)));
    return closing(keys);
  },
  getOwnProperty(object, key) {
    about(object, key);
    ask(format.DESCRIBE);
    return takeIf(format.END) ? undefined : closing({ flags: take(), value: receiveAny(), setter: receiveAny() });
  },
  defineOwnProperty(object, key, fields, value, setter) {
    about(object, key);
    put(fields);
    sendAny(value);
    sendAny(setter);
    return askWhether(format.DEFINE);
  },
  getPrototypeOf(object) {
    about(object);
    const status = ask(format.GET_PROTOTYPE);
    return status > 0 ? sharedPrototype(status) : receive((1 << format.REFERENCE) | (1 << format.NULL));
  },
  setPrototypeOf(object, proto) {
    about(object);
    sendAny(proto);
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
 * Calls the host's function. It stays out of line, so that a search of the WAT shows whether a module does that.
 * @param {boolean} isNew
 */
function __ext_call(isNew) {
  'use cold';
  ask(isNew ? format.CONSTRUCT : format.APPLY);
}

function createFunction() {
  /** @type {(this: any, ...args: any[]) => any} */
  const standIn = function (...args) {
    'use constructor';
    about(standIn);
    sendAny(new.target ?? this);
    for (let index = 0; index < $arrayLength(args); index++) sendAny($item(args, index));
    put(format.END);
    __ext_call(new.target !== undefined);
    return closing(receiveAny());
  };
  $setProto(standIn, null);
  return standIn;
}

/** What follows the tag. */
export function receiveReference() {
  'use shared';
  const index = takeInteger();
  const isFunction = take();
  standIns ??= [];
  const known = itemAt(standIns, index);
  const alive = known?.$key;
  if (alive !== undefined) return alive;
  const standIn = makeExotic(isFunction ? createFunction() : $create(HOST_OBJECT, null), methods);
  const weak = $create(EPHEMERON, null);
  standIn.$reference = index;
  weak.$key = standIn;
  weak.$value = undefined;
  storeAt(standIns, index, weak);
  if (known === undefined) standInCount++;
  return standIn;
}

/**
 * Returns 0, and forgets the index, if the collector has found the module done with that object.
 * @param {number} index
 */
export function holdsReference(index) {
  if (standIns === undefined) return 0;
  $host('probe jz:holds');
  const known = itemAt(standIns, exactly(index));
  if (known === undefined) return 0;
  if (known.$key !== undefined) return 1;
  storeAt(standIns, exactly(index), undefined);
  if (--standInCount === 0) standIns = undefined;
  return 0;
}
