// Buffers and the views on them.

import './prototype.js';
import './data-view.js';
import './base64.js';
import './atomics.js';
