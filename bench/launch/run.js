// Times whole processes, from start to exit: `jz run` in each of its ways, and this Node, on the same programs.
//
//   node bench/launch/run.js [--rounds N] [--jz BINARY] [--packages DIRECTORY]

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '30' },
    jz: { type: 'string', default: here('../../target/release/jz') },
    packages: { type: 'string', default: here('../packages') },
  },
});

const PROGRAMS = {
  'one-liner': 'console.log("hello");',
  marked: `import { marked } from 'marked';
    console.log(marked.parse('# Title\\n\\nSome *text* with a [link](https://example.com).\\n\\n- one\\n- ' + process.argv[2]));`,
};
/** A way that takes longer than this, in milliseconds, is timed once. */
const SLOW = 500;

const modules = path.resolve(flags.packages, 'node_modules');
if (!fs.existsSync(path.join(modules, 'marked'))) {
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: flags.packages, stdio: 'inherit' });
}
const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'jz-launch-'));
process.on('exit', () => fs.rmSync(directory, { recursive: true }));
fs.symlinkSync(modules, path.join(directory, 'node_modules'));
// Nothing else, since variables such as NODE_EXTRA_CA_CERTS slow Node's start severalfold.
const env = { HOME: directory };

function timed([file, ...args]) {
  const start = performance.now();
  const output = execFileSync(file, [...args, 'two'], { cwd: directory, env, encoding: 'utf8' });
  return { output, milliseconds: performance.now() - start };
}

console.log(`Node ${process.versions.node}, ${os.cpus()[0].model}; medians of ${flags.rounds} launches, in turn`);
for (const [name, source] of Object.entries(PROGRAMS)) {
  // Node starts CommonJS sooner.
  const file = source.startsWith('import') ? `${name}.mjs` : `${name}.cjs`;
  fs.writeFileSync(path.join(directory, file), source);
  const jz = (...options) => [path.resolve(flags.jz), 'run', ...options, file];
  const ways = Object.entries({
    node: [process.execPath, file],
    'jz run': jz(),
    'jz run --compile-cache': jz('--compile-cache'),
    'jz run --compile-cache --engine wasmi': jz('--compile-cache', '--engine', 'wasmi'),
  }).map(([label, line]) => ({ label, line, first: timed(line), times: [] }));

  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const { line, first, times } of ways) {
      if (times[0] > SLOW) continue;
      const { output, milliseconds } = timed(line);
      assert.deepEqual([first.output, output], [ways[0].first.output, ways[0].first.output]);
      times.push(milliseconds);
    }
  }
  const medians = ways.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1]);
  console.log(`\n${name}`);
  ways.forEach(({ label }, index) => {
    const ratio = (medians[0] / medians[index]).toPrecision(2);
    console.log(`  ${label.padEnd(40)}${medians[index].toFixed(1).padStart(8)} ms${ratio.padStart(8)}×`);
  });
}
