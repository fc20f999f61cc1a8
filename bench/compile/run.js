// Times `compile()` once it is warm, beside npm's `jz@0.8.1`: `npm run bench:compile`. Arguments choose kernels by name.
//
// The peer is installed into `target/peers/compile` on the first run.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { compile } from 'jz';
import { cases, sourceOf } from '../kernels/index.js';

const WARM_UP_MS = 8000;
const ROUNDS = 3;

const peer = new URL('../../target/peers/compile/', import.meta.url);
if (!fs.existsSync(new URL('node_modules/jz', peer))) {
  fs.mkdirSync(peer, { recursive: true });
  // With a later `subscript` it rejects every class.
  const manifest = { private: true, dependencies: { jz: '0.8.1' }, overrides: { subscript: '10.4.17' } };
  fs.writeFileSync(new URL('package.json', peer), JSON.stringify(manifest));
  fs.writeFileSync(new URL('index.mjs', peer), "export { compile } from 'jz';\n");
  execFileSync('npm', ['install', '--ignore-scripts'], { cwd: fileURLToPath(peer), stdio: 'inherit' });
}
const { compile: compileWithPeer } = await import(new URL('index.mjs', peer));

const sources = [
  ['one-liner', 'export const dist = (x, y) => (x * x + y * y) ** 0.5'],
  ...Object.keys(cases).map((name) => [name, fs.readFileSync(sourceOf(name), 'utf8')]),
].filter(([name]) => process.argv.length === 2 || process.argv.includes(name));

const now = () => performance.now();

function best(compiler, source) {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = now();
    compiler(source);
    return now() - start;
  });
  return Math.min(...times);
}

// V8 optimizes either compiler only after it has run for a while.
for (const compiler of [compile, compileWithPeer]) {
  for (let index = 0, end = now() + WARM_UP_MS; now() < end; index++) {
    try {
      compiler(sources[index % sources.length][1]);
    } catch {
      // A refusal shows below.
    }
  }
}

const ratios = [];
for (const [name, source] of sources) {
  const ours = best(compile, source);
  let comparison = 'the peer refuses it';
  try {
    const theirs = best(compileWithPeer, source);
    ratios.push(theirs / ours);
    comparison = `${theirs.toFixed(1).padStart(8)} ms  ${(theirs / ours).toFixed(1).padStart(5)}×`;
  } catch {
    // It is listed, and left out of the mean.
  }
  console.log(`${name.padEnd(18)} ${ours.toFixed(1).padStart(7)} ms  ${comparison}`);
}
const geomean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`${geomean.toFixed(1)}× as fast as jz@0.8.1, by geomean of ${ratios.length}`);
