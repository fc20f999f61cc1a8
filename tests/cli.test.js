import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { instantiate } from 'jz/interop';
import { compile, directoryWith, jz, load, refusal, root } from './support.js';

const DIST = 'export const dist = (x, y) => (x*x + y*y) ** 0.5';
const AXPY = `/** @param {Float64Array} x @param {Float64Array} y */
  export function axpy(a, x, y) { for (let i = 0; i < x.length; i++) y[i] = a * x[i] + y[i]; }`;

test('an empty program is the empty module', () => {
  assert.deepEqual([...compile('')], [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
});

test('a numeric function needs nothing but WebAssembly', async () => {
  const bytes = compile(DIST);
  const { module, instance } = await WebAssembly.instantiate(bytes);
  assert.equal(instance.exports.dist(3, 4), 5);
  assert.deepEqual(Object.keys(instance.exports), ['dist']);
  assert.deepEqual(WebAssembly.Module.customSections(module, 'jz'), []);
  assert.ok(bytes.length <= 64, `${bytes.length} bytes`);
});

test('an exception is a trap without jz/interop', async () => {
  const { instance } = await WebAssembly.instantiate(
    compile('export function f(x) { if (x < 0) throw new RangeError("no"); return x * 2; }'),
  );
  assert.throws(() => instance.exports.f(-1), WebAssembly.RuntimeError);
  assert.equal(instance.exports.f(2), 4);
});

test('initialization that is left over runs without jz/interop', async () => {
  const source = 'let sum = 0; for (let i = 0; i < 2e7; i++) sum += i; export const f = (x) => sum * x;';
  const { instance } = await WebAssembly.instantiate(compile(source));
  assert.equal(instance.exports.f(1), 199999990000000);
  assert.equal(instance.exports.f(1), 199999990000000);
});

test('the output goes beside the input, or where -o says', () => {
  const directory = directoryWith({ 'a b/ядро.js': DIST });
  for (const flags of [[], ['--wat'], ['-o', 'out.bin']])
    assert.equal(jz(['a b/ядро.js', ...flags], directory).status, 0);
  assert.deepEqual(fs.readdirSync(path.join(directory, 'a b')).sort(), ['ядро.js', 'ядро.wasm', 'ядро.wat']);
  assert.deepEqual(fs.readFileSync(path.join(directory, 'out.bin')), compile(DIST));
  assert.match(fs.readFileSync(path.join(directory, 'a b/ядро.wat'), 'utf8'), /f64\.sqrt/);
});

test('a failed compile leaves the output as it was', () => {
  const directory = directoryWith({ 'a.js': 'let x = ;', 'a.wasm': 'old' });
  const { status, stderr } = jz(['a.js'], directory);
  assert.equal(status, 1);
  assert.match(stderr, /^error\[syntax\][^]*a\.js:1:9[^]*let x = ;/);
  assert.equal(fs.readFileSync(path.join(directory, 'a.wasm'), 'utf8'), 'old');
});

test('no source is overwritten, and an output that cannot be written is named', () => {
  const directory = directoryWith({ 'a.js': 'export * from "./b.js"', 'b.js': DIST, 'folder/x': '' });
  assert.match(jz(['a.js', '-o', './b.js'], directory).stderr, /cannot write .*b\.js: it is one of the sources/);
  assert.match(jz(['a.js', '-o', 'missing/a.wasm'], directory).stderr, /cannot write missing\/a\.wasm/);
  assert.match(jz(['a.js', '-o', 'folder'], directory).stderr, /cannot write folder/);
  assert.equal(fs.readFileSync(path.join(directory, 'b.js'), 'utf8'), DIST);
  assert.deepEqual(fs.readdirSync(directory).sort(), ['a.js', 'b.js', 'folder']);
});

test('an input that cannot be read gets its cause', () => {
  const directory = directoryWith({ 'folder/x': '' });
  assert.match(jz(['missing.js'], directory).stderr, /cannot read missing\.js: no such file/);
  assert.match(jz(['folder'], directory).stderr, /it is a directory/);
  assert.match(refusal({ 'a.js': Buffer.from('\n// caf\xe9', 'latin1') }), /not UTF-8 text \(line 2\)/);
  assert.match(refusal({ 'a.js': Buffer.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]) }), /binary/);
});

