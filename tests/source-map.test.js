import assert from 'node:assert/strict';
import fs from 'node:fs';
import { SourceMap } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { compile, directoryWith, jz, refusal } from './support.js';

const FILES = {
  'src/main.js': `import { root } from './dé p.js';
export function area(x) {
  if (x > 9) throw new RangeError('large');
  return root(x) * x;
}
export const digits = (x) => /* 😀 */ x.toFixed(x).length;`,
  'src/dé p.js': '\ufeff// CRLF\r\nexport function root(x) {\r\n  if (x < 0) throw x;\r\n  return Math.sqrt(x);\r\n}',
};

/** The first frame of the trap that the map has a source for. */
function placeOfTrap(map, run) {
  try {
    run();
  } catch (trap) {
    const offsets = [...trap.stack.matchAll(/wasm-function\[\d+\]:(0x\w+)/g)].map((match) => Number(match[1]));
    const entry = offsets.map((offset) => map.findEntry(0, offset)).find((entry) => entry.originalSource);
    return `${decodeURIComponent(entry.originalSource)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  }
  assert.fail('no trap');
}

for (const level of ['-O0', '-O2', '-Os']) {
  test(`a source map places traps at ${level}`, () => {
    const directory = directoryWith({ ...FILES, 'out/keep': '' });
    const { status, stderr } = jz(['src/main.js', level, '--source-map', '-o', 'out/a b.wasm'], directory);
    assert.equal(status, 0, stderr);
    const bytes = fs.readFileSync(path.join(directory, 'out/a b.wasm'));
    const payload = JSON.parse(fs.readFileSync(path.join(directory, 'out/a b.wasm.map'), 'utf8'));
    const [module, map] = [new WebAssembly.Module(bytes), new SourceMap(payload)];

    const { area, digits } = new WebAssembly.Instance(module).exports;
    assert.equal(placeOfTrap(map, () => area(10)), '../src/main.js:3:14');
    assert.equal(placeOfTrap(map, () => area(-1)), '../src/dé p.js:3:14');
    assert.equal(placeOfTrap(map, () => digits(101)), '../src/main.js:6:41');
    assert.equal(payload.sourcesContent[0], FILES['src/main.js']);

    const [url] = WebAssembly.Module.customSections(module, 'sourceMappingURL');
    assert.equal(Buffer.from(url).toString(), '\x0ea%20b.wasm.map');
    const plain = compile(FILES, level);
    assert.deepEqual(bytes.subarray(0, plain.length), plain);
  });
}

test('a source map needs a file to stand beside', () => {
  assert.match(refusal('', '--source-map'), /cannot take `-o -`/);
});
