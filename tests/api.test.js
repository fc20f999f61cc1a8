// `jz`, the entry point that runs the compiler as `dist/jz.wasm`.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { WASI } from 'node:wasi';
import { build } from 'esbuild';
import jz, { compile, instantiate } from 'jz';
import * as interop from 'jz/interop';
import { runCompiler } from '../runtime-js/interop/compiler/host.js';
import { compile as compileNatively, root } from './support.js';

const DIST = 'export const dist = (x, y) => (x*x + y*y) ** 0.5';
const AXPY = `/** @param {Float64Array} x @param {Float64Array} y */
  export function axpy(a, x, y) { for (let i = 0; i < x.length; i++) y[i] = a * x[i] + y[i]; }`;

const assertNative = (source, options, ...flags) =>
  assert.ok(compileNatively(source, ...flags).equals(compile(source, options)), `differs from jz ${flags.join(' ')}`);
const sectionsOf = (bytes, name) => WebAssembly.Module.customSections(new WebAssembly.Module(bytes), name);

describe('the functions', () => {
  test('compile gives bytes, or text', () => {
    assert.deepEqual(compile(''), Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
    assert.match(compile(DIST, { wat: true }), /^\(module.*\(export "dist"/s);
  });

  test('jz and instantiate give the exports, memory, instance and module', () => {
    const bytes = compile(AXPY);
    for (const made of [jz(AXPY), instantiate(bytes), interop.instantiate(new WebAssembly.Module(bytes))]) {
      const y = made.memory.Float64Array([1, 1]);
      made.exports.axpy(2, Float64Array.of(1, 2), y);
      assert.deepEqual([...y], [3, 5]);
      assert.ok(made.instance instanceof WebAssembly.Instance && made.module instanceof WebAssembly.Module);
    }
  });

  test('jz/interop contains no compiler', async () => {
    const options = { absWorkingDir: root, bundle: true, format: 'esm', write: false, metafile: true };
    const { metafile } = await build({
      ...options,
      stdin: { contents: "export * from 'jz/interop'", resolveDir: root },
    });
    assert.ok('runtime-js/interop/index.js' in metafile.inputs);
    assert.doesNotMatch(Object.keys(metafile.inputs).join(), /compiler|dist/);
  });

  test("the bytes are the native compiler's", () => {
    for (const name of ['fir_lowpass', 'nbody_vec3', 'order_pipeline']) {
      assertNative(fs.readFileSync(path.join(root, `bench/kernels/${name}.js`), 'utf8'), {});
    }
  });
});

describe('the template', () => {
  test('values are data, and functions are imports', () => {
    const { exports, module } = jz`export const f = n => ${(n) => n * 2}(n) + ${[10, 20, 30]}[1]`;
    assert.equal(exports.f(1), 22);
    assert.notDeepEqual(WebAssembly.Module.imports(module), []);
    assert.deepEqual(WebAssembly.Module.imports(jz`export const f = n => n * ${[10, 20]}[1]`.module), []);
  });

  test('each kind of data is copied', () => {
    const data = {
      primitives: [-0, NaN, -Infinity, 2n ** 70n, undefined, null, true, '"\n*/\ud800'],
      holes: Object.assign([], { 1: 1, length: 3 }),
      collections: [
        new Map([['k', new Set([1])]]),
        new Date(5),
        /a\/b/g,
        Float32Array.of(0.1),
        Uint8Array.of(7).buffer,
      ],
      ['__proto__']: 1,
    };
    assert.deepEqual(jz`export const get = () => ${data}`.exports.get(), data);
  });

  test('a value is made once, and binds tighter than any operator', () => {
    const list = [];
    const { exports } = jz`export const push = () => ${list}.push(${-2} ** 2) + ${list}[0]`;
    assert.deepEqual([exports.push(), exports.push(), list], [5, 6, []]);
  });

  test('its text is read as written, and values are never code', () => {
    const { exports } = jz`export const f = () => \`a\${'\n'.length}\\\` + ${'"; throw 1; "'} // ${'\nthrow 2'}`;
    assert.equal(exports.f(), 'a1\\"; throw 1; "');
    assert.throws(() => jz`export const name = '${'text'}'`, SyntaxError);
  });

  test('what is not data is refused', () => {
    const cycle = [];
    cycle.push(cycle);
    for (const value of [cycle, Symbol(), new URL('a:b')]) assert.throws(() => jz`${value}`, /cannot be compiled in/);
  });
});

describe('the options', () => {
  test('modules and file', () => {
    const modules = { './lib/a.js': "export { default } from '../b.json'", './b.json': '7', bare: 'exports.two = 2' };
    const source = "import a from './a.js'; import { two } from 'bare'; export const f = (x: number) => a * two + x";
    assert.equal(jz(source, { modules, file: 'lib/main.ts' }).exports.f(1), 15);
  });

  test('imports: functions, constants and a namespace', () => {
    const logged = [];
    const imports = { host: { log: (value) => logged.push(value), LIMIT: 3 }, math: Math };
    const source = `import { log, LIMIT } from 'host'; import * as math from 'math';
      export function f(x) { log('at ' + x * LIMIT); return math.max(x * 1, math.PI); }`;
    assert.equal(jz(source, { imports }).exports.f(2), Math.PI);
    assert.equal(instantiate(compile(source, { imports }), { imports }).exports.f(4), 4);
    assert.deepEqual(logged, ['at 6', 'at 12']);
  });

  test('define', () => {
    const source = 'export const f = x => DEBUG ? -1 : x * N + TABLE.steps[1]';
    assert.equal(jz(source, { define: { DEBUG: false, N: 1024, TABLE: { steps: [1, 2] } } }).exports.f(2), 2050);
    assertNative('export const f = x => x * N', { define: { N: 3 } }, '-D', 'N=3');
  });

  test('host', () => {
    const source = 'export const f = x => Date.now() > x ? 1 : 0';
    for (const host of ['js', 'wasi', 'native']) assertNative(source, { host }, '--host', host);
    const wasi = new WASI({ version: 'preview1' });
    const { exports, instance } = jz(source, { host: 'wasi', imports: wasi.getImportObject() });
    wasi.initialize(instance);
    assert.equal(exports.f(1e12), 1);
  });

  test('memory: pages and limits', () => {
    assert.equal(jz(AXPY, { memory: 70 }).memory.buffer.byteLength, 70 << 16);
    const source =
      'let kept; export const keep = n => (kept = new Uint8Array(n * 1)).length; export const at = i => +kept[+i]';
    const { exports, memory } = jz(source, { memory: { initial: 50, maximum: 80 } });
    assert.equal(memory.buffer.byteLength, 50 << 16);
    assert.throws(() => exports.keep(81 << 16), RangeError);
  });

  test('memory: imported and shared', () => {
    for (const memory of [new WebAssembly.Memory({ initial: 1 }), jz.memory()]) {
      const [first, second] = [jz(AXPY, { memory }), jz(AXPY, { memory })];
      const y = first.memory.Float64Array([1]);
      second.exports.axpy(2, y, y);
      const sum = first.memory.refresh(y);
      assert.deepEqual([...sum], [3]);
      assert.equal(sum.buffer, memory.buffer);
    }
    assertNative(AXPY, { memory: { import: true } }, '--import-memory');
    assert.ok(jz(AXPY, { memory: { shared: true } }).memory.buffer instanceof SharedArrayBuffer);
  });

  test('optimize: the levels', () => {
    const levels = {
      0: [false, 0],
      1: [1],
      2: [true, 2],
      3: ['speed', 3, { level: 3 }],
      s: ['size', { level: 'size' }],
    };
    for (const [flag, values] of Object.entries(levels)) {
      const expected = compileNatively(AXPY, `-O${flag}`);
      for (const optimize of values) assert.ok(expected.equals(compile(AXPY, { optimize })), JSON.stringify(optimize));
    }
  });

  test('optimize: the switches', () => {
    const EVEN = `function even(n) { return n < 1 ? 1 : odd(n - 1); } function odd(n) { return n < 1 ? 0 : even(n - 1); }
      export const f = n => even(n * 1) + odd(n * 2)`;
    const withoutTailCalls = { optimize: { level: 1, tailCall: false } };
    assertNative(EVEN, withoutTailCalls, '-O1', '--no-tail-call');
    assert.notDeepEqual(compile(EVEN, withoutTailCalls), compile(EVEN, { optimize: 1 }));
    const SUM =
      '/** @param {Float64Array} x */ export function sum(x) { let s = 0; for (let i = 0; i < x.length; i++) s += x[i]; return s; }';
    const has = (source, optimize, pattern) => pattern.test(compile(source, { optimize, wat: true }));
    const cases = {
      simd: [AXPY, /f64x2/],
      alloc: [AXPY, /"jz:allocate"/],
      fastMath: [SUM, /f64x2\.add/],
    };
    for (const [key, [source, pattern]] of Object.entries(cases)) {
      assert.deepEqual(
        [true, false].map((value) => has(source, { [key]: value }, pattern)),
        [true, false],
        key,
      );
    }
    const CATCHES =
      'const g = x => { if (x < 0) throw 1; }; export function f(x) { try { g(x); } catch { return 1; } return 0; }';
    assert.ok(!has(CATCHES, { exceptions: false, level: 0 }, /^\s*\(?(try|try_table|throw|tag)\b/m));
  });

  test('randomSeed', () => {
    const source = 'export const next = () => Math.random()';
    const first = (bytes, options) => instantiate(bytes, options).exports.next();
    const [seeded, unseeded] = [compile(source, { randomSeed: 0.1 }), compile(source)];
    assert.equal(first(seeded), first(seeded));
    assert.equal(first(seeded), first(unseeded, { randomSeed: 0.1 }));
    assert.notEqual(first(seeded), jz(source, { randomSeed: 2 }).exports.next());
    assert.notEqual(first(unseeded), first(unseeded));
  });

  test('names, sourceMap and script', () => {
    assert.deepEqual(
      [false, true].map((names) => sectionsOf(compile(DIST, { names }), 'name').length),
      [0, 1],
    );
    const [section] = sectionsOf(compile(DIST, { sourceMap: true, file: 'dist.js' }), 'sourceMappingURL');
    const map = JSON.parse(decodeURIComponent(Buffer.from(section).toString().split('data:application/json,')[1]));
    assert.deepEqual([map.sources, map.sourcesContent], [['dist.js'], [DIST]]);
    assertNative('with (Math) console.log(PI)', { script: true }, '--script');
  });

  test('warnings go to a list or a callback, each with a code and a position', () => {
    const source = `let list = null;
      export function grow(n) { for (let i = 0; i < n; i++) list = { next: list }; return list.next ? 1 : 0; }
      export const pair = x => [x * 1, x * 2];
      export function total(n, options) { let s = 0; for (let i = 0; i < n; i++) s += i * options.gain; return s; }`;
    const [warnings, received] = [{}, []];
    compile(source, { warnings });
    compile(source, { warnings: (entry) => received.push(entry) });
    assert.deepEqual(received, warnings.entries);
    const places = received.map(({ code, file, line }) => `${code} ${file}:${line}`);
    for (const place of ['heap-per-call input.js:2', 'heap-return input.js:3', 'deopt-prop-read input.js:4']) {
      assert.ok(places.includes(place), `${place} is not among ${places}`);
    }
    assert.ok(received.every(({ column, message }) => column >= 1 && message));
  });

  test('why adds what the optimizer declined', () => {
    const source = `/** @param {Float64Array} x @param {Int32Array} at */
      export function gather(x, at) { let s = 0; for (let i = 0; i < at.length; i++) s = s * 0.5 + x[at[i]]; return [s]; }`;
    const codes = (why) => {
      const warnings = { entries: [] };
      compile(source, { warnings, why });
      return warnings.entries.map(({ code }) => code);
    };
    const [without, added] = [codes(false), codes(true)];
    for (const code of ['scalar-loop', 'array-open']) assert.ok(added.includes(code) && !without.includes(code), code);
  });

  test('a wrong one is a TypeError', () => {
    const wrong = [
      ...[
        { optimise: 3 },
        { optimize: 4 },
        { optimize: { simd: 0 } },
        { optimize: { sim: true } },
        { optimize: () => {} },
      ],
      ...[{ memory: 0 }, { memory: 1.5 }, { memory: { initial: 2, maximum: 1 } }, { memory: { max: 1 } }],
      ...[
        { host: 'dom' },
        { define: { 'a.b': 1 } },
        { modules: { a: 1 } },
        { modules: new Map() },
        { imports: { a: 1 } },
      ],
      ...[{ randomSeed: '1' }, { warnings: true }, { file: 1 }, 'speed'],
    ];
    for (const options of wrong) {
      assert.throws(
        () => compile(DIST, options),
        { name: 'TypeError', code: 'invalid-option' },
        JSON.stringify(options),
      );
    }
    assert.throws(() => compile(Buffer.from(DIST)), TypeError);
  });
});

describe('errors', () => {
  test('a compile error has a class, a code and a place', () => {
    const modules = { './dep.js': 'let a;\n/* é */ let a;' };
    const syntax = {
      name: 'SyntaxError',
      code: 'syntax',
      file: 'dep.js',
      line: 2,
      column: 13,
      message: /^dep.js:2:13: /,
    };
    assert.throws(() => jz("import './dep.js'", { modules }), syntax);
    const missing = { name: 'Error', code: 'module-not-found', file: 'input.js', line: 1, column: 8 };
    assert.throws(() => compile("import './dep.js'"), missing);
    assert.throws(() => compile('\n"\ud800"'), { code: 'unreadable', line: 2, column: 2 });
  });

  test('a thrown error keeps its class, message and own properties, and the instance stays usable', () => {
    const source = `export function f(x) {
      if (x < 0) throw Object.assign(new RangeError('negative'), { value: x * 1 });
      return x * 2;
    }`;
    const { exports } = jz(source);
    assert.throws(() => exports.f(-1), Object.assign(new RangeError('negative'), { value: -1 }));
    assert.throws(() => exports.f(-1), RangeError);
    assert.equal(exports.f(2), 4);
  });

  test("a host function's exception can be caught inside", () => {
    const fail = () => {
      throw new TypeError('from the host');
    };
    const { exports } = jz`export function f() { try { ${fail}(); } catch (error) { return error.message; } }`;
    assert.equal(exports.f(), 'from the host');
  });

  test('overflowing the stack is a diagnostic, and the next compile works', () => {
    const nested = (depth) => `export const f = x => ${'('.repeat(depth)}x${')'.repeat(depth)} * 2`;
    assert.throws(() => compile(nested(10_000)), { name: 'Error', code: 'too-deep' });
    assert.equal(jz(nested(300)).exports.f(2), 4);
  });

  test('a panic is a diagnostic, and the next compile works', () => {
    assert.throws(() => runCompiler('jz_compile', { entry: 1 }), { code: 'internal', message: /well-formed request/ });
    assert.equal(jz(DIST).exports.dist(3, 4), 5);
  });
});
