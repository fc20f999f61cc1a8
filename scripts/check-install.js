// Installs jz outside the checkout in each way that users do, and runs the README's example: `npm run test:install`.
//
// Arguments choose among the ways. Those through git install the last commit. Each but `pack` builds from cold, unless
// `CARGO_TARGET_DIR` names a directory that already holds the dependencies.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const repository = pathToFileURL(path.resolve(root)).href;
// The installers run elsewhere.
if (process.env.CARGO_TARGET_DIR) process.env.CARGO_TARGET_DIR = path.resolve(process.env.CARGO_TARGET_DIR);

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** The README's first block of JavaScript that imports `jz`. A line that ends in `// VALUE` must give that value. */
function readmeExample() {
  const blocks = fs.readFileSync(path.join(root, 'README.md'), 'utf8').matchAll(/^```js\n(.*?)^```/gms);
  const example = Array.from(blocks, (block) => block[1]).find((block) => / from 'jz'/.test(block));
  assert.ok(example, "the README has no example that imports 'jz'");
  const checked = example.replace(/^(?!const |import )(\S.*?);? +\/\/ (-?[\d.]+)$/gm, 'assert.equal($1, $2);');
  assert.notEqual(checked, example, "the README's example shows no result");
  return `import assert from 'node:assert/strict';\n${checked}`;
}

async function checkCommand(directory, command) {
  fs.writeFileSync(path.join(directory, 'dist.js'), 'export const dist = (x, y) => (x * x + y * y) ** 0.5;\n');
  run(directory, command, 'dist.js');
  const { instance } = await WebAssembly.instantiate(fs.readFileSync(path.join(directory, 'dist.wasm')));
  assert.equal(instance.exports.dist(3, 4), 5);
}

async function checkPackage(directory, specifier) {
  fs.writeFileSync(path.join(directory, 'package.json'), '{ "private": true, "type": "module" }');
  run(directory, 'npm', 'install', specifier);
  fs.writeFileSync(path.join(directory, 'example.js'), readmeExample());
  run(directory, process.execPath, 'example.js');
  run(directory, process.execPath, '--input-type=module', '--eval', "import 'jz/interop'; import 'jz/plugin';");
  assert.ok(fs.existsSync(path.join(directory, 'node_modules/jz/dist/types/index.d.ts')), 'the types are missing');
  await checkCommand(directory, path.join(directory, 'node_modules/.bin/jz'));
}

async function checkCrate(directory, ...source) {
  run(directory, 'cargo', 'install', '--locked', '--root', directory, ...source);
  await checkCommand(directory, path.join(directory, 'bin/jz'));
}

const ways = {
  pack(directory) {
    const tarball = run(root, 'npm', 'pack', '--silent', '--pack-destination', directory).trim().split('\n').at(-1);
    return checkPackage(directory, `./${tarball}`);
  },
  'npm-git': (directory) => checkPackage(directory, `git+${repository}`),
  'cargo-path': (directory) => checkCrate(directory, '--path', path.join(root, 'compiler/cli')),
  'cargo-git': (directory) => checkCrate(directory, '--git', repository, 'jz-cli'),
};

for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ways)) {
  assert.ok(way in ways, `the ways are ${Object.keys(ways).join(', ')}`);
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'jz-install-'));
  try {
    await ways[way](directory);
    console.log(`ok ${way}`);
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}
