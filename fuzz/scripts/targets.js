// Runs one target for a time.

import { spawn, spawnSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { buildCampaign, buildGuided, directory, root, targetDirectory } from './build.js';

/** The longest input of each of libFuzzer's targets, in bytes. */
const LENGTHS = { source: 600, codec: 1000, regexp: 120, json: 400, artifact: 200, guided: 4000 };
export const TARGETS = ['programs', ...Object.keys(LENGTHS)];

const PROGRESS_INTERVAL = 10_000;
const RANDOM_SEEDS = 32;
/** An input that takes so many seconds has hung. */
const TIME_LIMIT = 120;

/**
 * @typedef {object} Run
 * @property {number} seconds
 * @property {number} [jobs] The threads of `programs`.
 * @property {number} [seed] The default is random.
 * @property {string} [corpus] Where libFuzzer keeps the inputs that reached something new.
 * @property {string} [out] Where findings go.
 * @property {string[]} [flags] More for `campaign`.
 */

/** @param {string} target */
export const build = (target) => (target === 'programs' ? buildCampaign() : buildGuided());

/**
 * Returns whether it found nothing.
 * @param {string} target
 * @param {string} program What `build` gave.
 * @param {Run} run
 */
export async function fuzz(target, program, run) {
  const { seconds, jobs = 1, seed = randomInt(1, 2 ** 31), out = path.join(targetDirectory, 'findings'), flags = [] } = run;
  console.log(`${target}: ${seconds} s from seed ${seed}`);
  fs.mkdirSync(out, { recursive: true });
  if (target === 'programs') {
    const args = [`--time=${seconds}`, `--seed=${seed}`, `--jobs=${jobs}`, `--out=${out}`, ...flags];
    const [status] = await once(spawn(program, args, { stdio: 'inherit' }), 'close');
    return status === 0;
  }

  const corpus = run.corpus ?? directory('corpus', target);
  const [input, finding] = ['input', 'js'].map((extension) => path.join(out, `${target}-${seed}.${extension}`));
  [input, finding].forEach((file) => fs.rmSync(file, { force: true }));
  const env = { ...process.env, JZ_FUZZ_TARGET: target, JZ_FUZZ_FINDING: finding };
  const limits = [`-timeout=${TIME_LIMIT}`, '-rss_limit_mb=4096', `-exact_artifact_path=${input}`];
  const search = [`-max_total_time=${seconds}`, `-seed=${seed}`, `-max_len=${LENGTHS[target]}`, '-len_control=0'];
  const args = [corpus, ...limits, ...search, '-entropic_scale_per_exec_time=1', '-print_funcs=0', ...sow(target, corpus)];
  const child = spawn(program, args, { env, stdio: ['ignore', 'inherit', 'pipe'] });
  const [[status], log] = await Promise.all([once(child, 'close'), showProgress(child.stderr)]);
  if (status === 0) return true;

  if (!fs.existsSync(input)) throw new Error(`${target} failed to run:\n${log}`);
  if (!fs.existsSync(finding)) {
    // The target could not shrink an input that ended its process.
    console.log(log);
    spawnSync(program, [input, ...limits, '-minimize_crash=1', `-max_total_time=${TIME_LIMIT}`], { env });
    spawnSync(program, [input], { env: { ...env, JZ_FUZZ_CRASHES: '1' } });
  }
  console.log(`${target} fails on ${finding}:\n${fs.readFileSync(finding, 'utf8')}`);
  return false;
}

/**
 * Whether a target passes on what it once saved as that finding.
 * @param {string} target
 * @param {string} program
 * @param {string} finding
 */
export function passes(target, program, finding) {
  const env = { ...process.env, JZ_FUZZ_TARGET: target, JZ_FUZZ_FINDING: finding };
  return spawnSync(program, [target === 'programs' ? finding : finding.replace(/js$/, 'input')], { env }).status === 0;
}

/**
 * Puts the target's seeds in an empty corpus. Returns the option for a dictionary of their tokens.
 * @param {string} target
 * @param {string} corpus
 */
function sow(target, corpus) {
  const file = path.join(root, 'fuzz/seeds', `${target}.txt`);
  const text = fs.existsSync(file) && fs.readFileSync(file, 'utf8');
  const random = () => Array.from({ length: RANDOM_SEEDS }, () => randomBytes(randomInt(LENGTHS[target])));
  if (fs.readdirSync(corpus).length === 0) {
    (text ? text.split('\n') : random()).forEach((seed, index) => fs.writeFileSync(path.join(corpus, `${index}`), seed));
  }
  if (!text) return [];
  const tokens = new Set(text.match(/\\\w\{[^}]*\}|\\u\w{4}|\\.|-*\w{2,20}|[^\w\s\\]{2,4}/gu));
  const quoted = [...tokens].map((token) => `"${Buffer.from(token).toString('hex').replace(/../g, '\\x$&')}"\n`);
  const dictionary = path.join(directory(), `${target}.dict`);
  fs.writeFileSync(dictionary, quoted.join(''));
  return [`-dict=${dictionary}`];
}

/**
 * Prints libFuzzer's status now and then, and returns the end of all else that it said.
 * @param {import('node:stream').Readable} input
 */
async function showProgress(input) {
  const start = Date.now();
  const others = [];
  let status = 'starting';
  const show = () => console.log(`${Math.round((Date.now() - start) / 1000)} s: ${status}`);
  const timer = setInterval(show, PROGRESS_INTERVAL);
  for await (const line of readline.createInterface({ input })) {
    const [, inputs, features, kept] = /^#(\d+).* ft: (\d+) corp: (\d+)/.exec(line) ?? [];
    if (inputs) status = `${inputs} inputs, ${features} features, ${kept} inputs kept`;
    else others.push(line);
  }
  clearInterval(timer);
  show();
  return others.slice(-20).join('\n');
}
