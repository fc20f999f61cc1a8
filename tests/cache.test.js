// `jz run --compile-cache`.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { command, freshCache, run } from './command-support.js';
import { directoryWith } from './support.js';

function project(files) {
  const [directory, { env, folder }] = [directoryWith(files), freshCache()];
  const entries = () => fs.readdirSync(folder).map((name) => path.join(folder, name));
  function launch(...flags) {
    const { status, stdout, stderr } = run(['--compile-cache', ...flags, Object.keys(files)[0]], directory, { env });
    assert.deepEqual([status, stderr], [0, '']);
    return stdout.trim();
  }
  function write(name, text) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), text);
  }
  return { directory, env, folder, entries, launch, write };
}

const HELLO = { 'a.js': 'console.log("hello");' };
/** An entry that is written again is a new file. */
const identity = (file) => `${fs.statSync(file).ino} ${fs.statSync(file, { bigint: true }).birthtimeNs}`;

test('a later launch uses the entry, which is private and which the program cannot see', () => {
  const { directory, folder, entries, launch } = project({ 'a.cjs': 'console.log(__filename + process.argv[1]);' });
  const expected = path.join(directory, 'a.cjs').repeat(2);
  assert.equal(launch(), expected);
  const before = entries().map(identity);
  assert.equal(launch(), expected);
  assert.deepEqual(entries().map(identity), before);
  assert.deepEqual([folder, ...entries()].map((file) => fs.statSync(file).mode & 0o777), [0o700, 0o600]);
  assert.deepEqual(fs.readdirSync(directory), ['a.cjs']);
});

test('an edit is noticed though the size and the time stay, and so are options', () => {
  const { directory, launch, write } = project({
    'a.mjs': 'import word from "./b.mjs"; console.log(typeof NAME === "string" ? NAME : word);',
    'b.mjs': 'export default "one";',
  });
  const setTime = () => fs.utimesSync(path.join(directory, 'b.mjs'), 1e9, 1e9);
  setTime();
  assert.equal(launch(), 'one');
  write('b.mjs', 'export default "two";');
  setTime();
  assert.equal(launch(), 'two');
  assert.equal(launch('-DNAME=three'), 'three');
});

test('a change in what a specifier means is noticed', () => {
  const { launch, write } = project({
    'src/a.cjs': 'try { require("./optional.js"); } catch { console.log(require("dep")); }',
    'node_modules/dep/index.js': 'module.exports = "outer";',
    'node_modules/dep/other.js': 'module.exports = "other";',
  });
  const output = () => launch('--engine=wasmi');
  assert.equal(output(), 'outer');
  write('node_modules/dep/package.json', '{ "main": "other.js" }');
  assert.equal(output(), 'other');
  write('src/node_modules/dep.js', 'module.exports = "inner";');
  assert.equal(output(), 'inner');
  write('src/optional.js', 'console.log(this === undefined ? "module" : "commonjs");');
  assert.equal(output(), 'commonjs');
  write('src/package.json', '{ "type": "module" }');
  assert.equal(output(), 'module');
});

test('a damaged entry, or one that another user could have written, is rebuilt', () => {
  const { entries, launch } = project(HELLO);
  launch();
  const [entry] = entries();
  const whole = fs.readFileSync(entry);
  const altered = Buffer.from(whole);
  altered.write('j', altered.indexOf('hello'));
  for (const damaged of [altered, whole.subarray(0, whole.length >> 1), '']) {
    fs.writeFileSync(entry, damaged);
    assert.equal(launch(), 'hello');
    assert.deepEqual(fs.readFileSync(entry), whole);
  }
  fs.chmodSync(entry, 0o666);
  launch();
  assert.equal(fs.statSync(entry).mode & 0o777, 0o600);
});

test('a folder that is not private or cannot be made is done without', () => {
  const { folder, entries, launch } = project(HELLO);
  fs.mkdirSync(folder, { recursive: true });
  fs.chmodSync(folder, 0o777);
  assert.equal(launch(), 'hello');
  assert.deepEqual(entries(), []);
  fs.rmdirSync(folder);
  fs.writeFileSync(folder, '');
  assert.equal(launch(), 'hello');
});

test('the entries that were used least recently go once there are 256 MiB', () => {
  const { folder, entries, launch } = project(HELLO);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, time] of [['old', 1e9], ['recent', 1.5e9]]) {
    fs.writeFileSync(path.join(folder, name), '');
    fs.truncateSync(path.join(folder, name), 150 << 20);
    fs.utimesSync(path.join(folder, name), time, time);
  }
  launch();
  assert.deepEqual(entries().map((file) => path.basename(file).replace(/^[\da-f]{64}$/, 'new')), ['new', 'recent']);
});

test('launches at the same time all succeed', async () => {
  const { directory, env, entries } = project(HELLO);
  const launch = () => promisify(execFile)(command, ['run', '--compile-cache', 'a.js'], { cwd: directory, env });
  for (const { stdout } of await Promise.all(Array.from({ length: 6 }, launch))) assert.equal(stdout, 'hello\n');
  assert.equal(entries().length, 1);
});

test('precompiled code is never taken from the command line', () => {
  const { directory, entries, launch } = project(HELLO);
  launch();
  fs.copyFileSync(entries()[0], path.join(directory, 'a.wasm'));
  assert.match(run(['--compile-cache', 'a.wasm'], directory).stderr, /foreign: not a jz program, and not WebAssembly/);
});
