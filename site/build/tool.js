// The gallery's command-line tool.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const SOURCE = 'examples/wordcount/wordcount.js';
const ARGUMENTS = ['--top', '5', 'LICENSE'];

/**
 * Builds it with the package's `jz compile`. The output that is shown is Node's, which the tests compare with the module's.
 * @param {string} root The checkout.
 * @param {string} file Where the module goes.
 */
export function buildTool(root, file) {
  const node = (/** @type {string[]} */ ...args) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  node('runtime-js/interop/compiler/command.js', 'compile', SOURCE, '-o', file);
  const session = [
    `$ jz compile ${SOURCE} -o wordcount.wasm`,
    `$ jz run --dir . wordcount.wasm ${ARGUMENTS.join(' ')}`,
    node(SOURCE, ...ARGUMENTS).trimEnd(),
  ].join('\n');
  return { source: fs.readFileSync(path.join(root, SOURCE), 'utf8'), size: fs.statSync(file).size, session };
}
