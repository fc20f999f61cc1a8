// Compiles mandelbrot.js with the `jz` command, and calls the result. `npm run example` builds the command first.

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { instantiate } from 'jz/interop';
import { render } from './mandelbrot.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const wasm = execFileSync(path('../target/release/jz'), [path('mandelbrot.js'), '-o', '-']);

const { exports } = instantiate(wasm);
const picture = exports.render(78, 30, 1000);

console.log(picture);
if (picture !== render(78, 30, 1000)) throw new Error('JavaScript gives another picture');
console.log(`${wasm.length} bytes of WebAssembly drew the same picture as JavaScript does.`);
