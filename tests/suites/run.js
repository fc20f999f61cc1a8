// Runs the test suites that three packages publish, with their own assertion libraries, under jz and under Node.
// Every test must pass in both.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const local = (relative) => fileURLToPath(new URL(relative, import.meta.url));

for (const name of ['fili', 'fraction-js', 'papaparse']) {
  test(name, (context) => {
    const run = (...command) => spawnSync(command[0], [...command.slice(1), local(`${name}.js`)], { encoding: 'utf8' });
    const [node, jz] = [run(process.execPath), run(local('../../target/release/jz'), 'run', '--engine', 'wasmi')];
    assert.equal(node.status, 0, node.stdout);
    assert.equal(jz.stdout, node.stdout, jz.stderr);
    assert.equal(jz.status, 0, jz.stderr);
    context.diagnostic(`${jz.stdout.match(/^ok /gm).length} tests`);
  });
}
