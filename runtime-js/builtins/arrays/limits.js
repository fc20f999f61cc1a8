// Core shares this, and building the runtime checks it against the compiler's.

/** The most items that the dense part of an array holds. */
export const MAX_DENSE_LENGTH = 1 << 27;
