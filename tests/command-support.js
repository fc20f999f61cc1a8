// Runs programs for the tests: through `jz run`, under Node itself, and as an artifact under `node:wasi`.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { directoryWith, root } from './support.js';

export const command = process.env.JZ ?? path.join(root, 'target/release/jz');
const extraFlags = process.env.JZ_FLAGS?.split(' ') ?? [];
export const ENGINES = ['wasmtime', 'wasmi'];

/** The variables for a cache of its own, and its folder. */
export function freshCache() {
  const home = directoryWith({});
  const base = path.join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return { env: { HOME: home, XDG_CACHE_HOME: base }, folder: path.join(base, 'jz') };
}

const sharedCache = freshCache();

export function spawn(file, args, cwd, { env, ...options } = {}) {
  const all = { ...process.env, ...sharedCache.env, ...env };
  const { error, status, stdout, stderr } = spawnSync(file, args, {
    cwd,
    env: all,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 120_000,
    ...options,
  });
  assert.ifError(error);
  return { status, stdout, stderr };
}

export function run(args, cwd, options) {
  const flags = args.includes('--compile-cache') ? [] : extraFlags;
  return spawn(command, ['run', ...flags, ...args], cwd, options);
}

export function compile(args, cwd) {
  const { status, stderr } = spawn(command, ['compile', ...extraFlags, '--verify', ...args], cwd);
  assert.equal(status, 0, stderr);
}

export const node = (args, cwd, options) => spawn(process.execPath, ['--no-warnings', ...args], cwd, options);

export function underNodeWasi([file, ...args], cwd, { granted, ...options } = {}) {
  const script = `
    const wasi = new (require('node:wasi').WASI)({ version: 'preview1', ...${JSON.stringify({ args: [file, ...args], ...granted })} });
    const module = new WebAssembly.Module(require('node:fs').readFileSync(${JSON.stringify(file)}));
    process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  return node(['-e', script], cwd, options);
}

/** The directory with wabt's programs. wasm2c's runtime is not in npm's package, so the set-up is conda-forge's. */
export function findWabt() {
  const own = path.join(root, 'target/wabt');
  const find = () =>
    [...process.env.PATH.split(path.delimiter), path.join(own, 'bin')].find(
      (bin) => fs.existsSync(path.join(bin, 'wasm2c')) && fs.existsSync(path.join(bin, '../share/wabt/wasm2c/wasm-rt-mem-impl.c')),
    );
  if (!find()) spawn('sh', ['-c', 'micromamba create --quiet --yes --prefix "$0" --channel conda-forge wabt', own], root);
  return find();
}
