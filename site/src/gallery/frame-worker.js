// Makes and times the frames of the examples, off the page's thread.

import { load } from '../../../runtime-js/interop/index.js';
import { answer } from '../requests.js';
import { exampleNamed } from './catalog.js';

/** @type {Record<string, unknown>} */
const loaded = {};

/** @type {(name: string, engine: import('../race.js').Engine) => Promise<unknown>} */
async function exportsOf(name, engine) {
  const url = new URL(`examples/${name}.${engine}`, import.meta.url);
  return (loaded[url.href] ??= engine === 'js' ? await import(url.href) : (await load(url)).exports);
}

answer(self, {
  /** @type {(name: string, engine: import('../race.js').Engine, input: import('./catalog.js').Input) => Promise<unknown>} */
  async frame(name, engine, input) {
    const exports = await exportsOf(name, engine);
    const start = performance.now();
    const frame = exampleNamed(name).frame(exports, input);
    return { frame, ms: performance.now() - start };
  },
});
