import { run } from './mocha.js';
import './node_modules/fraction.js/tests/fraction.test.js';

await run();
