// What the compiler refers to by name.

export * from './objects/helpers.js';
export * from './language/helpers.js';
export * from './regexp/helpers.js';
export * from './boundary/helpers.js';
export { getTypedArrayLength } from './binary/prototype.js';
