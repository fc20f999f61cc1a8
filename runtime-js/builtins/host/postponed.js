// The calls that compile-time evaluation can leave to start-up, and go on.

import '../strings/index.js';

export { random } from '../math/random.js';
export { numberInRadix } from '../numbers/index.js';
export { now } from './services.js';

/** Given a string and other primitives, each gives a string that depends on those alone, and throws nothing. */
export const pureTextMethods = ['slice', 'substr', 'substring', 'toLowerCase', 'toUpperCase'].map((name) =>
  $ownValue($StringPrototype, name),
);
