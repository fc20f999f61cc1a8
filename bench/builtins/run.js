// Times the built-ins in jz and in this Node, side by side, and checks that both give the same answers.
//
//   node bench/builtins/run.js [PATTERN] [--sizes 16,20000] [--time MILLISECONDS] [--jz PATH] [--keep DIR] [-- JZ OPTIONS]

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { instantiate } from '../../runtime-js/interop/index.js';
import { cases } from './cases.js';

const split = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
const compilerOptions = process.argv.slice(split + 1);
const { values: options, positionals } = parseArgs({
  args: process.argv.slice(2, split),
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '16,20000' },
    time: { type: 'string', default: '10' },
    jz: { type: 'string', default: fileURLToPath(new URL('../../target/release/jz', import.meta.url)) },
    keep: { type: 'string' },
  },
});
const sizes = options.sizes.split(',').map(Number);
const ROUNDS = 7;

/**
 * Calls alternate between two sets of fixtures and results are stored, so that no work can be hoisted or dropped.
 * @param {string} source
 */
function moduleFor(source) {
  const names = source.slice(1, source.indexOf(')')).split(', ');
  return `import * as fixtures from './fixtures.mjs';
const subject = ${source};
${names.map((name) => `let ${name}Inputs = [];`).join('\n')}
const results = [];
export function prepare(size) {
  ${names.map((name) => `${name}Inputs = [fixtures.${name}(size | 0, 0), fixtures.${name}(size | 0, 1)];`).join('\n  ')}
}
export function run(count) {
  for (let call = 0; call < count; call++) results[call & 1] = subject(${names.map((name) => `${name}Inputs[call & 1]`).join(', ')});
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
function timeOf(subject, count) {
  const start = performance.now();
  subject.run(count);
  return (performance.now() - start) / count;
}

/**
 * The best time of each subject, taken in turns after a warm-up.
 * @param {any[]} subjects
 * @param {number} size
 */
function measure(subjects, size) {
  const answers = subjects.map((subject) => (subject.prepare(size), subject.run(2), subject.answer()));
  if (answers[0] !== answers[1])
    throw new Error(`wrong answer: ${answers[1].slice(0, 60)}, not ${answers[0].slice(0, 60)}`);
  const counts = subjects.map((subject) => {
    let count = 2;
    while (timeOf(subject, count) * count < Number(options.time)) count *= 2;
    return count;
  });
  const best = subjects.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    subjects.forEach((subject, index) => (best[index] = Math.min(best[index], timeOf(subject, counts[index]))));
  }
  return best;
}

/** @param {number} milliseconds */
function formatTime(milliseconds) {
  return (
    milliseconds < 0.01 ? `${(milliseconds * 1e6).toFixed(0)} ns` : `${(milliseconds * 1e3).toFixed(0)} µs`
  ).padStart(10);
}

const directory = resolve(options.keep ?? mkdtempSync(join(tmpdir(), 'jz-builtins-')));
mkdirSync(directory, { recursive: true });
copyFileSync(new URL('fixtures.js', import.meta.url), join(directory, 'fixtures.mjs'));

/** @type {{ label: string, speedup: number }[]} */
const results = [];
const pattern = new RegExp(positionals[0] ?? '');
console.log(
  ''.padEnd(32) + sizes.map((size) => `Node, ${size}`.padStart(14) + 'jz'.padStart(10) + 'speed'.padStart(8)).join(''),
);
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
    for (const size of sizes) {
      const [node, jz] = measure(subjects, size);
      results.push({ label: `${name} (${size})`, speedup: node / jz });
      line += `    ${formatTime(node)}${formatTime(jz)}${(node / jz).toFixed(2).padStart(7)}×`;
    }
  } catch (error) {
    line += `    FAILED: ${String(error).split('\n').slice(0, 3).join(' ')}`;
    process.exitCode = 1;
  }
  console.log(line);
}
if (options.keep === undefined) rmSync(directory, { recursive: true });

const geomean = Math.exp(results.reduce((sum, { speedup }) => sum + Math.log(speedup), 0) / results.length);
const worst = results.sort((a, b) => a.speedup - b.speedup).slice(0, 10);
console.log(`\nGeomean of ${results.length} timings: ${geomean.toFixed(2)}× Node ${process.versions.node}`);
console.log(`Worst: ${worst.map(({ label, speedup }) => `${label} ${speedup.toFixed(2)}×`).join(', ')}`);
