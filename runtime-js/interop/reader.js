// Reads the module's messages. Reading calls neither the module nor the host's code, so one state serves all.

import * as format from './format.js';
import { copyBack, copyIn, findSpan, update } from './loans.js';
import { createView, letGo, pinCandidate } from './pins.js';
import { valueAt } from './references.js';
import { SHARED_PROTOTYPES, viewClass, wellKnown } from './tags.js';

/** @typedef {import('./connection.js').Connection} Connection */
/** @typedef {import('./loans.js').Loan} Loan */
/**
 * The bytes of a buffer of the module's that the host had no view of, and its index among the candidates for pinning.
 * @typedef {[copy: ArrayBuffer, candidate: number]} Copy
 */

/** Up to this length, a loop builds a string faster than one call with many arguments. */
const SHORT_STRING = 12;
const STRING_CHUNK = 8192;

/** @type {Connection} */
let connection;
/** @type {Float64Array} */
let words;
/** @type {Uint16Array} */
let units;
let at = 0;
/**
 * What AGAIN refers to.
 * @type {unknown[]}
 */
const objects = [];
let count = 0;
/**
 * Lent arrays with their new contents.
 * @type {[Loan, unknown[]][] | undefined}
 */
let updates;
/**
 * By address. It exists once the message has had a buffer or a view.
 * @type {Map<number, Copy> | undefined}
 */
let copies;
/** @type {Map<string, unknown> | undefined} */
let views;
/**
 * The lent buffers that the message has views of.
 * @type {Set<Loan> | undefined}
 */
let spans;

/**
 * Reads the message at an address. `parse` may run twice.
 * @template T
 * @param {Connection} from
 * @param {number} address
 * @param {number} purpose
 * @param {() => T} parse
 * @param {(() => void)[]} [returns] Gets what gives the module the host's writes to borrowed views.
 */
export function read(from, address, purpose, parse, returns) {
  const start = (at = address >>> 3);
  units = from.views[1];
  words = from.views[2];
  connection = from;
  try {
    let result = parse();
    if (copies) {
      const candidates = [...copies].filter(([, [, candidate]]) => candidate >= 0);
      const mayBeViews = candidates.length > 0 && purpose >= format.RETURNED;
      // Pinning allocates, which may reuse the message.
      if (mayBeViews) units = new Uint16Array((words = words.slice(start, at)).buffer);
      if (mayBeViews && purpose === format.RETURNED) from.raw['jz:collect']?.();
      const held = candidates.flatMap(([place, [copy, candidate]]) => {
        const pin = purpose !== format.COPIED && pinCandidate(from, candidate, place, copy.byteLength);
        if (!pin) return [];
        returns?.push(() => {
          // The function may have transferred it.
          if (copy.byteLength > 0) from.views[0].set(new Uint8Array(copy), place);
          letGo(pin);
        });
        pin.users = +!mayBeViews;
        return pin;
      });
      from.raw['jz:pin']?.(-1, 0);
      spans?.forEach((span) => returns?.push(() => copyIn(from, span)));
      if (mayBeViews && held.length > 0) {
        // Now that those are pinned, a second reading makes views of them.
        at = count = 0;
        updates = views = spans = undefined;
        result = parse();
      }
    }
    const due = updates;
    updates = copies = views = spans = undefined;
    due?.forEach(([loan, contents]) => update(loan, contents));
    return result;
  } finally {
    // Nothing here may keep an instance or a value alive.
    while (count > 0) objects[--count] = 0;
    connection = words = units = updates = copies = views = spans = /** @type {any} */ (undefined);
  }
}

export const take = () => words[at++];

const takeIf = (/** @type {number} */ tag) => words[at] === tag && ++at;

/** The values up to END. */
export function readList() {
  const values = [];
  while (!takeIf(format.END)) values.push(readValue());
  return values;
}

/** @returns {any} */
export function readValue() {
  const tag = take();
  // The commonest stay in a function small enough to inline.
  return tag === format.NUMBER ? take() : tag === format.STRING ? readString(take() | 0) : readOther(tag | 0);
}

/**
 * @param {number} tag
 * @returns {any}
 */
function readOther(tag) {
  switch (tag) {
    case format.UNDEFINED:
      return;
    case format.NULL:
      return null;
    case format.BOOLEAN:
      return take() !== 0;
    case format.SYMBOL:
      return symbolFor(take(), take(), readValue());
    case format.BIGINT:
      return readBigInt(take());
    case format.REFERENCE:
      return valueAt(connection, take());
    case format.HANDLE:
      return connection.proxyFor(take(), take());
    case format.ARRAY:
      return readArray(connection.loans[take()], take());
    case format.BUFFER:
      return bufferAt(take(), take(), -1);
    case format.MAP:
    case format.SET:
      return readCollection(remember(tag === format.MAP ? new Map() : new Set()));
    case format.DATE:
      return remember(new Date(take()));
    case format.RECORD:
      return readProperties(remember(take() ? {} : Object.create(null)));
    case format.ERROR:
      return readError(remember(createError(take())), take(), readValue());
    case format.AGAIN:
      return objects[take()];
    case format.PROMISE:
      return promiseFor(take());
    case format.OBJECT_CLASS:
      return Object;
    case format.WRAPPER:
      return Object(readValue());
    case format.REGEXP:
      return remember(new RegExp(readValue(), readValue()));
    default:
      return readView(viewClass(tag), take(), take(), take(), take(), take());
  }
}

/**
 * @template T
 * @param {T} object
 */
function remember(object) {
  return (objects[count++] = object);
}

