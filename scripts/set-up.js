// Makes sure of the tools that a build needs, before the build takes its minutes. It installs those that it can, and
// says how to get the others.
//
//   node scripts/set-up.js [wasm32] [packages]

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const TARGET = 'wasm32-unknown-unknown';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** What a command prints, or nothing if it fails or is missing. */
function outputOf(command) {
  const { status, stdout } = spawnSync(command, { shell: true, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

// Standard output is left to `npm pack`, which prints the tarball's name there.
const succeeds = (command) => spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;

const [, wanted] = /^rust-version = "(.*)"/m.exec(fs.readFileSync('Cargo.toml', 'utf8'));
const found = outputOf('cargo --version') && outputOf('rustc --version')?.split(' ')[1];
if (!found) fail(`building jz needs Rust ${wanted} or later. Install it from https://rustup.rs`);
if (found.localeCompare(wanted, 'en', { numeric: true }) < 0) {
  fail(`building jz needs Rust ${wanted} or later, and this is ${found}. Run \`rustup update\``);
}

// On Windows, cargo finds the compiler of Visual Studio by itself.
if (process.platform !== 'win32' && !outputOf(`${process.env.CC ?? 'cc'} --version`)) {
  fail("building jz needs a C compiler. Install Debian's build-essential, Xcode's command line tools, or the like");
}

if (process.argv.includes('wasm32')) {
  const isInstalled = fs.existsSync(outputOf(`rustc --print target-libdir --target ${TARGET}`) ?? '');
  if (!isInstalled && !succeeds(`rustup target add ${TARGET}`)) {
    fail(`jz.wasm needs Rust's target ${TARGET}, which rustup could not add. Install it from where your Rust came from`);
  }
}

// `npm ci` itself comes here, through `prepare`, once it has installed them.
if (process.argv.includes('packages') && !fs.existsSync('node_modules/typescript')) {
  if (!succeeds('npm ci --ignore-scripts --include=dev --no-dry-run')) fail('`npm ci` could not install the development tools');
}
