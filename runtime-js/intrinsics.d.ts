// The primitives that the built-ins are written over. They check nothing: breaking a stated condition is a fault in
// the runtime, which the evaluator reports and compiled code does not. Those that allocate can throw a RangeError.
//
// `object.$name` is an internal slot: own, hidden from reflection, and set before it is read. `value?.$name` is
// undefined for a primitive or an unset slot.

/** A property key in canonical form: a string that is the ToString of a number is that number, and -0 is 0. */
type Key = string | number | symbol;
/** A typed array or a DataView. */
type View = any;

declare const $Global: any;
declare const $ObjectPrototype: any;
/** Callable; returns undefined. */
declare const $FunctionPrototype: any;
/** An array. */
declare const $ArrayPrototype: any;
declare const $StringPrototype: any;
declare const $NumberPrototype: any;
declare const $BooleanPrototype: any;
declare const $SymbolPrototype: any;
declare const $BigIntPrototype: any;

// These lower to generic operations.

/** How many arguments the enclosing function received. */
declare function $argumentCount(): number;
declare function $call(callee: any, receiver: any, ...args: any[]): any;
/** `list` is an array without holes. */
declare function $apply(callee: any, receiver: any, list: any[]): any;
declare function $construct(callee: any, list: any[], newTarget: any): any;
/** Any object, functions included. */
declare function $isObject(value: any): boolean;
/** The ToString operation. */
declare function $toString(value: any): string;
/** ToPropertyKey, to the canonical form. */
declare function $toKey(value: any): Key;
/** The ToNumeric operation. */
declare function $toNumeric(value: any): any;

// Values

/** One of the kinds in `builtins/kinds.js`. Comparing it with a constant narrows the value for inference. */
declare function $kind(value: any): number;
declare function $isConstructor(value: any): boolean;

// Objects: their own storage, with no checks of attributes, and no traps or accessors called. It holds neither the
// `length` of an array nor the elements of a typed array.

/** An empty object of a constant kind that is not a function, array, buffer or view. */
declare function $create(kind: number, proto: any): any;
declare function $getProto(object: any): any;
declare function $setProto(object: any, proto: any): void;
/**
 * From now on `Get` and `Has` (bit 1) or `Set` (bit 2) go to their helpers whenever they reach this object. Exotic
 * objects need it, and so do objects that are not extensible and arrays with a read-only length. `bits` is constant.
 */
declare function $intercept(object: any, bits: number): void;
/** Writable 1, enumerable 2, configurable 4, accessor 8; or -1 if there is no such property. */
declare function $ownFlags(object: any, key: Key): number;
/** The value of a data property; undefined if there is no such property. It must not be an accessor. */
declare function $ownValue(object: any, key: Key): any;
/** The getter of an accessor property. */
declare function $ownGetter(object: any, key: Key): any;
/** The setter of an accessor property. */
declare function $ownSetter(object: any, key: Key): any;
/** A fresh array: an array's dense indices in order, then the other keys in order of insertion. */
declare function $ownKeys(object: any): Key[];
/** Whether every property is a *name*: an enumerable data property whose key is a string. */
declare function $hasOnlyNames(object: any): boolean;
/** `$ownKeys` of an object that has only names. */
declare function $ownNames(object: any): string[];
/** Its values, in the same order. */
declare function $ownValues(object: any): any[];
/** Whether a property whose key is not a symbol is enumerable. */
declare function $hasEnumerable(object: any): boolean;
/** False only if no key of the object is a number. It takes constant time, and nearly always none at run time. */
declare function $mayHaveElements(object: any): boolean;
/** Updates a data property, or adds one with flags 7. An index at or past an array's length raises it. */
declare function $put(object: any, key: Key, value: any): void;
/** Adds or replaces a data property; a replaced one keeps its place in the order. Raises a length like `$put`. */
declare function $define(object: any, key: Key, value: any, flags: number): void;
/** `$define` with flags 7 for `count` keys and their values, from that index of both lists on. The object is new. */
declare function $defineAll(object: any, keys: Key[], values: any[], from: number, count: number): void;
/** The same for each property of an object that has only names. The target is another one, and ordinary. */
declare function $defineFrom(target: any, source: any): void;
/** `$define` for an accessor. `flags` may have bits 2 and 4. */
declare function $defineAccessor(object: any, key: Key, getter: any, setter: any, flags: number): void;
declare function $remove(object: any, key: Key): void;

// Arrays. The dense part starts at index 0 and holds plain elements and holes; other elements are stored as properties.

