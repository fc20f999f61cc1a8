// The host's values that the module refers to, and the answers to what it asks of them.

import * as format from './format.js';
import { BORROWED, COPIED, STORED } from './reader.js';
import { SHARED_PROTOTYPES, toKey } from './tags.js';

/** How many new references come between two sweeps, beyond as many as the last one kept. */
const SWEEP_INTERVAL = 1024;

/** The fields of a descriptor, in the order of their bits in `builtins/objects/attributes.js`. */
const FIELDS = ['writable', 'enumerable', 'configurable', 'value', 'get', 'set'];
const FIRST_FIELD_BIT = 16;
const ACCESSOR = 8;

/** @type {(object: any, key: PropertyKey, receiver?: unknown) => any} */
const get = (object, key, receiver) => (receiver ? Reflect.get(object, key, receiver) : object[key]);

/**
 * By their numbers in the format. From OWN_KEYS on, each gives a status and the values that follow it.
 * @type {((object: any, ...operands: any[]) => any)[]}
 */
const OPERATIONS = [
  get,
  Reflect.set,
  Reflect.has,
  Reflect.deleteProperty,
  (object, key, fields, value, setter) => {
    const values = [fields & 1, fields & 2, fields & 4, value, value, setter];
    const present = FIELDS.flatMap((field, bit) => (fields & (FIRST_FIELD_BIT << bit) ? [[field, values[bit]]] : []));
    return Reflect.defineProperty(object, key, Object.fromEntries(present));
  },
  Reflect.setPrototypeOf,
  Reflect.isExtensible,
  Reflect.preventExtensions,
  (object) => {
    const keys = Reflect.ownKeys(object).map(toKey);
    return [keys.length, ...keys];
  },
  (object, key) => {
    /** @type {any} */
    const found = Reflect.getOwnPropertyDescriptor(object, key);
    if (!found) return [0];
    const flags = ('value' in found ? found.writable : ACCESSOR) | (found.enumerable << 1) | (found.configurable << 2);
    return [flags + 1, found.get ?? found.value, found.set];
  },
  (object) => {
    const proto = Reflect.getPrototypeOf(object);
    const shared = SHARED_PROTOTYPES.indexOf(proto);
    return shared > 0 ? [shared] : [0, proto];
  },
  ({ constructor }) => {
    const shared = SHARED_PROTOTYPES.findIndex((proto) => proto && proto.constructor === constructor);
    return shared === format.OBJECT_PROTOTYPE || shared >= format.ERROR_PROTOTYPE ? [shared] : [0, constructor];
  },
];

export class References {
  /** @type {any[]} */
  #objects = [];
  /**
   * Those that only a call under way refers to.
   * @type {any[]}
   */
  transient = [];
  /** The last exception that passed through the module. */
  thrown = /** @type {unknown} */ (undefined);
  /**
   * A value has an index for each of the things that it may yield.
   * @type {Map<unknown, number>[]}
   */
  #indices = [new Map(), new Map(), new Map(), new Map()];
  /** @type {number[]} */
  #freeIndices = [];
  #untilSweep = SWEEP_INTERVAL;
  #connection;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {number} index */
  at(index) {
    return index < 0 ? this.transient[~index] : this.#objects[index];
  }

  /**
   * @param {unknown} value
   * @param {number} flags
   */
  indexOf(value, flags) {
    if (flags & format.TRANSIENT) return -this.transient.push(value);
    const indices = this.#indices[(flags >> format.YIELDS_SHIFT) & 3];
    let index = indices.get(value);
    if (index === undefined) {
      index = this.#freeIndices.pop() ?? this.#objects.length;
      this.#objects[index] = value;
      indices.set(value, index);
      this.#untilSweep--;
    }
    return index;
  }

