// Builds `dist/`: the compiler as `jz.wasm`, and a copy of it inside a JavaScript module for bundlers.
// `scripts/set-up.js wasm32` adds Rust's target for it.
// Arguments go to cargo. What it links, `target/wasm32-unknown-unknown/web/jz_web.wasm`, has names, for a profiler.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const TARGET = 'wasm32-unknown-unknown';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const targetDirectory = path.resolve(process.env.CARGO_TARGET_DIR ?? 'target');
// Standard output is left to `npm pack`, which prints the tarball's name there.
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', process.stderr, 'inherit'] });
const cargo = (...args) => run(process.env.CARGO ?? 'cargo', ...args);

// With `--workspace` the features are those of every other native build, so nothing is built twice.
cargo('build', '--release', '--workspace', '--example', 'image', '--example', 'arrange');
const outputOf = (example, ...args) =>
  execFileSync(path.join(targetDirectory, 'release/examples', example), args, { maxBuffer: Infinity });
const image = outputOf('image');
const imagePath = path.join(targetDirectory, 'runtime.image');
// Writing the same bytes again would make cargo rebuild.
if (!fs.existsSync(imagePath) || !image.equals(fs.readFileSync(imagePath))) fs.writeFileSync(imagePath, image);

// Panics name their source file, which should not show the directories of the machine that built it.
const registry = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'registry/src');
const indexes = fs.existsSync(registry) ? fs.readdirSync(registry) : [];
const remaps = indexes.map((index) => `--remap-path-prefix=${path.join(registry, index)}=`);
const configure = (key, value) => ['--config', `target.${TARGET}.${key}=${JSON.stringify(value)}`];
cargo(
  ...['rustc', '-p', 'jz-web', '--crate-type', 'cdylib', '--profile', 'web', '--target', TARGET],
  ...configure('jz-image.rustc-env.JZ_IMAGE', imagePath),
  ...configure('rustflags', remaps),
  ...process.argv.slice(2),
);

const wasm = outputOf('arrange', path.join(targetDirectory, TARGET, 'web/jz_web.wasm'));
const gzipped = gzipSync(wasm, { level: 9 });
fs.mkdirSync('dist', { recursive: true });
fs.writeFileSync('dist/jz.wasm', wasm);
fs.writeFileSync('dist/jz.wasm.gz.js', `export default '${gzipped.toString('base64')}';\n`);
console.error(`dist/jz.wasm: ${wasm.length} bytes, ${gzipped.length} gzipped`);
