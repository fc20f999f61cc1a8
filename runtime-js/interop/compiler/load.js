// Loads the compiler from its file.

import { readUrl } from '../read-url.js';
import { useCompiler } from './host.js';

useCompiler(await WebAssembly.compile(await readUrl(new URL('../../../dist/jz.wasm', import.meta.url))));
