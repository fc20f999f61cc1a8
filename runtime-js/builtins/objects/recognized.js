// The library's own functions that inference recognizes, whatever a program later does to their properties.

import '../arrays/index.js';
import './index.js';
import { symbolHasInstance } from './symbols.js';

const ObjectConstructor = $ownValue($ObjectPrototype, 'constructor');

export const objectKeys = $ownValue(ObjectConstructor, 'keys');
export const objectHasOwn = $ownValue(ObjectConstructor, 'hasOwn');
export const hasOwnPropertyMethod = $ownValue($ObjectPrototype, 'hasOwnProperty');
export const callMethod = $ownValue($FunctionPrototype, 'call');
export const arrayIsArray = $ownValue($ownValue($ArrayPrototype, 'constructor'), 'isArray');
export const ordinaryHasInstanceMethod = $ownValue($FunctionPrototype, symbolHasInstance);
export { symbolHasInstance };
export { isOwnEnumerable } from './properties.js';