/** An array of holes, which inherits from `$ArrayPrototype`. It is all dense up to a length of 2^27. */
declare function $createArray(length: number): any[];
declare function $arrayLength(array: any[]): number;
/** Removes every element from `length` up, whatever its flags. */
declare function $setArrayLength(array: any[], length: number): void;
/** The same for a length that is not greater, which tells inference that it leaves no holes. */
declare function $shorten(array: any[], length: number): void;
declare function $denseLength(array: any[]): number;
/** `$put` at the array's length, in amortized constant time. An array that is all dense stays so. */
declare function $append<T>(array: T[], value: T): void;
/** Appends another array's dense part from an index on, with undefined for holes. `array` is all dense. */
declare function $appendItems(array: any[], source: any[], from: number): void;
/** An element of the dense part that is not a hole. */
declare function $item<T>(array: T[], index: number): T;
/** Writes within the dense part. */
declare function $setItem<T>(array: T[], index: number, value: T): void;
/** Copies elements and holes between dense parts, which may overlap. */
declare function $copyItems(target: any[], to: number, source: any[], from: number, count: number): void;

// Buffers and views. Sizes are below 2^31 bytes.

/** Zeroed. `capacity` is the most that `$resizeBuffer` may make of `length`. */
declare function $createBuffer(proto: any, length: number, capacity: number): any;
/** A buffer over bytes that another instance in the same memory keeps alive. */
declare function $adoptBuffer(proto: any, length: number, address: number): any;
declare function $bufferLength(buffer: any): number;
/** New bytes are zero. A program that can reach this computes the length of a view each time it needs it. */
declare function $resizeBuffer(buffer: any, length: number): void;
/** Between buffers, which may be the same. */
declare function $copyBytes(target: any, to: number, source: any, from: number, count: number): void;
declare function $fillBytes(buffer: any, start: number, count: number, byte: number): void;
/**
 * `kind` is constant, `offset` in bytes and `length` in elements. With a length of -1 the view follows the buffer's.
 * `Get`, `Set` and `Has` handle the indices of the nine kinds that `$element` takes; the other typed arrays intercept.
 */
declare function $createView(kind: number, proto: any, buffer: any, offset: number, length: number): View;
declare function $viewBuffer(view: View): any;
declare function $viewOffset(view: View): number;
/** In elements; 0 when the view no longer fits in its buffer. */
declare function $viewLength(view: View): number;
/** An element in bounds, of any typed array but a Float16Array or a BigInt one. */
declare function $element(view: View, index: number): number;
/** Converts a number as an assignment does. */
declare function $setElement(view: View, index: number, value: number): void;
/** Reads little-endian at a byte offset into any view, as the typed array of the constant `kind` would. */
declare function $read(view: View, offset: number, kind: number): number;
declare function $write(view: View, offset: number, kind: number, value: number): void;
/** An operation of `builtins/binary/threads.js` at an aligned byte offset, in a shared memory. It gives an int32. */
declare function $atomic(operation: number, view: View, offset: number, x: number, y: number): number;

// Strings. They are flat, so indexing is constant-time.

declare function $stringLength(string: string): number;
/** The index is in bounds. */
declare function $charCode(string: string, index: number): number;
/** The string of one code unit. Below 256 it allocates nothing. */
declare function $charString(unit: number): string;
/** Adding repeatedly to either end of a string takes amortized time in what is added. */
declare function $concat(left: string, right: string): string;
/** `0 <= start <= end <= length`. Constant time. */
declare function $slice(string: string, start: number, end: number): string;
/** From elements of a Uint8Array or Uint16Array. */
declare function $stringFromUnits(units: View, start: number, end: number): string;
/** Into a Uint16Array, or into a Uint8Array if the string is not wide. */
declare function $copyUnits(units: View, to: number, string: string, start: number, end: number): void;
/** False only if every code unit is below 256. */
declare function $isWide(string: string): boolean;
/** Cached. FNV-1a over the code units, as a 32-bit integer with its top two bits cleared. */
declare function $stringHash(string: string): number;
/** The first index from `start` on that holds the unit, or -1. `0 <= start <= length`. */
declare function $indexOfUnit(string: string, unit: number, start: number): number;
/** The same for a unit from `low` to `high`. */
declare function $indexOfRange(string: string, low: number, high: number, start: number): number;
/** The same for `first` with `second` `gap` units after it. `0 <= start <= length - gap`. */
declare function $indexOfPair(string: string, first: number, second: number, gap: number, start: number): number;
/** The last such index below `end`, or -1. `0 <= end <= length - gap`. */
declare function $lastIndexOfPair(string: string, first: number, second: number, gap: number, end: number): number;
/**
 * The first index from `start` on whose unit is in a set, or else the length. A unit above 255 counts as 255. The set is
 * the 32 bytes at `offset` in the view; `strings/unit-sets.js` makes them.
 */
