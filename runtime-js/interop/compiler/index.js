// `jz`: the compiler, for Node and browsers. Importing it loads `jz.wasm`.

import './load.js';

export * from './api.js';
export { default } from './api.js';
