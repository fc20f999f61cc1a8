// Times the built-ins in jz and in this Node, side by side, and checks that both give the same answers.
//
//   node bench/builtins/run.js [PATTERN] [--sizes 16,2000,20000] [--time MILLISECONDS] [--clock wall|cpu] [--check]
//                              [--jz PATH] [--keep DIR] [-- JZ OPTIONS]

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { instantiate } from '../../runtime-js/interop/index.js';
import { cases, inputsOf } from './cases.js';

const split = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
const compilerOptions = process.argv.slice(split + 1);
const { values: options, positionals } = parseArgs({
  args: process.argv.slice(2, split),
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '16,2000,20000' },
    time: { type: 'string', default: '10' },
    clock: { type: 'string', default: 'wall' },
    check: { type: 'boolean', default: false },
    jz: { type: 'string', default: fileURLToPath(new URL('../../target/release/jz', import.meta.url)) },
    keep: { type: 'string' },
  },
});
const sizes = options.sizes
  .split(',')
  .map(Number)
  .sort((a, b) => a - b);
const ROUNDS = 8;
/** How many times slower than Node a case may be. */
const MAX_SLOWDOWN = 3;
const MAX_SLOWDOWN_OF_BUILT_PATTERNS = 10;
/** How far jz's exponent of growth may exceed Node's. Fixed costs and caches move it by less; a factor of n, by 1. */
const MAX_EXTRA_GROWTH = 0.5;

/** In milliseconds. @type {Record<string, () => number>} */
const CLOCKS = {
  wall: () => performance.now(),
  cpu: () => Object.values(process.cpuUsage()).reduce((sum, microseconds) => sum + microseconds) / 1000,
};
const now = CLOCKS[options.clock];
if (!Object.hasOwn(CLOCKS, options.clock)) throw new Error(`--clock takes wall or cpu, not ${options.clock}`);

/**
 * Calls alternate between two sets of fixtures and results are stored, so that no work can be hoisted or dropped.
 * @param {string} source
 */
function moduleFor(source) {
  const names = inputsOf(source);
  const [async, wait] = source.startsWith('async') ? ['async ', 'await '] : ['', ''];
  return `import * as fixtures from './fixtures.mjs';
const subject = ${source};
${names.map((name) => `let ${name}Inputs = [];`).join('\n')}
const results = [];
export function prepare(size) {
  ${names.map((name) => `${name}Inputs = [fixtures.${name}(size | 0, 0), fixtures.${name}(size | 0, 1)];`).join('\n  ')}
}
export ${async}function run(count) {
  for (let call = 0; call < count; call++) results[call & 1] = ${wait}subject(${names.map((name) => `${name}Inputs[call & 1]`).join(', ')});
}
export function answer() {
  const result = results[1];
  if (typeof result !== 'object' || result === null) return String(result);
  return JSON.stringify(Symbol.iterator in result ? [...result] : result);
}
`;
}

/**
 * Milliseconds for one call.
 * @param {any} subject
 * @param {number} count
 */
async function timeOf(subject, count) {
  const start = now();
  await subject.run(count);
  return (now() - start) / count;
}

/** @typedef {{ size: number, times: number[] }} Timing */

/**
 * The best time of each subject, taken in turns.
 * @param {any[]} subjects
 * @param {number} size
 * @returns {Promise<Timing>}
 */
async function measure(subjects, size) {
  const answers = [];
  for (const subject of subjects) {
    subject.prepare(size);
    await subject.run(2);
    answers.push(subject.answer());
  }
  if (answers[0] !== answers[1])
    throw new Error(`wrong answer: ${answers[1].slice(0, 60)}, not ${answers[0].slice(0, 60)}`);
  const counts = subjects.map(() => 2);
  // A subject speeds up as the engine optimizes it, so any round may turn out too short.
  const timeRound = async (/** @type {number} */ index) => {
    for (; ; counts[index] *= 2) {
      const time = await timeOf(subjects[index], counts[index]);
      if (time * counts[index] >= Number(options.time)) return time;
    }
  };
  const best = subjects.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const index of best.keys()) best[index] = Math.min(best[index], await timeRound(index));
  }
  return { size, times: best };
}

/** @param {number} milliseconds */
function formatTime(milliseconds) {
  return (
    milliseconds < 0.01 ? `${(milliseconds * 1e6).toFixed(0)} ns` : `${(milliseconds * 1e3).toFixed(0)} µs`
  ).padStart(10);
}

