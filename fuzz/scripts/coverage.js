// `npm run fuzz:coverage`: the lines of the compiler that generated programs alone reach. Arguments go to `campaign`.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildCovered, directory, root, rustc } from './build.js';

const CRATES = ['infer', 'opt', 'wasm'];
const GOAL = 80;
const WORST_FILES = 12;

/** @param {string} name One of LLVM's tools, in the version that rustc has. */
const tool = (name) => path.join(rustc('target-libdir'), '../bin', name);
if (!fs.existsSync(tool('llvm-cov'))) execFileSync('rustup', ['component', 'add', 'llvm-tools'], { stdio: 'inherit' });

const program = buildCovered();
const [raw, profile, html] = ['raw', 'profile', 'html'].map((name) => path.join(directory('coverage'), name));
const args = process.argv.length > 2 ? process.argv.slice(2) : ['--count=3000'];
execFileSync(program, args, { stdio: 'inherit', env: { ...process.env, LLVM_PROFILE_FILE: raw } });
execFileSync(tool('llvm-profdata'), ['merge', '--sparse', raw, '-o', profile]);

const sources = CRATES.map((crate) => path.join(root, 'compiler', crate, 'src'));
const subject = [program, `--instr-profile=${profile}`, ...sources];
execFileSync(tool('llvm-cov'), ['show', '--format=html', `--output-dir=${html}`, ...subject]);
const { files } = JSON.parse(String(execFileSync(tool('llvm-cov'), ['export', '--summary-only', ...subject]))).data[0];

/** @param {string} prefix */
function linesUnder(prefix) {
  const lines = files.filter(({ filename }) => filename.startsWith(prefix)).map(({ summary }) => summary.lines);
  const [count, covered] = ['count', 'covered'].map((key) => lines.reduce((sum, each) => sum + each[key], 0));
  return { name: path.relative(root, prefix), count, covered, percent: (100 * covered) / count };
}

/** @param {ReturnType<typeof linesUnder>} row */
const show = ({ name, count, covered, percent }) =>
  console.log(`${percent.toFixed(1).padStart(5)}%  ${`${covered}/${count}`.padStart(11)}  ${name}`);

const byFile = files.map(({ filename }) => linesUnder(filename));
console.log('\nThe files with the most lines left:');
byFile.sort((a, b) => b.count - b.covered - (a.count - a.covered));
byFile.slice(0, WORST_FILES).forEach(show);
console.log(`\nEach crate; ${path.join(html, 'index.html')} has the lines:`);
const totals = sources.map(linesUnder);
totals.forEach(show);
process.exitCode = totals.every(({ percent }) => percent >= GOAL) ? 0 : 1;
