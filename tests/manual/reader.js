// Follows one page of the manual, step by step, in a project of its own that has jz installed.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { command as binary, findWabt, freshCache } from '../command-support.js';
import { projectWith, root } from '../support.js';
import { assertNamesExist } from './names.js';
import { assertShown, reporting, shownResults } from './results.js';
import { shell } from './shell.js';
import { treatmentOf } from './slow.js';

const SECONDS = 120;
/** A command must fail if its output is shown to start with an error, and otherwise succeed. */
const SHOWS_FAILURE = /^(error\b|\w*Error: )/;

/** For a command that names a source which its page does not show, such as `file.js`. */
export const STAND_IN = `export function run(p, q) {
  let hash = 0;
  for (let i = 0; i < 8; i++) hash = ((hash + i + (p | 0) + (q | 0)) * 16) ^ hash;
  return hash;
}
`;

/** The sources that a command expects in the directory where it runs. */
export const sourcesOf = (command) => command.match(/(?<= )[\w-]+\.js(?= |$)/g) ?? [];

let wabt;
const TOOLS = {
  wabt: () => (wabt ??= findWabt()),
  'GNU time': async () => (await shell('env time -f %M true', {})).status === 0,
};

export class Reader {
  constructor(steps) {
    this.steps = steps;
    this.directory = projectWith({});
    // Commands for the checkout run here too, so that what they write stays out of it.
    const links = {
      bench: 'bench',
      target: 'target',
      'node_modules/vite': 'node_modules/vite',
      'node_modules/.bin/vite': 'node_modules/.bin/vite',
      'node_modules/.bin/jz': 'runtime-js/interop/compiler/command.js',
    };
    for (const [name, source] of Object.entries(links)) fs.symlinkSync(path.join(root, source), this.#place(name));
    for (const name of ['examples', 'LICENSE']) fs.cpSync(path.join(root, name), this.#place(name), { recursive: true });
  }

  #place(name) {
    const file = path.join(this.directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return file;
  }

  async #run(command, { until, fails = false } = {}) {
    const PATH = [path.dirname(binary), path.dirname(process.execPath), ...(wabt ? [wabt] : []), process.env.PATH];
    const env = {
      ...process.env,
      XDG_CACHE_HOME: freshCache().env.XDG_CACHE_HOME,
      PATH: PATH.join(path.delimiter),
      WABT: wabt && path.dirname(wabt),
      NO_COLOR: '1',
      // `npx` must not fetch a package that the project lacks.
      npm_config_offline: 'true',
      // Its warnings are about the machine's configuration.
      npm_config_loglevel: 'error',
    };
    const { status, output } = await shell(command, { cwd: this.directory, env, until, seconds: SECONDS });
    assert.equal(status !== 0, fails, `\`${command}\` exited with ${status}:\n${output}`);
    return output;
  }

  /** Whether a later step names the file that this one shows, as a source that imports it or a command does. */
  #isUsed(step) {
    const later = this.steps.slice(this.steps.indexOf(step) + 1);
    return later.some(({ text, command }) => (text ?? command).includes(path.basename(step.name)));
  }

  /** Gives the reason if the step had to be skipped. */
  follow(step) {
    return this[step.kind](step);
  }

  unknown() {
    assert.fail('Nothing checks this block. docs/testing.md says how to write one that runs.');
  }

  excerpt({ text, source }) {
    assert.ok(fs.readFileSync(path.join(root, source), 'utf8').includes(text), `${source} does not have this text`);
  }

  file(step) {
    assert.ok(this.#isUsed(step), `nothing uses ${step.name}`);
    fs.writeFileSync(this.#place(step.name), step.text);
  }

  async js(step) {
    if (step.name) fs.writeFileSync(this.#place(step.name), step.text);
    const mayShowResults = /;\s+\/\/ /.test(step.text);
    if (step.name && this.#isUsed(step) && !mayShowResults) return;

    const results = shownResults(step.text);
    const [sample, report] = ['mjs', 'results'].map((extension) => `line-${step.line}.${extension}`);
    fs.writeFileSync(this.#place(sample), reporting(step.text, results, report));
    fs.writeFileSync(this.#place(report), '');
    await this.#run(`node ${sample}`);
    const entries = fs.readFileSync(this.#place(report), 'utf8').split('\n').slice(0, -1);
    const actual = new Map(entries.map((entry) => JSON.parse(entry)));
    results.forEach(({ shown }, index) => assertShown(actual.get(index) ?? 'The line never ran', shown));
  }

  /** It is linked with the crate that `cargo build` left. */
  async rust({ line, text }) {
    const program = `fn main() -> Result<(), Box<dyn std::error::Error>> {\n${text}Ok(())\n}\n`;
    fs.writeFileSync(this.#place(`line${line}.rs`), program);
    const crate = '--extern jz=target/release/libjz.rlib -L dependency=target/release/deps';
    await this.#run(`rustc --edition 2024 ${crate} line${line}.rs && ./line${line}`);
  }

  /** The program must know the subcommand and the flags. */
  async mention({ command }) {
    await this.#run(`${command.replace(/ \[?[A-Z]{3,}\]?/g, '')} --help`);
  }

  async command({ command, comment, output: shown, isInline }) {
    const { reduce, isSlow, until, needs, files = {} } = treatmentOf(command);
    if (isSlow) return assertNamesExist(command);
    if (needs && !(await TOOLS[needs]())) return `it needs ${needs}`;
    if (command.startsWith('npm ')) assertNamesExist(command);
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(this.#place(name), text);

    const mayLack = isInline || command.startsWith('target/');
    const missing = mayLack ? sourcesOf(command).filter((name) => !fs.existsSync(this.#place(name))) : [];
    for (const name of missing) fs.writeFileSync(this.#place(name), STAND_IN);

    const promised = /writes ([^;:]*)/.exec(comment ?? '')?.[1].match(/[\w/.-]+\.\w+/g) ?? [];
    for (const name of promised) fs.rmSync(this.#place(name), { force: true });
    const output = await this.#run(reduce?.(command) ?? command, { until, fails: SHOWS_FAILURE.test(shown) });
    if (shown !== undefined) assertShown(output, shown);
    for (const name of promised) assert.ok(fs.existsSync(this.#place(name)), `it did not write ${name}`);
  }
}
