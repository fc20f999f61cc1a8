// `jz` as bundlers see it. Each has its own way to ship a file beside a bundle, or none, so the compiler is inside.

// @ts-ignore: the build writes it.
import base64 from '../../../dist/jz.wasm.gz.js';
import { useCompiler } from './host.js';

export * from './api.js';
export { default } from './api.js';

const binary = atob(base64);
const gzipped = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
const bytes = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream('gzip'));
useCompiler(await WebAssembly.compile(await new Response(bytes).arrayBuffer()));
