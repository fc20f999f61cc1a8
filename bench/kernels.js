// Times the kernels as WebAssembly and as JavaScript in this Node, side by side, and checks both against a checksum.
//
//   node bench/kernels.js [PATTERN] [--cpu] [--rounds N] [--jz BINARY] [-- JZ OPTIONS]
//
// `--cpu` counts processor time in place of elapsed time, which is steadier on a busy machine.

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { instantiate } from 'jz/interop';
import { cases, runner, sourceOf } from './kernels/index.js';

const WARM_UPS = 4;

const ownArguments = process.argv.slice(2);
const jzOptions = ownArguments.includes('--') ? ownArguments.splice(ownArguments.indexOf('--')).slice(1) : [];
const { values: flags, positionals } = parseArgs({
  args: ownArguments,
  allowPositionals: true,
  options: {
    cpu: { type: 'boolean' },
    rounds: { type: 'string', default: '7' },
    jz: { type: 'string', default: fileURLToPath(new URL('../target/release/jz', import.meta.url)) },
    measure: { type: 'string' },
  },
});

const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const elapsed = () => performance.now();

function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function timed(run, clock) {
  const start = clock();
  return { result: run(), milliseconds: clock() - start };
}

async function measure(name) {
  const { n, checksum } = cases[name];
  const source = sourceOf(name);
  const command = [fileURLToPath(source), '-o', '-', ...jzOptions];
  const compile = timed(() => execFileSync(flags.jz, command, { maxBuffer: Infinity }), elapsed);
  const sides = [await runner(name, instantiate(compile.result).exports), await runner(name, await import(source))];
  const best = sides.map(() => Infinity);
  for (let round = -WARM_UPS; round < Number(flags.rounds); round++) {
    sides.forEach((run, side) => {
      const { result, milliseconds } = timed(() => run(n), flags.cpu ? processorTime : elapsed);
      if (result !== checksum) throw new Error(`${name} gave ${result} in place of ${checksum}`);
      if (round >= 0) best[side] = Math.min(best[side], milliseconds);
    });
  }
  return { speed: best[1] / best[0], time: best[0], bytes: compile.result.length, compile: compile.milliseconds };
}

function report(pattern) {
  const row = (label, { speed, time, bytes, compile }) => {
    const figures = [`${speed.toFixed(2)}×`, `${time.toFixed(1)} ms`, `${(bytes / 1000).toFixed(1)} KB`];
    console.log(`| ${label} | ${figures.join(' | ')} | ${compile.toFixed(0)} ms |`);
  };
  console.log(`| Kernel | Against Node ${process.versions.node} | Time | Size | Compile |\n|---|--:|--:|--:|--:|`);
  const chosen = Object.keys(cases).filter((name) => pattern.test(name) || pattern.test(cases[name].style));
  for (const style of new Set(chosen.map((name) => cases[name].style))) {
    const rows = chosen.filter((name) => cases[name].style === style).map((name) => {
      // A process for each, so that one kernel does not train or burden the engine for the next.
      const command = [process.argv[1], '--measure', name, ...process.argv.slice(2)];
      const measured = JSON.parse(execFileSync(process.execPath, command));
      row(`\`${name}\``, measured);
      return measured;
    });
    const means = Object.keys(rows[0]).map((figure) => [figure, geomean(rows.map((measured) => measured[figure]))]);
    row(`**Geomean, ${style}**`, Object.fromEntries(means));
  }
}

if (flags.measure) console.log(JSON.stringify(await measure(flags.measure)));
else report(new RegExp(positionals[0] ?? ''));
