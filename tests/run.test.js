// Programs give Node's output and status however they are run, and can do only what they are granted.

import assert from 'node:assert/strict';
import { spawn as start } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ENGINES, command, compile, node, run, spawn, underNodeWasi } from './command-support.js';
import { directoryWith, root } from './support.js';

const fixture = (name) => fs.readFileSync(path.join(root, 'tests/commands', name), 'utf8');

/** A directory with that fixture, compiled. */
function built(name, savedAs = name) {
  const directory = directoryWith({ [savedAs]: fixture(name) });
  compile([savedAs, '-o', 'app.wasm'], directory);
  return directory;
}

const BODY = `console.log(twice(process.argv.length) + ' ' + process.argv.slice(2).join('|'));
  setTimeout(() => { process.stderr.write('done\\n'); process.exitCode = 4; }, 1);`;
const FORMS = {
  'app.js': `import { twice } from './lib.mjs'; ${BODY}`,
  'app.mjs': `\ufeffimport { twice } from './lib.mjs';\r\n${BODY}`,
  'app.cjs': `#!/usr/bin/env node\nconst { twice } = require('./lib.cjs'); if (require.main === module) { ${BODY} }`,
  'app.ts': `import { twice } from './lib.mjs'; type Unused = number; ${BODY.replace('= 4', '= 4 as number')}`,
};

for (const [name, source] of Object.entries(FORMS)) {
  test(`${name} runs from source, from the cache and from an artifact`, () => {
    const directory = directoryWith({
      [name]: source,
      'plain.mjs': FORMS['app.js'],
      'package.json': '{ "type": "module" }',
      'lib.mjs': 'export const twice = (x) => x * 2;',
      'lib.cjs': 'exports.twice = (x) => x * 2;',
    });
    const args = ['a b', '--dir', 'é', '--', ''];
    // Node 20 cannot run TypeScript.
    const expected = node([name.endsWith('.ts') || name.endsWith('.mjs') ? 'plain.mjs' : name, ...args], directory);
    assert.equal(expected.status, 4);
    compile([name], directory);
    for (const engine of ENGINES) {
      for (const how of [['--compile-cache', name], ['--compile-cache', name], ['app.wasm']]) {
        assert.deepEqual(run(['--engine', engine, ...how, ...args], directory), expected, `${engine} ${how}`);
      }
    }
    assert.deepEqual(underNodeWasi(['app.wasm', ...args], directory), expected);
  });
}

test('the event loop and `process` are as in Node', () => {
  for (const name of ['loop.cjs', 'loop.mjs']) {
    const directory = built('loop.js', name);
    const options = { env: { GREETING: 'a=é' } };
    const expected = node([name, 'x', 'y'], directory, options);
    assert.deepEqual(run(['--engine=wasmi', '--env', 'GREETING', 'app.wasm', 'x', 'y'], directory, options), expected);
    assert.deepEqual(underNodeWasi(['app.wasm', 'x', 'y'], directory, { granted: options }), expected);
  }
});

test('`node:fs` is as in Node', () => {
  const directory = built('files.mjs');
  const [source, artifact, input] = [path.join(directory, 'files.mjs'), path.join(directory, 'app.wasm'), 'headthe rest\n'];
  const expected = node([source], directoryWith({}), { input });
  assert.equal(expected.status, 0, expected.stderr);
  assert.deepEqual(run(['--engine=wasmi', '--dir', '.', artifact], directoryWith({}), { input }), expected);
  assert.deepEqual(underNodeWasi([artifact], directoryWith({}), { input, granted: { preopens: { '.': '.' } } }), expected);
});

test('`Buffer` is as in Node, even if every allocation collects', () => {
  const directory = directoryWith({ 'buffers.cjs': fixture('buffers.cjs') });
  assert.deepEqual(run(['--engine=wasmi', '-O1', '--gc-stress', 'buffers.cjs'], directory), node(['buffers.cjs'], directory));
});

test("dates have the machine's zone under `jz run`, and elsewhere that of a POSIX rule", () => {
  const directory = built('zones.js');
  const inNode = (TZ) => node(['zones.js'], directory, { env: { TZ } });
  const rules = {
    'Europe/Berlin': 'CET-1CEST,M3.5.0,M10.5.0/3',
    'America/New_York': 'EST5EDT,M3.2.0,M11.1.0',
    'Australia/Lord_Howe': '<+1030>-10:30<+11>-11,M10.1.0,M4.1.0',
    UTC: 'not a rule',
  };
  for (const [zone, rule] of Object.entries(rules)) {
    const expected = inNode(zone);
    assert.deepEqual(underNodeWasi(['app.wasm'], directory, { granted: { env: { TZ: rule } } }), expected, zone);
    const TZ = fs.existsSync(`/usr/share/zoneinfo/${zone}`) ? zone : rule;
    assert.deepEqual(run(['--engine=wasmi', 'app.wasm'], directory, { env: { TZ } }), expected, zone);
  }
});

