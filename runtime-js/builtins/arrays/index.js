// Array, Iterator and their methods.

import './statics.js';
import './prototype.js';
import './mutating.js';
import './copying.js';
import './sorting.js';
import './from-async.js';
import './iterator-methods.js';
import './zip.js';