test('a BOM, CRLF and a shebang change nothing', () => {
  const source = 'export const f = () => `a\nb`.length;\n';
  assert.deepEqual(compile(`\ufeff#!/usr/bin/env node\r\n${source.replaceAll('\n', '\r\n')}`), compile(source));
});

test('bad flags are usage errors', () => {
  for (const flags of [['-O4'], ['-O', '{"fast":true}'], ['-D', '1x=2'], ['--memory', '0'], ['--nonsense']]) {
    assert.equal(jz(['a.js', ...flags]).status, 2, flags.join(' '));
  }
  assert.match(refusal(DIST, '--memory', '9', '--max-memory', '8'), /larger than/);
  assert.match(`${jz(['--version']).stdout}`, /^jz \d/);
});

test('-D binds constants, and its text stays text', () => {
  const source = 'export const f = () => JSON.stringify([N, ON, NAME, LIST, typeof MISSING]);';
  const { exports } = load(source, '-DN=1', '-DN=8', '-D', 'ON', '-D', 'NAME=a"); throw ("', '-DLIST=[1,null]');
  assert.deepEqual(JSON.parse(exports.f()), [8, true, 'a"); throw ("', [1, null], 'undefined']);
});

test('vectors can be turned off', () => {
  assert.match(`${compile(AXPY, '--wat')}`, /f64x2/);
  assert.doesNotMatch(`${compile(AXPY, '--wat', '--no-simd')}`, /x2|v128/);
  assert.doesNotMatch(`${compile(AXPY, '--wat', '-O', '{"simd":false}')}`, /x2|v128/);
});

test('--names, --stats, --memory and --max-memory', () => {
  const names = (...flags) =>
    WebAssembly.Module.customSections(new WebAssembly.Module(compile(DIST, ...flags)), 'name').length;
  assert.deepEqual([names(), names('--names')], [0, 1]);
  assert.match(jz(['a.js', '--stats'], directoryWith({ 'a.js': DIST })).stderr, /ms +optimize[^]* B +dist/);
  const { exports, memory } = load(
    'let kept; export const f = (n) => (kept = new Uint8Array(n * 1e6)).length;',
    '--memory=40',
    '--max-memory=80',
  );
  assert.equal(memory.buffer.byteLength, 40 << 16);
  assert.throws(() => exports.f(6), RangeError);
  assert.equal(exports.f(1), 1e6);
});

test('--script is sloppy', (t) => {
  const log = t.mock.method(console, 'log', () => {});
  instantiate(compile('var a = 010; with ({ b: 2 }) console.log(this.a + b, "é😀%s");', '--script'));
  assert.deepEqual(
    log.mock.calls.map((call) => call.arguments),
    [['10 é😀%s']],
  );
});

test('a missing global is a warning, and a ReferenceError when it is read', () => {
  const source = 'export const f = () => window.x;\nexport const g = () => typeof document;';
  const { status, stdout, stderr } = jz(['a.js', '-o', '-'], directoryWith({ 'a.js': source }));
  assert.equal(status, 0);
  assert.match(stderr, /warning\[missing-global\]: `window`[^]*a\.js:1:24/);
  assert.doesNotMatch(stderr, /`document`/);
  assert.throws(instantiate(stdout).exports.f, ReferenceError);
  assert.equal(instantiate(stdout).exports.g(), 'undefined');
});

test('--esm writes a loader and its types', async () => {
  const source = `${DIST}; const f = (s, n = 1) => s.charCodeAt(n) > 0; export { f as "a'b", f as default };`;
  const directory = directoryWith({ 'package.json': '{"type":"module"}', 'k #1.js': source, 'node_modules/.keep': '' });
  fs.symlinkSync(root, path.join(directory, 'node_modules/jz'));
  assert.equal(jz(['k #1.js', '--esm'], directory).status, 0);
  const loaded = await import(pathToFileURL(path.join(directory, 'k #1.wasm.js')));
  assert.deepEqual([loaded.dist(3, 4), loaded["a'b"]('xy'), loaded.default('xy', 2)], [5, true, false]);
  const types = fs.readFileSync(path.join(directory, 'k #1.wasm.d.ts'), 'utf8');
  assert.match(types, /\(x: number, y: number\): number/);
  assert.match(types, /\(s: string, n\?: number \| undefined\): boolean/);
});

test('the output does not depend on where the source is', () => {
  assert.deepEqual(compile(AXPY, '--names'), compile(AXPY, '--names'));
});
