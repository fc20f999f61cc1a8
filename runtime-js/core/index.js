// The intrinsics, the allocator and the collector, over raw memory. See docs/runtime-core.md.

export { allocate, bump, collectGarbage, collectSimply, extend, limit, refill, refillSimply } from './allocator.js';
export {
  append, appendItems, appendSparse, appendUnread, collectArguments, copyItems, createArray, growStorage,
  setArrayLength,
} from './arrays.js';
export { atomic } from './atomics.js';
export {
  adoptBuffer, bufferLength, copyBytes, createBuffer, createView, createViewOrTracker, element, fillBytes,
  resizeBuffer, setElement, viewLength, viewOffset,
} from './buffers.js';
export * from './cells.js';
export { addDigits, copyDigits, multiplyDigits, subtractDigits } from './digits.js';
export * from './dynamic.js';
export * from './errors.js';
export * from './indices.js';
export * from './interpreters.js';
export * from './listing.js';
export { ownKeys as ownNames } from './listing.js';
export * from './numbers.js';
export { MAX_CAPACITY, isConstructor, newObject } from './objects.js';
export { claimStatics, relocate, vacate } from './pages.js';
export * from './primitives.js';
export {
  addNamed, define, defineAccessor, ownFlags, ownGetter, ownSetter, ownValue, put, remove,
} from './properties.js';
export { indexOfPair, indexOfRange, indexOfSet, indexOfUnit, lastIndexOfPair, matchLength } from './scans.js';
export * from './strings.js';
export * from './words.js';
