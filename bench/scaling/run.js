// Compiles generated sources of growing size, and shows how the compiler's time and memory grow.
//
//   node bench/scaling/run.js [PATTERN] [--kilobytes 5,50,500] [--phases] [-- JZ OPTIONS]
//
// It needs GNU time. Each module must give the result that Node gives.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { instantiate } from 'jz/interop';
import { generate, shapes } from './shapes.js';

/** What ten times the source may cost. */
const ALLOWED_GROWTH = 15;
const ARGUMENT = 40;
/** GNU time counts hundredths of a second, so a small source is compiled many times. */
const REPEAT = 'count=$1; shift; for _ in $(seq "$count"); do "$@" || exit; done';
const repeatsFor = (kilobytes) => (kilobytes <= 50 ? 20 : 1);

const jz = process.env.JZ ?? fileURLToPath(new URL('../../target/release/jz', import.meta.url));
const split = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
const { values, positionals } = parseArgs({
  args: process.argv.slice(2, split),
  allowPositionals: true,
  options: { kilobytes: { type: 'string', default: '5,50,500' }, phases: { type: 'boolean' } },
});
if (spawnSync('time', ['-f', '%M', 'true']).status !== 0) {
  console.error('This benchmark needs GNU time on PATH as `time`: the package time in Debian, or gnu-time in Homebrew.');
  process.exit(2);
}
const directory = mkdtempSync(join(tmpdir(), 'jz-scaling-'));

async function measure(shape, kilobytes) {
  const [source, output] = ['mjs', 'wasm'].map((extension) => join(directory, `${shape}-${kilobytes}.${extension}`));
  writeFileSync(source, generate(shape, kilobytes * 1000));
  const repeats = repeatsFor(kilobytes);
  const command = ['sh', '-c', REPEAT, 'sh', repeats, jz, source, '-o', output, '--stats', ...process.argv.slice(split + 1)];
  const options = { encoding: 'utf8', maxBuffer: Infinity };
  const { status, stderr, error } = spawnSync('time', ['-f', '%U %S %M', ...command], options);
  if (status !== 0) throw error ?? new Error(`${shape} at ${kilobytes} KB did not compile:\n${stderr.slice(0, 500)}`);
  const [user, system, peak] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  const bytes = readFileSync(output);
  const [result, expected] = [instantiate(bytes).exports, await import(pathToFileURL(source))].map(({ run }) =>
    run(ARGUMENT),
  );
  if (!Object.is(result, expected)) throw new Error(`${shape} gave ${result} in place of ${expected}`);
  const phases = [...stderr.matchAll(/([\d.]+) ms +(\w.*)/g)].map(([, time, name]) => `${name} ${Math.round(time)}`);
  const [seconds, megabytes] = [(user + system) / repeats, peak / 1024];
  return { kilobytes, seconds, megabytes, bytes: bytes.length, phases: phases.slice(0, phases.length / repeats) };
}

/** What ten times the source costs, at the rate between two measurements. */
const growth = (before, after, figure) =>
  (after[figure] / before[figure]) ** (1 / Math.log10(after.kilobytes / before.kilobytes));

console.log('| Shape | Source | CPU time | Growth | Memory | Growth | Output |\n|---|--:|--:|--:|--:|--:|--:|');
try {
  for (const shape of Object.keys(shapes).filter((name) => new RegExp(positionals[0] ?? '').test(name))) {
    let before;
    for (const kilobytes of values.kilobytes.split(',').map(Number)) {
      const row = await measure(shape, kilobytes);
      const rates = ['seconds', 'megabytes'].map((figure) => before?.[figure] && growth(before, row, figure));
      const [time, memory] = rates.map((rate) => (rate ? `${rate.toFixed(1)}×` : ''));
      const cells = [`\`${shape}\``, `${kilobytes} KB`, `${row.seconds.toFixed(3)} s`, time];
      cells.push(`${row.megabytes.toFixed(0)} MB`, memory, `${(row.bytes / 1000).toFixed(0)} KB`);
      console.log(`| ${cells.join(' | ')} |${values.phases ? ` ${row.phases.join(', ')}` : ''}`);
      if (rates.some((rate) => rate > ALLOWED_GROWTH)) process.exitCode = 1;
      before = row;
    }
  }
} finally {
  rmSync(directory, { recursive: true });
}
