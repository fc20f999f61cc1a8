// The npm package's bin, plugin and types.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { rollup } from 'rollup';
import * as vite from 'vite';
import plugin from 'jz/plugin';
import { jz, projectWith, root } from './support.js';

const SOURCES = {
  'sub dir/kérnel #1.ts': `import { scale } from 'units'; import table from '../table.json';
    export const weigh = (text: string) => text.length * scale + table[1];`,
  'table.json': '[1, 2]',
  'node_modules/units/package.json': '{ "exports": { ".": "./main.cjs" } }',
  'node_modules/units/main.cjs': '\uFEFFexports.scale = 10;\r\n',
  'broken.js': 'export const f = (\n',
};
const [KERNEL] = Object.keys(SOURCES);

function node(script, args, cwd) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(root, script), ...args], { cwd });
  return { status, stdout, stderr: stderr.toString() };
}

describe('the bin', () => {
  const bin = (args, cwd) => node(JSON.parse(fs.readFileSync(path.join(root, 'package.json'))).bin.jz, args, cwd);
  const contents = (directory) =>
    fs.readdirSync(directory).map((name) => [name, fs.readFileSync(path.join(directory, name))]);

  test('writes what the native command writes, and the loader stands in for the source', async () => {
    const args = [KERNEL, '-O', '{"level":"size"}', '--esm', '--source-map', '--names', '-o', 'out/k.wasm'];
    const [native, hosted] = [jz, bin].map((command) => {
      const directory = projectWith({ ...SOURCES, 'out/k.wasm': 'old' });
      assert.deepEqual(command(args, directory), { status: 0, stdout: Buffer.of(), stderr: '' });
      return path.join(directory, 'out');
    });
    assert.deepEqual(contents(hosted), contents(native));
    assert.equal((await import(pathToFileURL(path.join(hosted, 'k.wasm.js')))).weigh('abc'), 32);
  });

  test('fails as the native command does, and destroys nothing', () => {
    const directory = projectWith({ ...SOURCES, 'broken.wasm': 'old', 'empty.js': ';' });
    for (const args of [['broken.js'], ['missing.js'], ['empty.js', '-O9'], ['empty.js', '-o', 'empty.js']]) {
      const outcome = bin(args, directory);
      assert.notEqual(outcome.status, 0);
      assert.deepEqual(outcome, jz(args, directory));
    }
    const read = (name) => fs.readFileSync(path.join(directory, name), 'utf8');
    assert.deepEqual([read('broken.wasm'), read('empty.js')], ['old', ';']);
  });

  test("takes nesting past the main thread's stack", () => {
    const directory = projectWith({ 'deep.js': `export const f = x => ${'('.repeat(5000)}x${')'.repeat(5000)} * 2` });
    const args = ['deep.js', '-O0', '-o', '-'];
    const outcome = bin(args, directory);
    assert.equal(outcome.status, 0, outcome.stderr);
    assert.deepEqual(outcome, jz(args, directory));
  });
});

test("a loader's variables follow the calls that assign to them", async () => {
  const directory = projectWith({
    'counter.js': `export var last; export let count = 1; export const STEP = 2;
      export function step(n) { count += n * STEP; last = n; if (count > 9) throw new RangeError('full'); }
      export async function clear() { await 0; count = 0; }`,
    'fixed.js': 'export const SIZE = await 4; export const area = x => x * SIZE',
  });
  for (const name of ['counter.js', 'fixed.js']) assert.equal(jz([name, '--esm'], directory).status, 0);
  for (const name of ['counter.js', 'counter.wasm.js']) {
    const counter = await import(pathToFileURL(path.join(directory, name)));
    const counts = [counter.count, (counter.step(1), counter.count)];
    assert.throws(() => counter.step(4), RangeError);
    assert.deepEqual(
      [...counts, counter.count, (await counter.clear(), counter.count), counter.last],
      [1, 3, 11, 0, 4],
      name,
    );
  }
  assert.doesNotMatch(fs.readFileSync(path.join(directory, 'fixed.wasm.js'), 'utf8'), /Proxy/);
});