declare function $indexOfSet(string: string, view: View, offset: number, start: number): number;
/** How many units are the same from those two places on, up to `most`, which both strings have room for. */
declare function $matchLength(left: string, start: number, right: string, from: number, most: number): number;

// Symbols

declare function $createSymbol(description: string | undefined, tag: number): symbol;
declare function $symbolDescription(symbol: symbol): string | undefined;
/** The byte given to `$createSymbol`. */
declare function $symbolTag(symbol: symbol): number;

// BigInts: a sign and unsigned 32-bit digits, least significant first.

/** Zeroed digits to fill. It is not a usable value until it is finished. */
declare function $createBigInt(digits: number): bigint;
declare function $setDigit(unfinished: bigint, index: number, digit: number): void;
/** Drops zero digits from the top and sets the sign, which zero does not take. */
declare function $finishBigInt(unfinished: bigint, negative: boolean): bigint;
declare function $digitCount(value: bigint): number;
declare function $digit(value: bigint, index: number): number;
declare function $isNegative(value: bigint): boolean;
declare function $copyDigits(unfinished: bigint, to: number, source: bigint, from: number, count: number): void;
/** Adds a magnitude, whose digits fit from `at` on. */
declare function $addDigits(unfinished: bigint, at: number, added: bigint): void;
/** Subtracts such a magnitude times a digit. The result is not negative. */
declare function $subtractDigits(unfinished: bigint, at: number, taken: bigint, factor: number): void;
/** Writes the product of two magnitudes over zeros, of which there is one more than the two have digits. */
declare function $multiplyDigits(unfinished: bigint, x: bigint, y: bigint): void;
/** `asIntN` or `asUintN`, of 1 to 64 bits. */
declare function $wrapBigInt(value: bigint, bits: number, isSigned: boolean): bigint;
/** From the halves of a 64-bit integer. */
declare function $joinBigInt(lower: number, upper: number, isSigned: boolean): bigint;
/** Half 0 or 1 of the lowest 64 bits in two's complement, signed. */
declare function $bigIntHalf(value: bigint, index: number): number;

// Interpreters, whose programs the optimizer compiles to code. `compiler/opt/src/interpreters.rs` states the conditions.

/** Opens an interpreter. `code` is its parameter, an Int32Array that never changes. */
declare function $interprets(code: View): void;
/** Returns the index, which is below the count. */
declare function $oneOf(index: number, count: number): number;

// Arithmetic on numbers, each as the Math function of its name.

declare function $abs(x: number): number;
declare function $floor(x: number): number;
declare function $ceil(x: number): number;
declare function $trunc(x: number): number;
declare function $round(x: number): number;
/** Rounds halves to even. */
declare function $nearest(x: number): number;
declare function $sqrt(x: number): number;
declare function $fround(x: number): number;
declare function $min(x: number, y: number): number;
declare function $max(x: number, y: number): number;
/** `sign` is not NaN. */
declare function $copySign(x: number, sign: number): number;
declare function $imul(x: number, y: number): number;
/** The upper half of the product of `x >>> 0` and `y >>> 0`, unsigned. */
declare function $mulHigh(x: number, y: number): number;
declare function $clz32(x: number): number;
/** The upper 32 bits of the double, signed. Which NaN a NaN is, is not specified. */
declare function $highWord(x: number): number;
declare function $lowWord(x: number): number;
declare function $fromWords(high: number, low: number): number;

// The host. Each of these ends evaluation at compile time.

/** Calls the import with that literal name from the module `jz`. */
declare function $host(name: string, ...args: number[]): number;
/**
 * The object, whose internal slot of that literal name is `expected`, or with true is set. Inference forgets the objects
 * of which that cannot hold. This alone goes on at compile time.
 */
declare function $assumeSlot(object: any, name: string, expected: any): any;
/** Gives a writable own property a primitive of the type that it has, so that no property gains a type. */
declare function $replace(object: any, key: string, value: any): void;
/** Where a view's first byte is in memory. The caller keeps the view alive, in a module-level variable. */
declare function $address(view: View): number;
/** The exception that last left the module. */
declare function $takeException(): any;
