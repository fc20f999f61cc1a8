// Compiles a case with an engine. The output and the failures of other compilers are kept in `target/bench/cache`.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { ROOT, inRoot } from './files.js';
import { reasonIn } from './side.js';

const COMPILE_LIMIT_SECONDS = 60;

function compile(engine, job, file) {
  const [command, ...rest] = engine.compile(job, file);
  const env = { ...process.env, ...engine.env?.(job) };
  fs.rmSync(inRoot(file), { force: true });
  const start = performance.now();
  const run = spawnSync(command, rest, { cwd: ROOT, env, encoding: 'utf8', timeout: COMPILE_LIMIT_SECONDS * 1000 });
  const compileMs = performance.now() - start;
  if (run.error?.code === 'ETIMEDOUT') return { failed: `not compiled in ${COMPILE_LIMIT_SECONDS} s` };
  if (run.error) throw run.error;
  if (run.status === 0 && fs.existsSync(inRoot(file))) return { file, compileMs };
  return { failed: `not compiled: ${reasonIn(run.stderr + run.stdout) ?? run.signal ?? 'no output'}` };
}

function cacheKey(engine, job) {
  const contents = engine.inputs(job).map((input) => fs.readFileSync(inRoot(input), 'base64'));
  const flags = engine.compile(job, '').slice(1);
  const facts = [contents, flags, engine.toolchain?.(), job.n, job.checksum];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

/**
 * Gives `{ failed }` or `{ file, compileMs, noteFailure }`. A build from the cache has no `compileMs`, since the time
 * was not taken in this run. `rebuild` compiles again what worked before.
 */
export function build(engine, job, rebuild) {
  const [stem, extension] = [`${job.name}.${engine.id}`, engine.extension ?? 'wasm'];
  for (const folder of ['cache', 'scratch']) fs.mkdirSync(inRoot('target/bench', folder), { recursive: true });
  const scratch = `target/bench/scratch/${stem}.${extension}`;
  if (!engine.inputs) return compile(engine, job, scratch);

  const entry = `target/bench/cache/${stem}.${cacheKey(engine, job)}`;
  const file = `${entry}.${extension}`;
  // Whether a module runs depends on the version of V8.
  const failure = inRoot(`${entry}.node${parseInt(process.versions.node)}.failed`);
  const noteFailure = (reason) => engine.rival && fs.writeFileSync(failure, reason);
  if (fs.existsSync(failure)) return { failed: fs.readFileSync(failure, 'utf8') };
  if (fs.existsSync(inRoot(file)) && !rebuild) return { file, noteFailure };

  const { failed, compileMs } = compile(engine, job, scratch);
  if (failed) {
    noteFailure(failed);
    return { failed };
  }
  // Only a whole output takes this name, so an interrupted run leaves the cache sound.
  fs.renameSync(inRoot(scratch), inRoot(file));
  return { file, compileMs, noteFailure };
}
