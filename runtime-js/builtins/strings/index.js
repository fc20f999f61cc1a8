import './constructor.js';
import './prototype.js';
import './unicode.js';
import './patterns.js';
import './html.js';
import './iterator.js';
import './uri.js';
