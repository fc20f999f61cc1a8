import { run } from './mocha.js';
import './node_modules/fili/test/fft.js';
import './node_modules/fili/test/fir.js';
import './node_modules/fili/test/iir.js';

await run();
