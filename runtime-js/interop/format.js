// The format in which values cross the boundary. The host's engine runs this module, and jz compiles it for the inside.
//
// A message is a run of doubles. A value is its tag and then the words that the tag's comment lists. "In" is towards
// the module. What passes in by value is a *loan*: its first word is its index among the call's loans, or the
// complement of that index if it was lent before, and then nothing follows.

export const VERSION = 2;

export const UNDEFINED = 0;
export const NULL = 1;
/** 0 or 1. */
export const BOOLEAN = 2;
/** The number. */
export const NUMBER = 3;
/** The length, then the code units, four to a word. */
export const STRING = 4;
/** Its owner, its index among the owner's, and its description as a value. */
export const SYMBOL = 5;
/** The count of 32-bit digits, negated for a negative number, then the digits from the lowest. */
export const BIGINT = 6;
/** In: the loan, the length, the count of leading numbers, then those. The other elements are holes. */
export const NUMBER_ARRAY = 7;
/** A value of the host: its index, negative if it is only for this call, and, in, whether it is a function. */
export const REFERENCE = 8;
/** An object of the module: its index, negative for a prototype, and, out, a function's signature or else -1. */
export const HANDLE = 9;
/**
 * In: the loan, the length and the elements. Out: the index of the loan that it is or -1, the length, the count of
 * leading elements, those, and its other properties. An empty one with the loan of another kind is that loan's original.
 */
export const ARRAY = 10;
/** In: where its bytes are, the loan, pin or address, and the size unless it is a pin. Out: its address and size. */
export const BUFFER = 11;
/** In: the loan. Then keys and values up to END. */
export const MAP = 12;
/** In: the loan. Then values up to END. */
export const SET = 13;
/** In: the loan. Then the time value. */
export const DATE = 14;
/** Out: whether it has a prototype, then properties up to END: the flags, the key, the value or getter, any setter. */
export const RECORD = 15;
/**
 * The views, in the order of `builtins/kinds.js`. In: the loan, the offset, the length and the words of a BUFFER. Out:
 * the offset, the length, the words of a BUFFER, and the view's index among the message's candidates for pinning.
 */
export const FIRST_VIEW = 16;
export const LAST_VIEW = 28;
/** Out: the index of its class in ERROR_CLASSES, the handle of its prototype or 0, its name, and its properties. */
export const ERROR = 29;
/** Out: the index of an earlier ARRAY, MAP, SET, DATE, RECORD, ERROR or REGEXP among those of the message. */
export const AGAIN = 30;
/** An absent element. */
export const HOLE = 31;
/** Out: a number by which the import `settle` will name it. */
export const PROMISE = 32;
/** Out: the source and the flags, as values. */
export const REGEXP = 33;
/** Out: the function `Object`, whose handle would reach the whole library. */
export const OBJECT_CLASS = 34;
/** Out: a `String`, `Number` or other wrapper object, as its primitive. */
export const WRAPPER = 35;
export const END = -1;

// Sets of tags, as masks.
export const ANY = 0x1fffffff;
/** The primitives, and REFERENCE and HANDLE for all else. */
export const SHALLOW_KINDS = 0x37f;
export const KEY_KINDS = 0x38;

// The flags of a property, as in `builtins/objects/attributes.js`.
export const WRITABLE = 1;
export const ENUMERABLE = 2;
export const CONFIGURABLE = 4;
export const ACCESSOR = 8;
/** From here on, a bit for each field that a descriptor has. */
export const FIRST_FIELD = 16;

// Who owns a symbol.
export const MODULE_SYMBOL = 0;
export const HOST_SYMBOL = 1;
export const SHARED_SYMBOL = 2;
export const WELL_KNOWN_SYMBOL = 3;

// Where the bytes of an incoming buffer are.
export const NEW_LOAN = 0;
export const OLD_LOAN = 1;
export const PINNED = 2;
/** In another instance's part of the memory. The index of a REFERENCE to the host's view follows. */
export const ADOPTED = 3;

// What an outgoing message is for, which decides what a typed array of the module's becomes.
/** A copy. */
export const COPIED = 0;
/** A copy, which is written back when the host's function returns. */
export const BORROWED = 1;
/** A view if the module still holds it, and otherwise a copy. */
export const RETURNED = 2;
/** A view. */
export const STORED = 3;

// What an export's result stands for.
export const NUMBER_FORM = 0;
export const UNDEFINED_FORM = 1;
export const BOOLEAN_FORM = 2;
export const MESSAGE_FORM = 3;
/** The export `jz:form` tells which of the others it was. */
export const MIXED_FORM = 4;
/** Added to the form of an export during which the host's own code may run. */
export const CALLS_HOST = 8;

// The flags of a parameter in the section `jz`.
/** The host converts other kinds: to a string if the parameter takes one, and else to a number. */
export const CONVERTS = 1;
export const READ_ONLY = 2;
export const VARIADIC = 4;
/** Other kinds pass as a REFERENCE. */
export const BY_REFERENCE = 8;
/** Nothing refers to it once the call has ended. */
export const TRANSIENT = 16;
/** Two bits from here say what it yields. */
export const YIELDS_SHIFT = 5;
/** It is converted as by `+`, not as in a template. */
export const CONCATENATES = 128;

// What the program needs of the properties, elements and results of a host's value.
export const EVERYTHING = 0;
/** SHALLOW_KINDS, which yield the same. */
export const SHALLOW = 1;
/** The host converts them. */
export const NUMBERS = 2;
export const NOTHING = 3;
export const SHALLOW_FLAGS = 40;

// What the module asks of a host's value: the functions of Reflect. The answer is a number, or NaN and a message.
export const GET = 0;
export const PUT = 1;
export const HAS = 2;
export const DELETE = 3;
export const DEFINE = 4;
export const SET_PROTOTYPE = 5;
export const IS_EXTENSIBLE = 6;
export const PREVENT_EXTENSIONS = 7;
// The status of these is a count of keys, a property's flags plus 1, or a prototype that both sides have.
export const OWN_KEYS = 8;
export const DESCRIBE = 9;
export const GET_PROTOTYPE = 10;
export const GET_CONSTRUCTOR = 11;
export const APPLY = 12;
export const CONSTRUCT = 13;

// What the host asks of a handle, beside OWN_KEYS and GET_PROTOTYPE.
/** The answer is a prototype that both sides have, 0, or FOUND and then: whether it is own, flags, value and setter. */
export const FIND = 0;
export const REPLACE = 1;
export const FOUND = -1;

// An answer's message starts with a status.
/** The exception follows. */
export const THREW = -1;
// The prototypes that both sides have.
export const OBJECT_PROTOTYPE = 1;
export const FUNCTION_PROTOTYPE = 2;
export const ITERATOR_PROTOTYPE = 3;
/** Those of ERROR_CLASSES follow in order. */
export const ERROR_PROTOTYPE = 4;

export const ERROR_CLASSES = [
  'Error',
  'EvalError',
  'RangeError',
  'ReferenceError',
  'SyntaxError',
  'TypeError',
  'URIError',
  'AggregateError',
];
