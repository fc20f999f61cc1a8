// The benchmark's kernels give JavaScript's result on a small input.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { instantiate } from 'jz/interop';
import { jz, root } from './support.js';

const directory = path.join(root, 'bench/kernels');
for (const [name, { n }] of Object.entries(JSON.parse(fs.readFileSync(path.join(directory, 'cases.json'), 'utf8')))) {
  test(name, async () => {
    const source = path.join(directory, `${name}.js`);
    const { status, stdout, stderr } = jz([source, '-o', '-', '--verify']);
    assert.equal(status, 0, stderr);
    const size = Math.ceil(n / 8);
    assert.equal(instantiate(stdout).exports.run(size), (await import(pathToFileURL(source))).run(size));
  });
}
