// The keyed collections, and the objects that hold others weakly.

import './keyed.js';
import './set-methods.js';
import './weak.js';
