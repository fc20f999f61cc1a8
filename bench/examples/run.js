// Times the examples and the playground's samples as JavaScript, in this Node, and as WebAssembly.
//
//   node bench/examples/run.js [PATTERN] [--rounds N] [--check] [--jz BINARY] [--keep DIRECTORY] [-- JZ OPTIONS]
//
// The two take turns, and the best round of each counts. With `--check`, a loss or another output is a failure. Use
// Node 26 for that: Node 20 rounds `**` differently, which changes about one of the synthesizer's samples in 25,000.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { instantiate } from 'jz/interop';
import { EXAMPLES, PICTURE_SIZE, defaultsOf } from '../../site/src/gallery/catalog.js';
import { difference } from '../../site/src/gallery/difference.js';
import { inRoot, install } from '../harness/files.js';

const args = process.argv.slice(2);
const jzOptions = args.includes('--') ? args.splice(args.indexOf('--')).slice(1) : [];
const { values: flags, positionals } = parseArgs({
  args,
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '20' },
    jz: { type: 'string', default: inRoot('target/release/jz') },
    keep: { type: 'string' },
    check: { type: 'boolean' },
  },
});

const directory = path.resolve(flags.keep ?? fs.mkdtempSync(path.join(os.tmpdir(), 'jz-examples-')));
if (!flags.keep) process.on('exit', () => fs.rmSync(directory, { recursive: true }));
fs.mkdirSync(directory, { recursive: true });

/** A module's exports in both engines. */
async function library(source, wasm) {
  execFileSync(flags.jz, [source, '-o', wasm, ...jzOptions]);
  return [await import(pathToFileURL(source)), instantiate(fs.readFileSync(wasm)).exports];
}

/** A program as a whole process in both engines, which reads its standard input. */
function program(source, wasm) {
  execFileSync(flags.jz, ['compile', source, '-o', wasm, ...jzOptions]);
  const env = { HOME: directory };
  const commands = [
    [process.execPath, source],
    [path.resolve(flags.jz), 'run', '--compile-cache', wasm],
  ];
  return commands.map(([file, ...rest]) => (input) => execFileSync(file, rest, { input, env }));
}

/** The sources are copied, so they need a way to the site's packages. */
function linkPackages() {
  install('site');
  const link = path.join(directory, 'node_modules');
  if (!fs.existsSync(link)) fs.symlinkSync(inRoot('site/node_modules'), link);
}

// The page paints its picture on a canvas, which Node lacks.
const picture = Uint8ClampedArray.from({ length: 4 * PICTURE_SIZE ** 2 }, (_, at) => {
  const [channel, x, y] = [at % 4, (at >> 2) % PICTURE_SIZE, (at >> 2) / PICTURE_SIZE];
  return channel === 3 ? 255 : 128 + 127 * Math.sin(x / (9 + channel)) * Math.cos(y / 23);
});
const prose = Buffer.from(fs.readFileSync(inRoot('docs/architecture.md'), 'utf8').repeat(1000));

const cases = [
  ...EXAMPLES.map((example) => ({
    source: `examples/gallery/${example.name}.js`,
    setUp: example.dependency && linkPackages,
    run: (exports, round) => example.frame(exports, { time: round / 5, values: defaultsOf(example), picture }),
    isSame: (js, wasm) => difference(js, wasm).different === 0,
  })),
  { source: 'examples/mandelbrot.js', run: ({ render }) => render(78, 30, 1000) },
  { source: 'examples/wordcount/wordcount.js', load: program, run: (launch) => launch(prose) },
  ...fs.readdirSync(inRoot('site/samples')).map((file) => ({ source: `site/samples/${file}`, run: ({ main }) => main() })),
].filter(({ source }) => new RegExp(positionals[0] ?? '').test(source));

console.log(`| Program | Node ${process.versions.node} | jz | Speed | Output |\n|---|--:|--:|--:|---|`);
for (const { source, setUp, load = library, run, isSame = isDeepStrictEqual } of cases) {
  setUp?.();
  const stem = path.join(directory, path.basename(source, '.js'));
  fs.copyFileSync(inRoot(source), `${stem}.mjs`);
  const engines = await load(`${stem}.mjs`, `${stem}.wasm`);
  const best = [Infinity, Infinity];
  let differs = false;
  for (let round = 0; round < Number(flags.rounds); round++) {
    const outputs = engines.map((engine, index) => {
      const start = performance.now();
      const output = run(engine, round);
      best[index] = Math.min(best[index], performance.now() - start);
      return output;
    });
    differs ||= !isSame(...outputs);
  }
  const [js, wasm] = best;
  const cells = [`\`${source}\``, `${js.toFixed(1)} ms`, `${wasm.toFixed(1)} ms`, `${(js / wasm).toFixed(2)}×`];
  console.log(`| ${cells.join(' | ')} | ${differs ? '**Differs**' : 'Same'} |`);
  if (flags.check && (differs || wasm >= js)) process.exitCode = 1;
}
