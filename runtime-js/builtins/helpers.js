// What the compiler refers to by name.

export * from './objects/helpers.js';
export * from './language/helpers.js';
export { fixedRandomSeed } from './math/random.js';
export * from './regexp/helpers.js';
export * from './boundary/helpers.js';
export { getTypedArrayLength } from './binary/prototype.js';
export * from './host/wasi/index.js';
export * from './objects/recognized.js';
export * from './host/postponed.js';
