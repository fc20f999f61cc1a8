#!/usr/bin/env node
// The `jz` command of the npm package. It has the flags of the native one and gives the same bytes.

import { runCommand, writeOutput } from './files.js';

const { status, stdout, stderr, files, sources } = runCommand(process.argv.slice(2));
process.exitCode = status;
process.stderr.write(stderr);
process.stdout.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== 'EPIPE') throw error;
});
process.stdout.write(stdout);
for (const [path, bytes] of files) {
  try {
    writeOutput(path, bytes, sources);
  } catch (/** @type {any} */ error) {
    console.error(`error: cannot write ${path}: ${error.message}`);
    process.exitCode = 1;
    break;
  }
}
