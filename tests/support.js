// Runs the `jz` command for the tests. `JZ` names another binary, and `JZ_FLAGS` adds flags such as `--runtime DIR`.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { instantiate } from 'jz/interop';

export const root = fileURLToPath(new URL('..', import.meta.url));
const command = process.env.JZ ?? path.join(root, 'target/release/jz');
const extraFlags = process.env.JZ_FLAGS?.split(' ') ?? [];

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'jz-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/** A fresh directory with those files. */
export function directoryWith(files) {
  const directory = fs.mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), contents);
  }
  return directory;
}

/** The same, as a package that depends on this checkout. */
export function projectWith(files) {
  const directory = directoryWith({ 'package.json': '{"type":"module"}', 'node_modules/.keep': '', ...files });
  fs.symlinkSync(root, path.join(directory, 'node_modules/jz'));
  return directory;
}

export function jz(args, cwd = root) {
  const { error, status, stdout, stderr } = spawnSync(command, [...extraFlags, ...args], {
    cwd,
    maxBuffer: 1 << 30,
    timeout: 120_000,
  });
  assert.ifError(error);
  return { status, stdout, stderr: stderr.toString() };
}

/** The output for a source, or for the first of several files. */
export function compile(source, ...flags) {
  const files = typeof source === 'string' ? { 'input.js': source } : source;
  const { status, stdout, stderr } = jz([Object.keys(files)[0], '-o', '-', '--verify', ...flags], directoryWith(files));
  assert.equal(status, 0, stderr);
  return stdout;
}

export function load(source, ...flags) {
  return instantiate(compile(source, ...flags));
}

/** What a compile that must fail prints. */
export function refusal(source, ...flags) {
  const files = typeof source === 'string' ? { 'input.js': source } : source;
  const { status, stdout, stderr } = jz([Object.keys(files)[0], '-o', '-', ...flags], directoryWith(files));
  assert.equal(status, 1, stderr);
  assert.equal(stdout.length, 0);
  assert.doesNotMatch(stderr, /panicked/);
  return stderr;
}
