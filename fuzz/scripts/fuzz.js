// `npm run fuzz`. `docs/testing.md` describes it.

import { parseArgs } from 'node:util';
import { TARGETS, build, fuzz } from './targets.js';

const USAGE = `Usage: npm run fuzz -- [TARGET…] [--time 90s|10m|2h] [--jobs N] [--seed N]
The time is for each target; the default is 1m. The targets are ${TARGETS.join(', ')}; the default is all.`;
const SECONDS = { '': 1, s: 1, m: 60, h: 3600 };

function readArguments() {
  const options = { time: { type: 'string', default: '1m' }, jobs: { type: 'string' }, seed: { type: 'string' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [, count, unit] = /^([1-9]\d*)([smh]?)$/.exec(values.time) ?? [];
  if (!count) throw new Error(`'${values.time}' is not a time`);
  const unknown = positionals.find((name) => !TARGETS.includes(name));
  if (unknown) throw new Error(`'${unknown}' is not a target`);
  const [jobs, seed] = [values.jobs, values.seed].map((text) => {
    if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`'${text}' is not a positive integer`);
    return text && Number(text);
  });
  return { targets: positionals.length > 0 ? positionals : TARGETS, run: { seconds: count * SECONDS[unit], jobs, seed } };
}

let request;
try {
  request = readArguments();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

const failed = [];
for (const target of request.targets) if (!(await fuzz(target, build(target), request.run))) failed.push(target);
console.log(failed.length > 0 ? `There are findings of ${failed.join(', ')}.` : 'Nothing was found.');
process.exitCode = failed.length > 0 ? 1 : 0;
