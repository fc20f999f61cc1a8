// Times the kernels as WebAssembly and as JavaScript in this Node, side by side, and checks both against a checksum.
//
//   node bench/kernels.js [PATTERN] [-- JZ OPTIONS]

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { instantiate } from 'jz/interop';

const WARM_UPS = 4;
const ROUNDS = 7;

const local = (relative) => new URL(relative, import.meta.url);
const cases = JSON.parse(readFileSync(local('kernels/cases.json'), 'utf8'));
const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function timed(run) {
  const start = performance.now();
  return { result: run(), milliseconds: performance.now() - start };
}

async function measure(name, options) {
  const { n, checksum } = cases[name];
  const source = local(`kernels/${name}.js`);
  const jz = fileURLToPath(local('../target/release/jz'));
  const compile = timed(() => execFileSync(jz, [fileURLToPath(source), '-o', '-', ...options]));
  const sides = [instantiate(compile.result).exports.run, (await import(source)).run];
  const best = sides.map(() => Infinity);
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    sides.forEach((run, side) => {
      const { result, milliseconds } = timed(() => run(n));
      if (result !== checksum) throw new Error(`${name} gave ${result} in place of ${checksum}`);
      if (round >= 0) best[side] = Math.min(best[side], milliseconds);
    });
  }
  return { speed: best[1] / best[0], bytes: compile.result.length, compile: compile.milliseconds };
}

function report(pattern, options) {
  const row = (label, { speed, bytes, compile }) =>
    console.log(`| ${label} | ${speed.toFixed(2)}× | ${(bytes / 1000).toFixed(1)} KB | ${compile.toFixed(0)} ms |`);
  console.log(`| Kernel | Against Node ${process.versions.node} | Size | Compile |\n|---|--:|--:|--:|`);
  const chosen = Object.keys(cases).filter((name) => pattern.test(name) || pattern.test(cases[name].style));
  for (const style of new Set(chosen.map((name) => cases[name].style))) {
    const rows = chosen.filter((name) => cases[name].style === style).map((name) => {
      // A process for each, so that one kernel does not train or burden the engine for the next.
      const measured = JSON.parse(execFileSync(process.execPath, [process.argv[1], '--measure', name, ...options]));
      row(`\`${name}\``, measured);
      return measured;
    });
    const means = Object.keys(rows[0]).map((figure) => [figure, geomean(rows.map((measured) => measured[figure]))]);
    row(`**Geomean, ${style}**`, Object.fromEntries(means));
  }
}

const [first = '', ...rest] = process.argv.slice(2);
if (first === '--measure') console.log(JSON.stringify(await measure(rest[0], rest.slice(1))));
else if (first === '--') report(/./, rest);
else report(new RegExp(first), rest.slice(1));
