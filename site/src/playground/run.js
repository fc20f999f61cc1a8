// One run: both engines give their result, and then take turns to be timed.

import { create, element } from '../dom.js';
import { ENGINES, showTimes, showVerdict } from '../race.js';
import { Sandbox } from './sandbox.js';

/** @typedef {import('../race.js').Engine} Engine */
/** @typedef {import('./run-worker.js').Outcome} Outcome */

/** Browsers blur their clocks, so short calls are timed in batches of at least this long. */
const BATCH_MS = 10;
const TIMING_MS = 1500;
const MIN_ROUNDS = 3;
/** Early rounds run before the engines have optimized, so only the last count. */
const COUNTED_ROUNDS = 7;
const MAX_SHOWN = 2000;

/** @type {Sandbox | undefined} */
let current;

export const stop = () => current?.close('Stopped.');

export function clearResults() {
  showTimes({ js: [], wasm: [] });
  for (const engine of ENGINES) element(`${engine}-output`).replaceChildren();
}

/** @param {{ js: string, wasm: Uint8Array }} program */
export async function run(program) {
  clearResults();
  showVerdict('Running…');
  const sandbox = (current = new Sandbox((engine, line) => element(`${engine}-output`).append(`${line}\n`)));
  try {
    const [js, wasm] = await Promise.all(ENGINES.map((engine) => start(sandbox, engine, program[engine])));
    if (js.threw && wasm.threw) return showVerdict('The program threw in both engines.', 'bad');
    if (js.text === undefined && wasm.text === undefined)
      return showVerdict('Export a function named main to have it timed.');
    if (!js.threw && !wasm.threw) await time(sandbox);
    if (js.text === wasm.text && js.threw === wasm.threw) return showVerdict('Both give the same result.', 'good');
    showVerdict(
      'The results differ. Random numbers, clocks and the last bit of Math.sin and the like can cause that.',
      'bad',
    );
  } catch (/** @type {any} */ error) {
    showVerdict(error.message, 'bad');
  } finally {
    sandbox.close('Done.');
  }
}

/** @type {(sandbox: Sandbox, engine: Engine, program: unknown) => Promise<Outcome>} */
async function start(sandbox, engine, program) {
  /** @type {Outcome} */
  const outcome = await sandbox.call(engine, 'start', program);
  const { text, threw } = outcome;
  if (text !== undefined) {
    const shown = text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
    element(`${engine}-output`).append(create('span', threw ? 'bad' : 'result', shown));
  }
  return outcome;
}

/** @param {Sandbox} sandbox */
async function time(sandbox) {
  /** @type {Record<Engine, number[]>} */
  const samples = { js: [], wasm: [] };
  const calls = { js: 1, wasm: 1 };
  const end = performance.now() + TIMING_MS;
  for (let round = 0; round < MIN_ROUNDS || performance.now() < end; round++) {
    for (const engine of ENGINES) {
      let ms;
      while ((ms = await sandbox.call(engine, 'time', calls[engine])) < BATCH_MS) calls[engine] *= 2;
      samples[engine] = [...samples[engine], ms / calls[engine]].slice(-COUNTED_ROUNDS);
    }
    showTimes(samples);
  }
}
