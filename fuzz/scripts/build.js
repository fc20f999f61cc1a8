// Builds the programs that fuzz, with stable Rust. Only jz's own crates are ever instrumented.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const targetDirectory = path.resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

/**
 * A directory under `target/fuzz`, which it makes.
 * @param {string[]} names
 */
export function directory(...names) {
  const made = path.join(targetDirectory, 'fuzz', ...names);
  fs.mkdirSync(made, { recursive: true });
  return made;
}

/**
 * Returns what cargo says of the crate with that name.
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 * @returns {{ executable: string, filenames: string[] }}
 */
function cargoBuild(name, args, variables) {
  const messages = execFileSync('cargo', ['build', '--release', '--message-format=json-render-diagnostics', ...args], {
    cwd: root,
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const artifacts = messages.split('\n').map((line) => JSON.parse(line || '{}'));
  return artifacts.findLast(({ reason, target }) => reason === 'compiler-artifact' && target.name === name);
}

/**
 * Builds through `rustc.sh`, and returns a copy of the program, which the next build cannot replace.
 * @param {'guided' | 'covered'} way
 * @param {'bin' | 'example'} kind
 * @param {string} name
 * @param {Record<string, string>} [variables]
 */
function buildInstrumented(way, kind, name, variables) {
  const wrapper = path.join(directory('wrappers'), way);
  fs.copyFileSync(new URL('rustc.sh', import.meta.url), wrapper);
  // The runtime's build script could not link with instrumented crates, so the ordinary build's image stands in for it.
  const image = execFileSync(cargoBuild('image', ['--workspace', '--example', 'image']).executable, { maxBuffer: Infinity });
  const imagePath = path.join(directory(), 'runtime.image');
  if (!fs.existsSync(imagePath) || !image.equals(fs.readFileSync(imagePath))) fs.writeFileSync(imagePath, image);
  const standIn = ['--config', `target.${rustc('host-tuple')}.jz-image.rustc-env.JZ_IMAGE=${JSON.stringify(imagePath)}`];

  const args = ['--workspace', `--${kind}`, name, ...standIn];
  const { executable } = cargoBuild(name, args, { ...variables, RUSTC_WORKSPACE_WRAPPER: wrapper });
  const copy = path.join(directory(), way);
  fs.rmSync(copy, { force: true });
  fs.renameSync(executable, copy);
  return copy;
}

/** @param {string} question */
export const rustc = (question) => execFileSync('rustc', ['--print', question], { cwd: root, encoding: 'utf8' }).trim();

export const buildCampaign = () => cargoBuild('campaign', ['--workspace', '--bin', 'campaign']).executable;

/** The campaign, counting the lines of inference, the optimizer and the back end. */
export const buildCovered = () => buildInstrumented('covered', 'bin', 'campaign');

/** All the targets of `src/lib.rs`, with libFuzzer. */
export function buildGuided() {
  const args = ['--manifest-path', 'fuzz/libfuzzer/Cargo.toml', '--target-dir', directory('libfuzzer')];
  const library = cargoBuild('libfuzzer_sys', args).filenames.find((name) => name.endsWith('.rlib'));
  return buildInstrumented('guided', 'example', 'libfuzzer', { JZ_LIBFUZZER: library });
}
