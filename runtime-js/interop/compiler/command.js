#!/usr/bin/env node
// The `jz` command of the npm package. `compiler/cli` runs inside `jz.wasm`, and this performs its outcome.

import { once } from 'node:events';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import { fileSystem, toCompilerPath, writeAll } from './files.js';
import { runCompiler } from './host.js';
import './load.js';

/** A worker's stack can be as large as the deepest source needs, where the main thread's cannot. */
const STACK_MEGABYTES = 256;

/** @param {string[]} args */
async function run(args) {
  try {
    return runCompiler('jz_command', { args: ['jz', ...args], directory: toCompilerPath(process.cwd()) }, fileSystem);
  } catch (/** @type {any} */ error) {
    if (error.code !== 'too-deep' || !isMainThread) throw error;
    const options = { workerData: args, resourceLimits: { stackSizeMb: STACK_MEGABYTES } };
    const [outcome] = await once(new Worker(new URL(import.meta.url), options), 'message');
    return outcome;
  }
}

async function main() {
  const { parts, result } = await run(process.argv.slice(2));
  process.stderr.write(result.stderr);
  writeAll(
    result.paths.map((/** @type {string} */ path, /** @type {number} */ index) => [path, parts[index]]),
    result.sources,
  );
  process.exitCode = result.status;
  process.stdout.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'EPIPE') fail(new Error(`cannot write to standard output: ${error.message}`));
  });
  process.stdout.write(parts.at(-1));
}

/** @param {Error & { rendered?: string }} error */
function fail(error) {
  console.error(error.rendered ?? `error: ${error.message}`);
  process.exitCode = 1;
}

if (isMainThread) await main().catch(fail);
else parentPort?.postMessage(await run(workerData));