/**
 * For each subject, the `k` for which its time grows as `size ** k` from one timing to another.
 * @param {Timing} from
 * @param {Timing} to
 */
function growth(from, to) {
  return to.times.map((time, index) => Math.log(time / from.times[index]) / Math.log(to.size / from.size));
}

/**
 * The growth of Node and of jz up to the last timing, and whether jz's is worse.
 * @param {Timing[]} timings
 */
function compareGrowth(timings) {
  const steps = timings.slice(1).map((timing, index) => growth(timings[index], timing));
  const [node, jz] = steps[steps.length - 1];
  // Node's optimizer can start between two sizes, and hide its growth there.
  return { node, jz, isWorse: jz > Math.max(...steps.map(([node]) => node)) + MAX_EXTRA_GROWTH };
}

const directory = resolve(options.keep ?? mkdtempSync(join(tmpdir(), 'jz-builtins-')));
mkdirSync(directory, { recursive: true });
copyFileSync(new URL('fixtures.js', import.meta.url), join(directory, 'fixtures.mjs'));

/** @type {{ label: string, speedup: number }[]} */
const results = [];
/** @type {string[]} */
const misses = [];
const pattern = new RegExp(positionals[0] ?? '');
if (![...cases.keys()].some((name) => pattern.test(name))) throw new Error(`no case matches ${pattern}`);
const headings = sizes.map((size) => `Node, ${size}`.padStart(14) + 'jz'.padStart(10) + 'speed'.padStart(8));
console.log(''.padEnd(32) + headings.join('') + (sizes.length > 1 ? '  growth: Node    jz' : ''));
for (const [name, source] of [...cases].filter(([name]) => pattern.test(name))) {
  const file = join(directory, name.replaceAll(/\W/g, '-'));
  writeFileSync(`${file}.mjs`, moduleFor(source));
  let line = name.padEnd(32);
  try {
    execFileSync(options.jz, [`${file}.mjs`, '-o', `${file}.wasm`, ...compilerOptions], { stdio: 'pipe' });
    const subjects = [
      await import(pathToFileURL(`${file}.mjs`).href),
      instantiate(readFileSync(`${file}.wasm`)).exports,
    ];
    // The largest comes first, which gives both engines time to optimize.
    /** @type {Timing[]} */
    const timings = [];
    for (const size of sizes.toReversed()) timings.unshift(await measure(subjects, size));
    const allowed = source.includes('new RegExp') ? MAX_SLOWDOWN_OF_BUILT_PATTERNS : MAX_SLOWDOWN;
    timings.forEach(({ size, times: [node, jz] }) => {
      const label = `${name} (${size})`;
      results.push({ label, speedup: node / jz });
      if (jz > node * allowed) misses.push(`${label} ${(node / jz).toFixed(2)}×`);
      line += `    ${formatTime(node)}${formatTime(jz)}${(node / jz).toFixed(2).padStart(7)}×`;
    });
    if (sizes.length > 1) {
      // An input that outgrows a cache or the branch predictor makes one step. A worse rate goes on.
      if (compareGrowth(timings).isWorse) timings.push(await measure(subjects, 10 * sizes[sizes.length - 1]));
      const { node, jz, isWorse } = compareGrowth(timings);
      if (isWorse) misses.push(`${name} grows as n^${jz.toFixed(2)}, not n^${node.toFixed(2)}`);
      line += node.toFixed(2).padStart(14) + jz.toFixed(2).padStart(6);
    }
  } catch (error) {
    line += `    FAILED: ${String(error).split('\n').slice(0, 3).join(' ')}`;
    misses.push(`${name} failed`);
    process.exitCode = 1;
  }
  console.log(line);
}
if (options.keep === undefined) rmSync(directory, { recursive: true });

const geomean = Math.exp(results.reduce((sum, { speedup }) => sum + Math.log(speedup), 0) / results.length);
const worst = results.sort((a, b) => a.speedup - b.speedup).slice(0, 10);
console.log(`\nGeomean of ${results.length} timings: ${geomean.toFixed(2)}× Node ${process.versions.node}`);
console.log(`Worst: ${worst.map(({ label, speedup }) => `${label} ${speedup.toFixed(2)}×`).join(', ')}`);
console.log(`Misses: ${misses.join(', ') || 'none'}`);
if (options.check && (misses.length > 0 || !(geomean >= 1))) process.exitCode = 1;
