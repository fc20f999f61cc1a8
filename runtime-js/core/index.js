// The intrinsics, the allocator and the collector, over raw memory. See docs/runtime-core.md.

export { allocate, bump, collectGarbage, limit, refill } from './allocator.js';
export {
  append, appendSparse, appendUnread, collectArguments, copyItems, createArray, growStorage, setArrayLength,
} from './arrays.js';
export { atomic } from './atomics.js';
export {
  adoptBuffer, bufferLength, copyBytes, createBuffer, createView, element, fillBytes, resizeBuffer, setElement,
  viewLength, viewOffset,
} from './buffers.js';
export * from './cells.js';
export * from './dynamic.js';
export * from './errors.js';
export * from './numbers.js';
export { isConstructor } from './objects.js';
export { claimStatics, relocate, vacate } from './pages.js';
export * from './primitives.js';
export {
  define, defineAccessor, ownFlags, ownGetter, ownKeys, ownSetter, ownValue, put, remove,
} from './properties.js';
export * from './strings.js';