test('an uncaught error gives its name, message and lines on every engine', () => {
  const directory = built('errors.mjs');
  const at = (...frames) => frames.map((frame) => `    at ${frame.replace(/\d+:\d+/, 'errors.mjs:$&')}\n`).join('');
  const reports = {
    throw: `ParseError: bad input\n${at('parse (7:9)', 'load (10:21)', '27:22')}`,
    type: /^TypeError: .*\n {4}at read \(errors\.mjs:13:\d+\)\n.*:28:.*\n.*cleanUp \(errors\.mjs:17:5\)\n.*:28:21\n$/,
    reject: `RangeError: rejected\n${at('29:38')}`,
    async: /^TypeError: .*\n {4}at read \(errors\.mjs:13:\d+\)\n.*:30:/,
    timer: `ParseError: bad later\n${at('parse (7:9)', 'load (10:21)', '31:39')}`,
    value: `Uncaught 42\n${at('32:22')}`,
    cause: `Error: outer\n${at('33:28')}Caused by TypeError: inner\n${at('33:56')}`,
  };
  for (const [way, report] of Object.entries(reports)) {
    const result = run(['--compile-cache', 'app.wasm', way], directory);
    assert.equal(result.status, 1, way);
    assert.match(result.stdout, /^started\n/);
    (typeof report === 'string' ? assert.equal : assert.match)(result.stderr, report);
    assert.deepEqual(run(['--engine=wasmi', 'app.wasm', way], directory), result);
    if (way === 'type') assert.deepEqual(underNodeWasi(['app.wasm', way], directory), result);
  }

  for (const engine of ENGINES) {
    const launch = (way, ...flags) => run(['--compile-cache', '--engine', engine, ...flags, 'app.wasm', way], directory);
    assert.deepEqual(launch('deep'), { status: 0, stdout: 'started\n10000\n', stderr: '' });
    assert.deepEqual(launch('exit'), { status: 200, stdout: 'started\n', stderr: '' });
    const [endless, memory] = [launch('endless'), launch('memory', '--max-memory', '8MiB')];
    assert.deepEqual([endless.status, memory.status], [1, 1]);
    assert.match(endless.stderr, /^RangeError: Maximum call stack size exceeded\n/);
    if (engine === 'wasmtime') assert.match(endless.stderr, /at recurse \(errors\.mjs:22\)/);
    assert.match(memory.stderr, /^RangeError: Out of memory\n {4}at errors\.mjs:36:/);
    for (const way of ['spin', 'sleep']) {
      const { status, stderr } = launch(way, '--timeout', '30ms');
      assert.deepEqual([status, /time limit of 0.03 s/.test(stderr)], [124, true]);
    }
  }
});

test('a top-level await runs to its end, or fails as in Node', () => {
  const source = `const way = process.argv[2];
    await new Promise((resolve, reject) => way === 'never' || setTimeout(way === 'fail' ? reject : resolve, 1, 'why'));
    console.log('after');`;
  const directory = directoryWith({ 'a.mjs': source });
  for (const [way, status, stdout] of [['end', 0, 'after\n'], ['fail', 1, ''], ['never', 13, '']]) {
    const result = run(['--compile-cache', '--engine=wasmi', 'a.mjs', way], directory);
    assert.deepEqual([result.status, result.stdout], [status, stdout]);
  }
});

test('a program has only the files and variables that it is granted', () => {
  const source = `const fs = require('fs');
    for (const file of process.argv.slice(2)) {
      try { console.log(fs.readFileSync(file, 'utf8')); } catch (error) { console.log(error.code); }
    }
    console.log(Object.keys(process.env).join());`;
  const directory = directoryWith({ 'a.cjs': source, secret: 'secret', 'open/file': 'open', 'opener/file': 'secret' });
  fs.symlinkSync('../secret', path.join(directory, 'open/link'));
  fs.symlinkSync('open', path.join(directory, 'alias'));
  compile(['a.cjs'], directory);
  const outside = ['secret', path.join(directory, 'secret'), 'open/../secret', 'opener/file', 'open/link'];
  const inside = ['open/file', path.join(directory, 'open/file'), 'opener/../open/file', `../${path.basename(directory)}/open/file`];
  for (const engine of ENGINES) {
    const lines = (flags, files) =>
      run(['--compile-cache', '--engine', engine, ...flags, 'a.wasm', ...files], directory, { env: { SECRET: 'secret' } }).stdout.split('\n');
    assert.deepEqual(lines([], inside), [...inside.map(() => 'EACCES'), '', '']);
    assert.deepEqual(lines(['--dir', 'open'], inside), [...inside.map(() => 'open'), '', '']);
    assert.deepEqual(lines(['--dir', 'open', '--env', 'A=1'], outside), ['EACCES', 'EACCES', 'EACCES', 'EACCES', 'EPERM', 'A', '']);
    assert.deepEqual(lines(['--dir', 'alias', '--dir', 'open::/data'], ['alias/file', '/data/file']), ['open', 'open', '', '']);
  }
  assert.match(run(['--dir', 'none', '--engine=wasmi', 'a.wasm'], directory).stderr, /cannot grant the directory none/);
});

