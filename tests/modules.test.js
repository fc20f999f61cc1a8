// Resolution, the interop of ES modules with CommonJS, and TypeScript projects. The JavaScript cases give what Node gives.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { instantiate } from 'jz/interop';
import { directoryWith, jz, load, refusal } from './support.js';

const main = (files, ...flags) => load(files, ...flags).exports.main();
const json = JSON.stringify;

test('patterns, fallbacks and conditions of exports, and imports', () => {
  const result = main({
    'main.mjs': `import a from 'p/features/a.js'; import b from 'p/b'; import c from 'p'; import d from '#d';
      import e from 'self/d'; export const main = () => [a, b, c, d, e].join();`,
    'package.json': json({ name: 'self', exports: { './d': './d.mjs' }, imports: { '#d': { import: './d.mjs' } } }),
    'd.mjs': 'export default 4',
    'node_modules/p/package.json': json({
      exports: { '.': { node: './c.js' }, './features/*.js': './src/*.mjs', './b': [{ worker: './no.js' }, './b.js'] },
    }),
    'node_modules/p/src/a.mjs': 'export default 1',
    'node_modules/p/b.js': 'module.exports = 2',
    'node_modules/p/c.js': 'module.exports = 3',
  });
  assert.equal(result, '1,2,3,4,4');
});

test('an imported path is a URL', () => {
  const result = main({
    'main.mjs': `import a from './a b.mjs'; import same from './a%20b.mjs'; import other from './a b.mjs?2';
      import c from './c.cjs'; import shared from './c.cjs?2';
      export const main = () => [a === same, a === other, c === shared].join();`,
    'a b.mjs': 'export default {}',
    'c.cjs': 'module.exports = {}',
  });
  assert.equal(result, 'true,false,true');
});

test('a linked package is one module, and finds its own dependencies', () => {
  const directory = directoryWith({
    'main.mjs': `import a from 'p'; import b from './real/index.js'; export const main = () => a === b && a.dep;`,
    'real/index.js': `module.exports = { dep: require('dep') }`,
    'real/node_modules/dep/index.js': 'module.exports = 5',
    'node_modules/.keep': '',
  });
  fs.symlinkSync('../real', path.join(directory, 'node_modules/p'));
  assert.equal(instantiate(jz(['main.mjs', '-o', '-'], directory).stdout).exports.main(), 5);
});

test('a missing module throws only when it is asked for, with the code that Node gives', async () => {
  const result = main({
    'main.cjs': `const never = () => require('child_process');
      exports.main = async () => {
        const codes = [];
        try { require('absent'); } catch (error) { codes.push(error.code); }
        try { await import('./absent.mjs'); } catch (error) { codes.push(error.code); }
        return codes.join();
      };`,
  });
  assert.equal(await result, 'MODULE_NOT_FOUND,ERR_MODULE_NOT_FOUND');
});

test('ES modules and CommonJS see each other', () => {
  const result = main({
    'main.mjs': `import whole, { a } from './again.cjs'; import umd from './umd.js'; import data from './data.json' with { type: 'json' };
      export const main = () => [a, whole.default, whole.esm.__esModule, whole.data === data, umd.v].join();`,
    'again.cjs': `module.exports = require('./compiled.cjs')`,
    'compiled.cjs': `exports.__esModule = true; exports.default = 1; exports.a = 2;
      exports.esm = require('./e.mjs'); exports.data = require('./data');`,
    'e.mjs': 'export default 1',
    'data.json': '{}',
    'umd.js': `(function (root, make) {
      if (typeof define === 'function') define(make); else if (typeof module === 'object') module.exports = make(); else root.U = make();
    })(this, () => ({ v: 9 }))`,
  });
  assert.equal(result, '2,1,true,true,9');
});

test('a TypeScript project, as tsc takes it', () => {
  const result = main({
    'src/main.ts': `import { Mode, Voice } from '@/lib';
      export const main = () => JSON.stringify([Mode, new Voice(3)]);`,
    'src/lib/index.ts': `export { Mode, Voice, Options } from './voice.js';`,
    'src/lib/voice.ts': `export interface Options { gain: number }
      export enum Mode { Off, Low = 4, High, Both = Low | High }
      const enum Unit { Octave = 12 }
      class Source { constructor(protected readonly pitch: number) {} }
      export class Voice extends Source { constructor(public note: number, private span = Unit.Octave) { super(note * 2); } }`,
    'package.json': json({ type: 'commonjs' }),
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, /* comment */ } }',
  });
  const mode = { 0: 'Off', 4: 'Low', 5: 'Both', Off: 0, Low: 4, High: 5, Both: 5 };
  assert.deepEqual(JSON.parse(result), [mode, { pitch: 6, note: 3, span: 12 }]);
  assert.match(refusal({ 'a.ts': `export { typo } from './b'`, 'b.ts': 'export const type = 1' }), /no export named 'typo'/);
  const types = { 'a.ts': `export { T } from './b'; export const f = (x) => x * 2;`, 'b.ts': 'export type T = 1' };
  assert.deepEqual(Object.keys(load(types).exports), ['f']);
  assert.match(refusal({ 'a.ts': 'class A { @bound m() {} }' }), /help: jz does not take decorators/);
});

test("a file's aliases and enums shape its contracts", () => {
  const { exports } = load({
    'a.ts': `type Sample = number; type Block = Float32Array | Sample[]; enum Mode { A, B } enum Name { A = 'a' }
      export const f = (block: Block, mode: Mode, name?: Name) => [typeof block, typeof mode, typeof name].join();`,
  });
  assert.equal(exports.f(new Float32Array(1), 1, 'a'), 'object,number,string');
  assert.equal(exports.f([1], 0), 'object,number,undefined');
  assert.throws(() => exports.f('text', 0), /TypeError.*block/);
  assert.throws(() => exports.f([], 'A'), /TypeError.*mode/);
  assert.throws(() => exports.f([], 0, 1), /TypeError.*name/);
});

for (const level of ['-O0', '-O2']) {
  test(`an annotation that lies still gives JavaScript's result at ${level}`, () => {
    const { exports } = load(
      {
        'a.ts': `import { twice } from './b.js';
          class Box { constructor(public value: number) {} }
          function sum(values: Float64Array, start: number): number {
            for (let i = 0; i < values.length; i++) start += values[i];
            return start;
          }
          export const f = (x: number) =>
            [sum(new Float64Array([x, 2]), 1), sum(['a', x] as any, 1), sum('bc' as any, null!), new Box('5' as any).value + x, twice('x')].join();`,
        'b.js': '/** @param {number} x @returns {number} */ export const twice = (x) => x + x;',
      },
      level,
    );
    assert.equal(exports.f(4), '7,1a4,nullbc,54,xx');
  });
}

test('-D takes JSON as JSON.parse does, and refuses what cannot change', () => {
  assert.equal(main('export const main = () => Object.keys(O).join()', '-D', 'O={"__proto__":1,"a":2}'), '__proto__,a');
  assert.match(refusal('', '-D', 'undefined=1'), /cannot define `undefined`/);
});
