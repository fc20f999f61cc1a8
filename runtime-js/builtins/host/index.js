import './base64.js';
import './clone.js';
import './console.js';
import './crypto.js';
import './dom-exception.js';
import './encoding.js';
import './timers.js';
