// Buffers and the views on them.

import './prototype.js';
import './data-view.js';
