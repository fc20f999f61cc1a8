// The fundamental objects, and the values of the global object.

import { defineConstant, defineGlobal } from './define.js';
import './object.js';
import './object-prototype.js';
import './function.js';
import './error-constructors.js';
import './symbol.js';
import './boolean.js';
import './reflect.js';
import './proxy.js';

defineGlobal('globalThis', $Global);
// Packages that were written for Node use its older name without a test.
defineGlobal('global', $Global);
// As keys, these two names are the numbers themselves.
defineConstant($Global, Infinity, Infinity);
defineConstant($Global, NaN, NaN);
defineConstant($Global, 'undefined', undefined);
