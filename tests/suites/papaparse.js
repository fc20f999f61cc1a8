import { run } from './mocha.js';
import './node_modules/papaparse/tests/test-cases.js';

await run();
