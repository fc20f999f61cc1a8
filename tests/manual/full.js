// `npm run test:manual:full`: runs, as they are written, the commands of the manual that `npm test` reduces or only checks.
//
//   node tests/manual/full.js [PATTERN] [--list] [--keep DIR]
//
// They run in a fresh clone of the last commit, the README's first. The pattern chooses among lines such as
// `README.md:9 npm test`. All of them take hours and need the network. `--keep` puts the clone in a directory where
// a later run finds it, with its builds, and brings it up to the last commit.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { directoryWith, root } from '../support.js';
import { PAGES, readPage, stepsOf } from './pages.js';
import { STAND_IN, sourcesOf } from './reader.js';
import { shell } from './shell.js';
import { treatmentOf } from './slow.js';

const options = { list: { type: 'boolean' }, keep: { type: 'string' } };
const { values: flags, positionals } = parseArgs({ allowPositionals: true, options });

const jobs = PAGES.flatMap((page) =>
  stepsOf(readPage(page))
    .filter(({ kind, command }) => kind === 'command' && !command.includes('test:manual:full'))
    .map(({ line, command }) => ({ title: `${page}:${line} ${command}`, command, ...treatmentOf(command) })),
)
  .filter(({ title, isSlow, reduce }) => (isSlow || reduce) && new RegExp(positionals[0] ?? '').test(title))
  .filter((job, index, all) => all.findIndex(({ command }) => command === job.command) === index);

if (flags.list) {
  for (const { title, reduce, command } of jobs) console.log(`${title}\n    npm test: ${reduce?.(command) ?? 'only checks its names'}`);
  process.exit();
}
if (jobs.length === 0) throw new Error('no command matches');

const home = directoryWith({ 'project/package.json': '{ "type": "module" }' });
const [clone, project, installed] = ['jz', 'project', 'installed'].map((name) => path.join(home, name));
if (flags.keep) {
  fs.mkdirSync(flags.keep, { recursive: true });
  fs.symlinkSync(path.resolve(flags.keep), clone);
}
const isKept = fs.existsSync(path.join(clone, '.git'));
execFileSync('git', isKept ? ['-C', clone, 'pull', '--quiet', '--ff-only', root] : ['clone', '--quiet', root, clone]);
// What `cargo install` installs stays out of the user's home, and `cargo doc --open` opens nothing.
const PATH = [path.join(clone, 'target/release'), path.join(installed, 'bin'), process.env.PATH].join(path.delimiter);
const env = { ...process.env, PATH, CARGO_INSTALL_ROOT: installed, CARGO_TARGET_DIR: undefined, BROWSER: 'true' };
const onOutput = (text) => process.stdout.write(text);

// As in `npm test`, only builds run in the checkout itself, so what the others write does not reach its linters.
const IN_CLONE = /^(cd |cargo |node scripts\/|\.ci\/|npm (?!install \.\.))/;
for (const name of ['bench', 'bootstrap', 'target']) fs.symlinkSync(path.join(clone, name), path.join(project, name));

async function attempt(command) {
  const { until, after, prints } = treatmentOf(command);
  const cwd = IN_CLONE.test(command) ? clone : project;
  // npm's scripts and cargo do their own set-up. The others expect a build of this commit, and so does `test:node`.
  if (/^(node|jz|target|npm run test:node)/.test(command)) await run('npm run pretest');
  if (after) await run(after);
  for (const name of sourcesOf(command)) fs.writeFileSync(path.join(cwd, name), STAND_IN);
  const { status, output } = await shell(command, { cwd, env, until, onOutput });
  return prints ? prints.test(output) : status === 0;
}

const outcomes = {};
const run = (command) => (outcomes[command] ??= attempt(command));

const summary = [];
for (const job of jobs) {
  console.log(`\n▶ ${job.title}`);
  const start = performance.now();
  const isRight = await run(job.command).catch((error) => console.log(error.message));
  summary.push(`${isRight ? 'ok    ' : 'FAILED'} ${((performance.now() - start) / 1000).toFixed(0).padStart(5)} s  ${job.title}`);
  console.log(summary.at(-1));
  if (!isRight) process.exitCode = 1;
}
console.log(`\n${summary.join('\n')}`);