test('a filter streams in constant memory, and ends quietly when its reader does', async () => {
  const filter = `import { readSync, writeSync } from 'node:fs';
    for (let bytes, count; (count = readSync(0, (bytes = new Uint8Array(1 << 16)))) > 0; ) {
      for (let index = 0; index < count; index++) bytes[index] ^= 32;
      if (process.argv[2] === 'stream') process.stdout.write(bytes.subarray(0, count));
      else writeSync(1, bytes, 0, count);
    }`;
  const directory = directoryWith({ 'a.mjs': filter });
  const args = ['--compile-cache', '--max-memory', '8MiB', 'a.mjs'];
  const { status, stdout } = run(args, directory, { input: Buffer.alloc(40 << 20, 'ab') });
  assert.ok(status === 0 && stdout === 'AB'.repeat(20 << 20));
  for (const way of ['stream', 'descriptor']) {
    const script = '{ "$0" run "$@" < /dev/zero; echo "status $?" >&2; } | head -c 3';
    assert.deepEqual(spawn('sh', ['-c', script, command, ...args, way], directory), { status: 0, stdout: '   ', stderr: 'status 0\n' });
  }
});

test('--invoke calls an export with JSON, and --script runs a sloppy script', () => {
  const directory = directoryWith({
    'k.js': 'export const dist = (x, y) => Math.sqrt(x * x + y * y); export const keys = async (o, s) => [s, ...Object.keys(o)];',
    's.js': 'with ({ a: "sloppy" }) b = a; console.log(this.b);',
  });
  const output = (...args) => run(['--engine=wasmi', ...args], directory);
  assert.equal(output('--invoke', 'dist', 'k.js', '-3', '4').stdout, '5\n');
  assert.equal(output('--invoke', 'keys', 'k.js', '{"__proto__":1}', '"`${x}"').stdout, '["`${x}","__proto__"]\n');
  assert.match(output('--invoke', 'none', 'k.js').stderr, /has no export named 'none'/);
  assert.match(output('--invoke', 'dist', 'k.js', 'process.exit()').stderr, /is not JSON/);
  assert.equal(output('--script', 's.js').stdout, 'sloppy\n');
});

test('what a program cannot have is refused when it is compiled', () => {
  const directory = directoryWith({ 'a.mjs': 'import "node:net";', 'b.mjs': 'import { watch } from "fs";' });
  assert.match(run(['a.mjs'], directory).stderr, /only node:fs, node:process, node:buffer are available[^]*a\.mjs:1:8/);
  assert.match(run(['b.mjs'], directory).stderr, /node:fs has no export named 'watch'/);
  assert.match(run(['none.js'], directory).stderr, /cannot read none\.js: no such file/);
});

test('the example counts words as Node does', () => {
  const [directory, args] = [path.join(root, 'examples/wordcount'), ['wordcount.js', '--top', '3', 'wordcount.js', '-']];
  const options = { input: 'the The thé\n'.repeat(20_000) };
  assert.deepEqual(run(['--engine=wasmi', '--dir', '.', ...args], directory, options), node(args, directory, options));
});

test('--watch compiles again when an import changes, appears or breaks', async (t) => {
  const directory = directoryWith({ 'a.js': 'export { f } from "./b.js";' });
  const child = start(command, ['a.js', '--watch'], { cwd: directory, stdio: ['ignore', 'ignore', 'pipe'] });
  t.after(() => child.kill());
  async function next(source) {
    if (source) fs.renameSync(path.join(directoryWith({ 'b.js': source }), 'b.js'), path.join(directory, 'b.js'));
    let text = '';
    while (!text.endsWith('watching for changes\n')) text += await once(child.stderr, 'data', { signal: AbortSignal.timeout(60_000) });
    return text;
  }
  const result = () => new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(path.join(directory, 'a.wasm')))).exports.f();
  assert.match(await next(), /module-not-found[^]*failed/);
  assert.match(await next('export const f = () => 1;'), /wrote a\.wasm/);
  assert.match(await next('export const f = ;'), /syntax[^]*failed/);
  assert.equal(result(), 1);
  await next('export const f = () => 2;');
  assert.equal(result(), 2);
});