describe('the plugin', () => {
  const OPTIONS = { define: { BIAS: 100 } };
  const bundlers = {
    async esbuild(entry) {
      const plugins = [plugin.esbuild(OPTIONS)];
      const options = { entryPoints: [entry], bundle: true, format: 'esm', write: false, logLevel: 'silent', plugins };
      return (await esbuild.build(options)).outputFiles[0].text;
    },
    async Rollup(input) {
      const bundle = await rollup({ input, plugins: [plugin.rollup(OPTIONS)], onwarn: ({ message }) => assert.fail(message) });
      assert.ok(bundle.watchFiles.some((file) => file.endsWith('main.cjs')));
      return (await bundle.generate({})).output[0].code;
    },
    async Vite(entry) {
      const build = { write: false, lib: { entry, formats: ['es'] } };
      const [{ output }] = await vite.build({ ...viteOptions(path.dirname(entry)), build });
      return output[0].code;
    },
  };
  const viteOptions = (root) => ({ root, configFile: false, logLevel: 'silent', plugins: [plugin.vite(OPTIONS)] });
  const directory = projectWith({
    ...SOURCES,
    'kernel.js': `import { weigh } from './sub dir/weigh.ts'; export default text => weigh('' + +text) + BIAS;`,
    'sub dir/weigh.ts': SOURCES[KERNEL],
    'main.js': `import f from './kernel.js?jz'; import { weigh } from './sub dir/weigh.ts?jz';
      export const results = [f(123), weigh('a')];`,
    'fails.js': "export { f } from './broken.js?jz';",
  });

  for (const [name, bundle] of Object.entries(bundlers)) {
    test(`in ${name}`, async () => {
      const code = await bundle(path.join(directory, 'main.js'));
      assert.doesNotMatch(code, /\bBIAS\b/);
      const { results } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
      assert.deepEqual(results, [132, 12]);
      await assert.rejects(bundle(path.join(directory, 'fails.js')), /broken\.js:\d+:\d+: /);
    });
  }

  test("in Vite's development server", async () => {
    const server = await vite.createServer({ ...viteOptions(directory), server: { middlewareMode: true, ws: false } });
    try {
      assert.deepEqual((await server.ssrLoadModule('/main.js')).results, [132, 12]);
      assert.match((await server.transformRequest('/kernel.js?jz')).code, /instantiate\(new Uint8Array/);
    } finally {
      await server.close();
    }
  });
});

test('the types of jz, jz/interop, jz/plugin and a loader accept right uses and refuse wrong ones', () => {
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'esnext', skipLibCheck: true };
  const directory = projectWith({
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
    'kernel.js': 'export const dist = (x, y) => (x * x + y * y) ** 0.5',
    'main.ts': `
      import jz, { compile, type Message, type Options } from 'jz';
      import { instantiate } from 'jz/interop';
      import plugin from 'jz/plugin';
      import { dist } from './kernel.wasm.js';
      const entries: Message[] = [];
      const options: Options = { optimize: { level: 'size' }, memory: jz.memory(), warnings: { entries } };
      const text: string = compile('', { wat: true });
      const view: Float64Array | undefined = instantiate(compile('')).memory?.Float64Array(1);
      jz(text, options).exports.f(view, dist(3, 4).toFixed());
      jz\`\${1}\`.instance.exports;
      plugin.vite({ optimize: 3 });
      // @ts-expect-error
      compile('', { optimize: 'fastest' });
      // @ts-expect-error
      compile('').charAt(0);
      // @ts-expect-error
      instantiate(compile(''), { randomSeed: '1' });
      // @ts-expect-error
      dist('3', 4);`,
  });
  assert.equal(jz(['kernel.js', '--esm'], directory).status, 0);
  const { status, stdout } = node('node_modules/typescript/bin/tsc', [], directory);
  assert.equal(status, 0, stdout.toString());
});
