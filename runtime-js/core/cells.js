// How values and cells are laid out. The back end reads these constants too.
//
// A cell's address lies `HEADER` bytes before its header. Only functions, arrays, buffers and views use those bytes,
// their *prefix*; for the rest they belong to the previous cell. Slots thus have the same offsets in every object.

export * from '../builtins/kinds.js';

// The kinds of cells that are not values.
/** Code units that several strings share, with room to add more. No cell in the heap is a boolean. */
export const TEXT = 2;
/** A row of values: an array's items, an environment, a property table or a getter and its setter. */
export const STORAGE = 7;

// The upper halves of an `any` that is not a number. Negative ones are the shortest to encode.
export const REF_TAG = 0xfff7fffe;
export const HOLE_TAG = 0xfff7ffff;

// Undefined is 0, null 1, false 2 and true 3: their headers overlap, with layout 0 and each one's kind in its place.
export const NULL_ADDRESS = 1;
export const FALSE_ADDRESS = 2;

// The header.
export const HEADER = 16;
export const LAYOUT = 16;
/** 16 bits: an object's slot count, a string's unit mask, a symbol's tag or a BigInt's sign. */
export const DETAIL = 20;
export const MARK = 22;
export const KIND = 23;
/** Where the kind is in the word that starts at `DETAIL`. */
export const KIND_SHIFT = 24;

// Objects.
export const PROTO = 24;
export const TABLE = 28;
export const SLOTS = 32;

// Prefixes.
/** The one reference in a prefix: an array's storage, a function's environment or a view's buffer. */
export const PARTNER = 8;
export const COUNT = 0;
export const LENGTH = 4;
/** Twice a function's index in the function table, plus 1 if it is a constructor. */
export const ENTRY = 12;
export const DATA = 0;
export const SIZE = 4;
/** How many bytes follow a buffer's slots. */
export const BUFFER_ROOM = 12;
/** Whether a view follows its buffer's length. */
export const TRACKS = 12;

export const CAPACITY = 16;
export const ITEMS = 24;

// To the collector the kinds below `STORAGE` are all alike: they have an owner, or else so many units follow them.
export const STRING_LENGTH = 24;
export const UNITS = 28;
export const HASH = 32;
export const OWNER = 36;
export const OWN_UNITS = 40;
export const NARROW = 0xff;
export const WIDE = 0xffff;
export const CHAR_STRING_SIZE = 32;

export const TEXT_BYTES = STRING_LENGTH;
export const TEXT_START = 28;
export const TEXT_END = 32;
export const TEXT_UNITS = OWN_UNITS;

export const DESCRIPTION = OWNER;

export const DIGIT_BYTES = STRING_LENGTH;
export const DIGIT_COUNT = 28;
export const DIGITS = OWN_UNITS;

/** The value of a static cell that stands for a number among a layout's keys. */
export const NUMBER_VALUE = 24;

// A property table is a storage, whose counts and buckets pass for numbers. It has room for a power of two of
// entries, in order of insertion, followed by twice as many buckets.
export const TABLE_USED = 24;
/** 16 bits of the four below. Only a module that makes attempts needs the first two. */
export const TABLE_TRAITS = DETAIL;
export const INTERCEPTS_READS = 1;
export const INTERCEPTS_WRITES = 2;
export const HAS_NUMBER_KEY = 4;
/** Its items were found to be mostly holes. */
export const IS_SCATTERED = 8;
export const TABLE_LIVE = 28;
/** How many entries the buckets cover. */
export const TABLE_HASHED = 32;
export const TABLE_ROOM = 36;
/** Zero, or the storage of an ordinary object's elements. */
export const TABLE_INDEXED = 40;
export const TABLE_ENTRIES = 48;
export const ENTRY_KEY = 0;
/** The hole if the value is in a slot. */
export const ENTRY_VALUE = 8;
export const ENTRY_HASH = 16;
/** 16 bits. */
export const ENTRY_FLAGS = 20;
/** 16 bits: the key's slot, if it has one. */
export const ENTRY_SLOT = 22;
export const ENTRY_SIZE = 24;

// A layout's keys: the bucket mask, which is 0 until they are hashed; for each slot the key's cell plus its flags,
// or 0 for an internal one; then 16-bit buckets, twice the next power of two above the slot count.
export const KEYS_MASK = 0;
export const KEYS = 4;

export const LINE_SHIFT = 7;
export const LINE = 1 << LINE_SHIFT;
