// Checks and times jz beside Node and its peers. `npm run bench` is this with `--record`; docs/benchmarks.md has the method.

import path from 'node:path';
import { parseArgs } from 'node:util';
import { enginesOf } from './harness/engines.js';
import { formats } from './harness/figures.js';
import { inRoot } from './harness/files.js';
import { measure } from './harness/measure.js';
import { openRecord, save, withCase } from './harness/record.js';
import { suites } from './harness/suites.js';
import { summary } from './harness/tables.js';

const idsOf = (items) => items.map(({ id }) => id).join(', ');

const USAGE = `usage: node bench/run.js [PATTERN] [OPTIONS] [-- JZ OPTIONS]
  PATTERN         only the cases whose name or suite matches
  --suites A,B    of ${idsOf(suites)}
  --engines A,B   all, or of ${idsOf(enginesOf())}
                  (default: jz; with --record, all on the kernels and jz on the packages)
  --record        merge into bench/results.json, and redraw the tables and the chart in docs/
  --rebuild       compile again what the cache has, to take the peers' compile times
  --rounds N      timed calls after the warm-ups (default 7); 0 checks results and takes sizes only
  --cpu           count processor time, which is steadier on a busy machine; only for engines on V8
  --jz BINARY     the compiler (default target/release/jz)`;

function pick(items, list) {
  if (list === undefined || list === 'all') return items;
  const ids = list.split(',');
  const unknown = ids.find((id) => !items.some((item) => item.id === id));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${idsOf(items)}`);
  return items.filter(({ id }) => ids.includes(id));
}

function readCommandLine() {
  const args = process.argv.slice(2);
  const jzOptions = args.includes('--') ? args.splice(args.indexOf('--')).slice(1) : [];
  const [flag, string] = [{ type: 'boolean' }, { type: 'string' }];
  const options = { suites: string, engines: string, rounds: string, jz: string, record: flag, rebuild: flag, cpu: flag, help: flag };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const rounds = Number(values.rounds ?? 7);
  if (positionals.length > 1 || !Number.isInteger(rounds) || rounds < 0) throw new Error(USAGE);
  if (values.record && (values.cpu || jzOptions.length > 0)) {
    throw new Error('recorded figures are of elapsed time and default options; use `node bench/run.js` without --record');
  }
  const jz = path.resolve(values.jz ?? inRoot('target/release/jz'));
  return { ...values, rounds, jz, jzOptions, pattern: new RegExp(positionals[0] ?? ''), clock: values.cpu ? 'cpu' : 'elapsed' };
}

/** The chosen suites, each with its chosen cases, and each of those with its engines. */
function plan(flags, allEngines) {
  const chosen = pick(suites, flags.suites).map((suite) => {
    const engines = pick(allEngines, flags.engines ?? (flags.record && !suite.jzOnly ? 'all' : 'jz'));
    const usable = engines.filter(({ elapsedOnly }) => !(flags.cpu && elapsedOnly));
    const jobs = suite.cases
      .filter(({ name }) => flags.pattern.test(name) || flags.pattern.test(suite.id))
      .map((job) => ({ ...job, engines: usable.filter(({ applies }) => applies?.(job) ?? true) }));
    return { ...suite, jobs: jobs.filter((job) => job.engines.length > 0) };
  });
  return chosen.filter(({ jobs }) => jobs.length > 0);
}

const describe = (result) =>
  result.failed ?? Object.entries(result).map(([figure, value]) => formats[figure](value).padStart(9)).join(' ');

async function main(flags) {
  if (flags.help) return console.log(USAGE);
  const allEngines = enginesOf(flags.jz, flags.jzOptions);
  const labels = allEngines.map(({ label }) => label);
  const chosen = plan(flags, allEngines);
  const jobs = chosen.flatMap((suite) => suite.jobs);
  if (jobs.length === 0) throw new Error('no case matches');
  const needed = jobs.flatMap((job) => job.engines).flatMap((engine) => [engine.after ?? [], engine].flat());
  for (const setUp of new Set([...chosen, ...needed].map((part) => part.setUp))) setUp?.();

  let record = flags.record && openRecord();
  for (const suite of chosen) {
    const cases = [];
    for (const job of suite.jobs) {
      const { results, nodeMs } = await measure(job, job.engines, flags);
      const progress = `[${jobs.indexOf(job) + 1}/${jobs.length}, ${process.uptime().toFixed(0)} s]`;
      console.log(`${progress} ${job.name}${flags.rounds ? `, ${nodeMs.toFixed(1)} ms in Node` : ''}`);
      for (const { label, rival } of job.engines) {
        console.log(`  ${label.padEnd(26)} ${describe(results[label]) || 'right'}`);
        if (results[label].failed && !rival) process.exitCode = 1;
      }
      cases.push({ name: job.name, results });
      // Saved at each step, so that an interrupted run keeps what it has.
      if (record) save((record = withCase(record, job, results)), labels);
    }
    console.log(`\n${suite.name}, against Node ${process.versions.node}\n\n${summary(cases, labels)}\n`);
  }
}

try {
  await main(readCommandLine());
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
