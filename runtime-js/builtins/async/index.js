// Promises, async functions and async generators.

import './combinators.js';
import './functions.js';
import './generators.js';
import './iteration.js';