/** @param {number} length */
function readString(length) {
  const start = at * 4;
  at += (length + 3) >>> 2;
  let text = '';
  if (length <= SHORT_STRING) {
    for (let index = 0; index < length; index++) text += String.fromCharCode(units[start + index]);
    return text;
  }
  for (let done = 0; done < length; done += STRING_CHUNK) {
    const chunk = units.subarray(start + done, start + Math.min(done + STRING_CHUNK, length));
    text += Reflect.apply(String.fromCharCode, null, chunk);
  }
  return text;
}

/**
 * @param {number} owner
 * @param {number} index
 * @param {string} description
 */
function symbolFor(owner, index, description) {
  if (owner < format.SHARED_SYMBOL) return (connection.symbols[owner][index] ??= Symbol(description));
  return (owner === format.WELL_KNOWN_SYMBOL && wellKnown(description)) || Symbol.for(description);
}

/** @param {number} signedCount */
function readBigInt(signedCount) {
  let hex = '';
  for (let left = Math.abs(signedCount); left > 0; left--) hex = take().toString(16).padStart(8, '0') + hex;
  const magnitude = BigInt(`0x0${hex}`);
  return signedCount < 0 ? -magnitude : magnitude;
}

/** @param {number} number */
function promiseFor(number) {
  const { promises } = connection;
  if (!promises.has(number)) {
    /** @type {any} */
    const parts = [];
    parts.push(new Promise((resolve, reject) => parts.push(reject, resolve)));
    promises.set(number, parts);
  }
  return promises.get(number)?.[2];
}

/**
 * @param {Loan | undefined} loan
 * @param {number} length
 */
function readArray(loan, length) {
  /** @type {unknown[]} */
  const contents = [];
  const array = remember(loan ? loan.value : contents);
  for (let left = take(); left > 0; left--) {
    if (takeIf(format.HOLE)) contents.length++;
    else contents.push(readValue());
  }
  if (contents.length !== length) contents.length = length;
  readProperties(contents, array);
  if (loan?.isWritten) (updates ??= []).push([loan, contents]);
  return array;
}

/** @param {Map<unknown, unknown> | Set<unknown>} collection */
function readCollection(collection) {
  while (!takeIf(format.END)) {
    if (collection instanceof Map) collection.set(readValue(), readValue());
    else collection.add(readValue());
  }
  return collection;
}

/**
 * @param {any} object
 * @param {any} named What gets the properties whose keys are not numbers.
 */
function readProperties(object, named = object) {
  for (let flags; (flags = take()) !== format.END;) {
    const key = readValue();
    const value = readValue();
    const target = typeof key === 'number' && key >>> 0 === key ? object : named;
    if (flags === 7 && key !== '__proto__') target[key] = value;
    else Reflect.defineProperty(target, key, toDescriptor(flags, value, flags & format.ACCESSOR && readValue()));
  }
  return object;
}

/**
 * @param {Error} error
 * @param {number} prototype
 * @param {unknown} name
 */
function readError(error, prototype, name) {
  const proto = prototype && connection.proxyFor(prototype, -1);
  if (!proto && name !== error.name) Reflect.defineProperty(error, 'name', toDescriptor(5, name));
  readProperties(error);
  return proto ? Object.setPrototypeOf(error, proto) : error;
}

/**
 * @param {number} address
 * @param {number} size
 * @param {number} candidate
 */
function bufferAt(address, size, candidate) {
  const span = spanAt(address, size);
  if (span && span.size === span.value.byteLength) return span.value;
  if (!copies?.has(address)) {
    // An empty one has nothing to pin.
    copies?.set(address, [connection.views[0].slice(address, address + size).buffer, size ? candidate : -1]);
  }
  return copies?.get(address)?.[0];
}

/** @type {(View: Function, address: number, offset: number, length: number) => string} */
const keyOf = (View, ...place) => View.name + place;

/**
 * @param {number} address
 * @param {number} size
 */
function spanAt(address, size) {
  copies ??= new Map();
  views ??= new Map();
  const span = findSpan(connection, address, size);
  if (span && !spans?.has(span)) {
    (spans ??= new Set()).add(span);
    copyBack(connection, span);
    for (const [view, tag, offset, length] of span.views)
      views.set(keyOf(viewClass(tag), address, offset, length), view);
  }
  return span;
}

/**
 * @param {ReturnType<typeof viewClass>} View
 * @param {number} offset
 * @param {number} length
 * @param {number} address
 * @param {number} size
 * @param {number} candidate
 */
function readView(View, offset, length, address, size, candidate) {
  const span = spanAt(address, size);
  const pin = size > 0 && connection.pins.get(address);
  const key = keyOf(View, address, offset, length);
  let view = views?.get(key);
  if (view) return view;
  if (span) view = new View(span.value, span.start + offset, length);
  else if (pin) view = createView({ pin, View, offset, length });
  else view = new View(bufferAt(address, size, candidate), offset, length);
  views?.set(key, view);
  return view;
}

/**
 * @param {number} index Into ERROR_CLASSES.
 * @param {string} [message]
 */
export function createError(index, message) {
  return Reflect.construct(Error, [message], SHARED_PROTOTYPES[format.ERROR_PROTOTYPE + index].constructor);
}

/**
 * @param {number} flags
 * @param {any} value
 * @param {any} [setter]
 * @returns {PropertyDescriptor}
 */
export function toDescriptor(flags, value, setter) {
  const common = { enumerable: !!(flags & format.ENUMERABLE), configurable: !!(flags & format.CONFIGURABLE) };
  if (flags & format.ACCESSOR) return { ...common, get: value, set: setter };
  return { ...common, value, writable: !!(flags & format.WRITABLE) };
}
