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
defineConstant($Global, 'Infinity', 1 / 0);
defineConstant($Global, 'NaN', 0 / 0);
defineConstant($Global, 'undefined', undefined);
