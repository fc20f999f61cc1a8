// The library's own functions that inference recognizes, whatever a program later does to their properties.

import './index.js';

const ObjectConstructor = $ownValue($ObjectPrototype, 'constructor');

export const objectKeys = $ownValue(ObjectConstructor, 'keys');
export const objectHasOwn = $ownValue(ObjectConstructor, 'hasOwn');
export const hasOwnPropertyMethod = $ownValue($ObjectPrototype, 'hasOwnProperty');
export const callMethod = $ownValue($FunctionPrototype, 'call');
export { isOwnEnumerable } from './properties.js';
