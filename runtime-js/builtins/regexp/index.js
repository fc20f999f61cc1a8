import './constructor.js';
import './exec.js';
import './legacy.js';
import './methods.js';
import './replace.js';
