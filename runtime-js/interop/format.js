// The format in which values cross the boundary. The host's engine runs this module, and jz compiles it for the inside.
//
// A message is a run of doubles. A value is its tag and then the words that the tag's comment lists. "In" is towards
// the module. What passes in by value is a *loan*: its first word is its index among the call's loans, or the
// complement of that index if it was lent before, and then nothing follows.

export const VERSION = 1;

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
/** An object of the host: its index and, in, whether it is a function. */
export const REFERENCE = 8;
/** An object of the module: its index and, out, whether it is a function. */
export const HANDLE = 9;
/**
 * In: the loan, the length and the elements. Out: the index of the loan that it is or -1, the length, the count of
 * leading elements, those, and its other properties.
 */
export const ARRAY = 10;
/** In: where its bytes are, the index of the loan or pin, and the size of a loan. Out: its address and size. */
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
/** Out: the index of its class in ERROR_CLASSES, the handle of its prototype or -1, its name, and its properties. */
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

/** A set of tags as a mask. In a contract, REFERENCE admits handles too. */
export const ANY = 0x1fffffff;

// Who owns a symbol.
export const MODULE_SYMBOL = 0;
export const HOST_SYMBOL = 1;
export const SHARED_SYMBOL = 2;
export const WELL_KNOWN_SYMBOL = 3;

// Where the bytes of an incoming buffer are.
export const NEW_LOAN = 0;
export const OLD_LOAN = 1;
export const PINNED = 2;

// What an export's result stands for.
export const NUMBER_FORM = 0;
export const UNDEFINED_FORM = 1;
export const BOOLEAN_FORM = 2;
export const MESSAGE_FORM = 3;
/** The export `jz:form` tells which of the others it was. */
export const MIXED_FORM = 4;

// The flags of a parameter in the section `jz`.
export const CONVERTS = 1;
export const READ_ONLY = 2;
export const VARIADIC = 4;

// What one side asks of an object of the other: the functions of Reflect.
export const GET = 0;
export const PUT = 1;
export const HAS = 2;
export const DELETE = 3;
export const OWN_KEYS = 4;
export const DESCRIBE = 5;
export const DEFINE = 6;
export const GET_PROTOTYPE = 7;
export const SET_PROTOTYPE = 8;
export const IS_EXTENSIBLE = 9;
export const PREVENT_EXTENSIONS = 10;
export const APPLY = 11;
export const CONSTRUCT = 12;

/** The status of an answer that holds the exception. Any other is 0, or a prototype that both sides have, from 1. */
export const THREW = -1;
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
