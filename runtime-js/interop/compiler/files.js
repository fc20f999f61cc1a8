// The compiler over Node's file system.

import fs from 'node:fs';
import { runCompiler } from './host.js';

/** @param {fs.Stats} stats */
function typeOf(stats) {
  return stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'link' : 'other';
}

/**
 * Runs a command line of `jz`, but writes nothing.
 * @param {string[]} args
 */
export function runCommand(args) {
  return runCompiler({ args: ['jz', ...args], directory: process.cwd() }, [
    (path) => fs.readFileSync(path),
    (path) => typeOf(fs.statSync(path)),
    (path) => typeOf(fs.lstatSync(path)),
    (path) => fs.readlinkSync(path),
    (path) => fs.realpathSync(path),
  ]);
}

/**
 * A failure leaves the old file whole.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {string[]} sources Real paths that must not be overwritten.
 */
export function writeOutput(path, bytes, sources) {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return fs.writeFileSync(path, bytes);
  const target = existing ? fs.realpathSync(path) : path;
  if (sources.includes(target)) throw new Error('it is one of the sources');
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: existing?.mode });
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
