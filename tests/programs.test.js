// Each `programs/NAME.js` exports `main`, whose result and a newline are `NAME.out` at every level.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import vm from 'node:vm';
import { instantiate } from 'jz/interop';
import { jz, root } from './support.js';

process.env.TZ = 'UTC';

const BUILDS = ['-O0', '-O1', '-O2', '-O3', '-Os', '-O2 --gc-stress'];
/** These allocate too much to collect at every allocation. Instead they must fit in a small memory. */
const HEAVY = /^(gc-|string-append-|stack-overflow-|weakmap-dead-)/;
const HANG_MS = 60_000;

const directory = path.join(root, 'tests/programs');
for (const name of fs.readdirSync(directory).flatMap((file) => file.match(/^.*(?=\.out$)/) ?? [])) {
  const source = path.join(directory, `${name}.js`);
  const expected = fs.readFileSync(path.join(directory, `${name}.out`), 'utf8');

  for (const build of BUILDS) {
    const flags = HEAVY.test(name) ? build.replace('--gc-stress', '--max-memory 4096') : build;
    test(`${name} ${flags}`, async () => {
      const { status, stdout, stderr } = jz([source, '-o', '-', '--verify', ...flags.split(' ')]);
      assert.equal(status, 0, stderr);
      // Only a script's timeout can stop a loop that never ends.
      const result = vm.runInNewContext(
        'run()',
        { run: () => instantiate(stdout).exports.main() },
        { timeout: HANG_MS },
      );
      assert.equal(`${await result}\n`, expected);
    });
  }
}
