// The benchmark's kernels give JavaScript's result on a small input.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { instantiate } from 'jz/interop';
import { cases, runner, sourceOf } from '../bench/kernels/index.js';
import { jz } from './support.js';

for (const [name, { n }] of Object.entries(cases)) {
  test(name, async () => {
    const { status, stdout, stderr } = jz([fileURLToPath(sourceOf(name)), '-o', '-', '--verify']);
    assert.equal(status, 0, stderr);
    const compiled = await runner(name, instantiate(stdout).exports);
    const original = await runner(name, await import(sourceOf(name)));
    const size = Math.ceil(n / 8);
    assert.equal(compiled(size), original(size));
  });
}