  sweepIfDue() {
    if (this.#untilSweep < 0) this.sweep();
  }

  /** Forgets the values that the module is done with, and returns whether there were any. No message may be waiting. */
  sweep() {
    const before = this.#freeIndices.length;
    for (const indices of this.#indices) {
      for (const [value, index] of indices) {
        if (this.#connection.raw['jz:holds']?.(index)) continue;
        indices.delete(value);
        this.#objects[index] = undefined;
        this.#freeIndices.push(index);
      }
    }
    this.#untilSweep = this.#objects.length - this.#freeIndices.length + SWEEP_INTERVAL;
    return this.#freeIndices.length > before;
  }

  /**
   * A member of one of the host's modules.
   * @param {string} from
   * @param {string} name
   */
  #member(from, name) {
    const member = this.#connection.options.imports?.[from]?.[name];
    if (Object(member) !== member) throw new TypeError(`The imports have no ${name} in '${from}'`);
    return member;
  }

  /** The imports through which the module asks. */
  serve() {
    const { imports = [], keys = [] } = this.#connection.details;
    this.#objects = imports.map(([from, name]) => this.#member(from, name));
    /** @type {Record<string, (...numbers: number[]) => number>} */
    const services = {
      ask: (operation, address, yields) => this.#answer(yields, this.#perform, operation, address),
      get: (index, key, yields) => this.#answer(yields, get, this.at(index), keys[key]),
      __ext_call: (index, owner, yields, count, ...args) =>
        this.#answer(yields, Reflect.apply, this.at(index), this.at(owner), args.slice(0, count)),
    };
    return services;
  }

  /**
   * The import through which the module calls one of the host's functions with numbers.
   * @param {string} from
   * @param {string} name
   */
  link(from, name) {
    const { details, options } = this.#connection;
    const callee = this.#member(from, name);
    const yields = details.imports?.find((one) => one[0] === from && one[1] === name)?.[2];
    const owner = options.imports?.[from];
    if (yields === undefined) return callee;
    return (/** @type {number[]} */ ...args) => this.#answer(yields, Reflect.apply, callee, owner, args);
  }

  /**
   * Runs the host's code for the module. Returns a number, or NaN once the answer is a message.
   * @param {number} yields
   * @param {Function} work
   * @param {unknown} a
   * @param {unknown} b
   * @param {unknown} [c]
   */
  #answer(yields, work, a, b, c) {
    const { loans, details } = this.#connection;
    const operation = work === this.#perform ? Number(a) : work === get ? format.GET : format.APPLY;
    loans.yield();
    try {
      let value = work(a, b, c);
      if (operation < format.OWN_KEYS || operation >= format.APPLY) {
        if (yields === format.NOTHING) return 0;
        if (yields === format.NUMBERS) value = +value;
        if (typeof value === 'number' && value === value) return value;
        value = [0, value];
      }
      // What a function returns is a mere copy, but a property is written back.
      if (operation >= format.APPLY) loans.lendTemporarily();
      this.#write(value, yields, operation === format.GET_PROTOTYPE);
    } catch (error) {
      if (details.exceptions === undefined) throw (this.thrown = error);
      loans.lendTemporarily();
      this.#write([format.THREW, error], details.exceptions);
    }
    return NaN;
  }

  /**
   * @param {any[]} answer A status and values.
   * @param {number} yields
   */
  #write([status, ...values], yields, isPrototype = false) {
    const { pins } = this.#connection;
    const writer = this.#connection.writer.open().put(status);
    pins.isAnswering = true;
    try {
      for (const value of values) writer.part(value, yields, isPrototype);
    } finally {
      pins.isAnswering = false;
      writer.close();
    }
  }

  /** @type {(operation: number, address: number) => unknown} */
  #perform = (operation, address) => {
    const connection = this.#connection;
    const isCall = operation >= format.APPLY;
    const stores = operation === format.PUT || operation === format.DEFINE;
    const [index, [first, ...rest], reader] = connection.read(
      address,
      isCall ? BORROWED : stores ? STORED : COPIED,
      (reader) => /** @type {const} */ ([reader.take(), reader.list(), reader]),
    );
    const object = this.at(index);
    if (stores && ArrayBuffer.isView(rest[0])) connection.pins.noteStored(object, first);
    if (!isCall) return OPERATIONS[operation](object, first, ...rest);
    // An import is called on its module.
    const owner = connection.options.imports?.[connection.details.imports?.[index]?.[0] ?? ''];
    try {
      return operation === format.APPLY
        ? Reflect.apply(object, first ?? owner, rest)
        : Reflect.construct(object, rest, first);
    } finally {
      reader.returnBorrowed();
    }
  };
}
