// What `jz compile` and `--host` write.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ENGINES, command, compile, findWabt, node, run, spawn } from './command-support.js';
import { directoryWith, jz, root } from './support.js';

const read = (directory, name) => fs.readFileSync(path.join(directory, name));
const VERSION_1 = path.join(root, 'tests/commands/version-1.wasm');

// That file is never compiled again. If this fails, users' artifacts have stopped working.
test('an artifact of format version 1 runs', () => {
  const directory = directoryWith({ 'in.txt': 'granted' });
  for (const engine of ENGINES) {
    const args = ['--engine', engine, '--dir', '.', VERSION_1, 'in.txt'];
    const { status, stdout, stderr } = run(args, directory, { env: { TZ: 'XYZ-3' } });
    assert.deepEqual([status, stdout], [1, 'granted\nthree hours ahead\n']);
    assert.match(stderr, engine === 'wasmtime' ? /^RangeError.*\n {4}at recurse \(version-1\.js:\d+\)/ : /^RangeError/);
  }
});

test('a file that cannot be run gets a message that says why', () => {
  const whole = fs.readFileSync(VERSION_1);
  const changed = (at, byte) => Buffer.from(whole).fill(byte, at, at + 1);
  const library = jz(['a.js', '-o', '-'], directoryWith({ 'a.js': 'export const f = (x) => x + 1;' })).stdout;
  const faults = [
    ...[0, 3, 12, 25, 33, whole.length >> 1, whole.length - 1].map((length) => [whole.subarray(0, length), /truncated/]),
    [changed(whole.length >> 1, ~whole[whole.length >> 1]), /corrupt/],
    [Buffer.concat([whole, Buffer.from([0, 1, 0])]), /corrupt/],
    [changed(whole.indexOf('jz.program') + 10, 2), /too new: it has format version 2/],
    [library, /foreign or a library: WebAssembly, but not a jz program/],
    [whole.subarray(0, 8), /foreign/],
    ['console.log(1)', /foreign.*not WebAssembly/],
  ];
  for (const [bytes, message] of faults) {
    const { status, stdout, stderr } = run(['a.wasm'], directoryWith({ 'a.wasm': bytes }));
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /^error: cannot run a\.wasm: /);
    assert.match(stderr, message);
  }
});

test('an artifact is the same wherever it is built, and a stripped one names no directory or function', () => {
  const files = {
    'hidden-source/main.mjs': 'import { failLoudly } from "dep";\nconsole.log(import.meta.url);\nfailLoudly();',
    'node_modules/dep/index.js': 'exports.failLoudly = function quietName() {\n  throw new Error(__filename);\n};',
  };
  const [first, second] = [directoryWith(files), directoryWith(files)];
  compile(['hidden-source/main.mjs', '-o', 'a.wasm'], first);
  compile(['main.mjs', '-o', '../a.wasm'], path.join(second, 'hidden-source'));
  assert.deepEqual(read(first, 'a.wasm'), read(second, 'a.wasm'));
  assert.match(run(['--engine=wasmi', 'a.wasm'], first).stderr, /quietName \(node_modules\/dep\/index\.js:2:9\)\n.*hidden-source\/main\.mjs:3:1/);

  compile(['hidden-source/main.mjs', '--strip', '-o', 'b.wasm'], first);
  const stripped = read(first, 'b.wasm');
  for (const text of [path.basename(first), 'hidden-source', 'node_modules', 'quietName', 'jz.lines']) {
    assert.ok(!stripped.includes(text) && !stripped.includes(text, 0, 'utf16le'), text);
  }
  const { status, stdout, stderr } = run(['--engine=wasmi', 'b.wasm'], first);
  assert.deepEqual([status, stdout], [1, 'file:///main.mjs\n']);
  assert.match(stderr, /^Error: \/index\.js\n( {4}at source offset 0x[\da-f]+\n){2}$/);
});

test('a line of output takes a small module that imports only WASI', () => {
  const directory = directoryWith({ 'a.js': 'console.log("hello")' });
  compile(['a.js', '--strip'], directory);
  const bytes = read(directory, 'a.wasm');
  assert.ok(bytes.length < 2500, `${bytes.length} bytes`);
  const module = new WebAssembly.Module(bytes);
  assert.deepEqual([...new Set(WebAssembly.Module.imports(module).map((one) => one.module))], ['wasi_snapshot_preview1']);
  assert.deepEqual(WebAssembly.Module.exports(module).map((one) => one.name), ['_start', 'memory']);
});

test('a library for WASI works without jz/interop', () => {
  const directory = directoryWith({
    'a.js': `console.log('loaded');
      export const samples = new Float32Array(4);
      export const dist = (x, y) => Math.sqrt(x * x + y * y);
      export function scale(gain) { for (let i = 0; i < 4; i++) samples[i] *= gain; }
      export const greet = (n) => (n > 1 ? 'héllo' : 'bye');
      export const later = (x) => new Promise((resolve) => setTimeout(resolve, 1, x * 2));
      export function check(x) { if (x < 0) throw new RangeError('negative'); return x > 1; }
      export const code = (text) => text.charCodeAt(0);`,
  });
  const { status, stderr } = spawn(command, ['a.js', '--host', 'wasi', '--verify'], directory);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /warning\[host-export\]: the export `code` is left out.*\n.*a\.js:\d+:7\n/);

  const script = `
    const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
    const instance = new WebAssembly.Instance(new WebAssembly.Module(require('node:fs').readFileSync('a.wasm')), wasi.getImportObject());
    wasi.initialize(instance);
    const { memory, samples, scale, greet, later, 'jz:length': length } = instance.exports;
    const view = () => { const address = samples(); return new Float32Array(memory.buffer, address, length() / 4); };
    view().set([1, 2, 3, 4]);
    const address = greet(2);
    console.log(Buffer.from(memory.buffer, address, length()).toString(), scale(0.5), view().join(), later(4));`;
  assert.deepEqual(node(['-e', script], directory), { status: 0, stdout: 'loaded\nhéllo undefined 0.5,1,1.5,2 8\n', stderr: '' });
  for (const engine of ENGINES) {
    const invoke = (name, ...args) => run(['--compile-cache', '--engine', engine, '--invoke', name, 'a.wasm', ...args], directory);
    assert.equal(invoke('dist', '3', '4').stdout, 'loaded\n5\n');
    assert.equal(invoke('check', '2').stdout, 'loaded\n1\n');
    assert.match(invoke('check', '-1').stderr, /^RangeError: negative\n/);
    assert.match(invoke('code').stderr, /exports no function `code`/);
  }
});

test('the native example goes through wasm2c and a C compiler', (t) => {
  const wabt = findWabt();
  if (!wabt) return t.skip('it needs a recent wabt, or micromamba to install one');
  const [example, directory] = [path.join(root, 'examples/native'), directoryWith({})];
  const env = { PATH: [wabt, path.dirname(command), process.env.PATH].join(path.delimiter), CFLAGS: '-O0' };
  const built = spawn('sh', [path.join(example, 'build.sh')], directory, { env });
  assert.equal(built.status, 0, built.stderr);
  const expected = node([path.join(example, 'main.js')], directory);
  assert.match(expected.stdout, /^peak 0\.\d+\nRangeError: /);
  assert.deepEqual(spawn(path.join(directory, 'lowpass'), [], directory), expected);
});
