// What `$kind` returns. Up to DATA_VIEW these are the compiler's, and building the runtime checks that the two agree.
// The rest are brands of ordinary objects.

export const UNDEFINED = 0;
export const NULL = 1;
export const BOOLEAN = 2;
export const NUMBER = 3;
export const STRING = 4;
export const SYMBOL = 5;
export const BIGINT = 6;

export const OBJECT = 8;
export const FUNCTION = 9;
export const ARRAY = 10;
export const BUFFER = 11;
/** Holds `$key` weakly, and `$value` while the key lives; the collector then sets both to undefined. */
export const EPHEMERON = 12;

export const INT8_ARRAY = 16;
export const UINT8_ARRAY = 17;
export const UINT8_CLAMPED_ARRAY = 18;
export const INT16_ARRAY = 19;
export const UINT16_ARRAY = 20;
export const INT32_ARRAY = 21;
export const UINT32_ARRAY = 22;
export const FLOAT32_ARRAY = 23;
export const FLOAT64_ARRAY = 24;
export const FLOAT16_ARRAY = 25;
export const BIGINT64_ARRAY = 26;
export const BIGUINT64_ARRAY = 27;
export const DATA_VIEW = 28;

export const FIRST_BRAND = 32;
/** The wrappers hold their primitive in `$primitive`. */
export const BOOLEAN_OBJECT = 32;
export const NUMBER_OBJECT = 33;
export const STRING_OBJECT = 34;
export const SYMBOL_OBJECT = 35;
export const BIGINT_OBJECT = 36;
export const ERROR = 37;
export const ARGUMENTS = 38;
/** A proxy of a function is a FUNCTION. */
export const PROXY = 39;
export const MODULE_NAMESPACE = 40;
export const HOST_OBJECT = 41;
export const GENERATOR = 42;
export const ASYNC_GENERATOR = 43;
export const PROMISE = 44;
export const MAP = 45;
export const SET = 46;
export const WEAK_MAP = 47;
export const WEAK_SET = 48;
export const WEAK_REF = 49;
export const FINALIZATION_REGISTRY = 50;
export const DATE = 51;
export const REGEXP = 52;
export const RAW_JSON = 53;
export const ARRAY_ITERATOR = 54;
export const STRING_ITERATOR = 55;
export const MAP_ITERATOR = 56;
export const SET_ITERATOR = 57;
export const REGEXP_STRING_ITERATOR = 58;
export const ITERATOR_HELPER = 59;
export const WRAPPED_ITERATOR = 60;
export const DISPOSABLE_STACK = 61;
export const ASYNC_DISPOSABLE_STACK = 62;
export const TEXT_ENCODER = 63;
export const TEXT_DECODER = 64;
