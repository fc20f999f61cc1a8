// The entry point of the runtime. Running it builds the global object.

import './objects/index.js';
import './language/index.js';
import './arrays/index.js';
import './binary/index.js';
import './collections/index.js';
import './async/index.js';
import './math/index.js';
import './numbers/index.js';
import './strings/index.js';
import './regexp/index.js';
import './json/index.js';
import './bigint/index.js';
import './date/index.js';
import './host/index.js';
import './helpers.js';
