// The page's side of the compile worker. Only the latest request matters.

import { Requests } from '../requests.js';

/** A new compile waits this long for an outdated one, and then replaces its worker. */
const PATIENCE_MS = 1000;

export class Superseded extends Error {}

const compiler = fetch('jz.wasm').then(async (response) => {
  if (!response.ok) throw new Error(`jz.wasm could not be loaded: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

/** @type {Requests | undefined} */
let worker;
/** @type {Promise<unknown>} */
let running = Promise.resolve();
let latest = 0;

/**
 * Throws `Superseded` if another compile is asked for before this one ends.
 * @param {import('./compile-worker.js').Program} program
 * @param {boolean} withText
 * @returns {Promise<import('./compile-worker.js').Build>}
 */
export async function compile(program, withText) {
  const turn = ++latest;
  const module = await compiler;
  await Promise.race([running, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (turn !== latest) throw new Superseded();

  if (!worker || worker.isBusy) {
    worker?.close(new Superseded());
    worker = new Requests(new Worker('compile-worker.js', { type: 'module' }));
    // If this fails, so does the compile after it.
    worker.call('useCompiler', module).catch(() => {});
  }
  const build = worker.call('compile', program, withText);
  running = build.catch(() => {});
  const result = await build;
  if (turn !== latest) throw new Superseded();
  return result;
}
