// Property attributes as `$ownFlags` gives them, and the fields of a partial descriptor.

export const WRITABLE = 1;
export const ENUMERABLE = 2;
export const CONFIGURABLE = 4;
export const ACCESSOR = 8;
/** What an assignment creates. */
export const PLAIN = 7;
/** What built-in methods and an error's message have: writable and configurable. */
export const HIDDEN = 5;

// A descriptor travels as three values: `fields`, then the value or getter, then the setter. `fields` has the three
// attribute bits, and one of these for each field that is present.

export const HAS_WRITABLE = 16;
export const HAS_ENUMERABLE = 32;
export const HAS_CONFIGURABLE = 64;
export const HAS_VALUE = 128;
export const HAS_GET = 256;
export const HAS_SET = 512;
/** Every field of a data descriptor; add the attributes that are true. */
export const FULL_DATA = 240;
/** Every field of an accessor descriptor; add the attributes that are true. */
export const FULL_ACCESSOR = 864;
/** Any of these makes it a data descriptor. */
export const DATA_FIELDS = 144;
/** Any of these makes it an accessor descriptor. */
export const ACCESSOR_FIELDS = 768;
