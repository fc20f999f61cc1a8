import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, directoryWith, jz } from './support.js';

/** Each message: its code, its title, its whole text, and the places that it shows, in order. */
function messages(source, ...flags) {
  const files = typeof source === 'string' ? { 'a.js': source } : source;
  const { status, stderr } = jz([Object.keys(files)[0], '-o', '-', ...flags], directoryWith(files));
  assert.equal(status, 0, stderr);
  return (stderr.match(/^(?:warning|remark)\[[^]*?\n\n/gm) ?? []).map((text) => {
    const [, code, title] = /\[(.*?)\]: (.*)/.exec(text);
    return { code, title, text, places: [...text.matchAll(/(?:-->|:::) (\S+)/g)].map((match) => match[1]) };
  });
}

const why = (source, ...flags) => messages(source, '--why', ...flags);

function only(found, code) {
  const matching = found.filter((message) => message.code === code);
  assert.equal(matching.length, 1, found.map((message) => message.text).join(''));
  return matching[0];
}

const MIX = {
  'main.js': `import { mix } from './mix.js';
const [out, input] = [new Float64Array(128), new Float64Array(128)];
const config = { bias: 0.5 };
export const set = (x) => { config.bias = x > 1 ? '0.5' : x; };
export const run = () => mix(out, input, config.bias);`,
  'mix.js': `export function mix(out, input, bias) {
  for (let i = 0; i < out.length; i++) out[i] = input[i] + bias;
  return out[3];
}`,
};

test('a dynamic operator is traced through a call and a store', () => {
  const { title, places, text } = only(why(MIX), 'dynamic-add');
  assert.equal(title, 'this `+` checks its operands on every iteration, as `bias` can be a string');
  assert.deepEqual(places, ['mix.js:2:58', 'main.js:5:42', 'main.js:4:43']);
  assert.match(text, /help: if you meant a number/);
});

test('with the cause gone, the loop is a vector loop and nothing allocates', () => {
  const found = why({ ...MIX, 'main.js': MIX['main.js'].replace("'0.5'", '0.5') });
  assert.deepEqual(found.map((message) => message.code).sort(), ['heap-export', 'vector-loop']);
  assert.match(only(found, 'heap-export').title, /`run` and `set` never allocate|`set` and `run` never allocate/);
});

test('a plain compile is quiet, and --why does not change the module', () => {
  assert.deepEqual(messages(MIX), []);
  assert.deepEqual(compile(MIX, '--why'), compile(MIX));
});

test('a cause can be what the module starts with', () => {
  const source = `let scale = '2';
export const set = (x) => { scale = x * 1; };
export function f(n) { let s = 0; for (let i = 0; i < n; i++) { s += i * scale; if (s > 99) set(i); } return s; }`;
  assert.deepEqual(only(why(source), 'dynamic-operator').places, ['a.js:3:72', 'a.js:1:13']);
});

test("a read of a host's object leads to the parameter", () => {
  const source = `export function f(n, options) {
  let s = 0;
  for (let i = 0; i < n; i++) s += i * options.gain;
  return s;
}`;
  const { title, places } = only(why(source), 'deopt-prop-read');
  assert.match(title, /`options` can be an object of the host's/);
  assert.deepEqual(places, ['a.js:3:40', 'a.js:1:22']);
});

test('many classes at one call lead to where they meet', () => {
  const names = [...'ABCDEFGHIJ'];
  const source = `${names.map((name, index) => `class ${name} { area() { return ${index}; } }`).join(' ')}
export function f(n) {
  const shapes = [];
  ${names.map((name) => `shapes.push(new ${name}());`).join(' ')}
  let s = 0;
  for (let i = 0; i < n; i++) s += shapes[i % 10].area();
  return s;
}`;
  const { title, places } = only(why(source), 'class-generic');
  assert.match(title, /an instance of `A`, `B`, `C`, `D` and 6 more/);
  assert.match(places.join(), /^a\.js:6:36,a\.js:4:\d+$/);
});

test('a write by an unknown key loses a shape', () => {
  const source = `/** @param {string} key */
export function f(key, x) { const point = { x: 1, y: 2 }; point[key] = x * 2; return point.x; }`;
  assert.deepEqual(only(why(source), 'shape-lost').places, ['a.js:2:59']);
});

test('a write that may reach a prototype leads to the read that finds one', () => {
  const source = `const groups = {};
/** @param {string} a @param {string} b */
export function add(a, b) {
  const group = groups[a] ?? (groups[a] = {});
  group[b] = group;
}`;
  assert.deepEqual(only(why(source), 'prototype-write').places, ['a.js:5:3', 'a.js:4:17']);
  const bare = source.replaceAll('{}', 'Object.create(null)');
  assert.ok(why(bare).every((message) => message.code !== 'prototype-write'));
});

test('a value that can be anything leads to a read by an unknown key', () => {
  const source = `/** @param {string} a @param {string} b */
export function call(a, b, x) {
  const owner = globalThis[a];
  return +owner[b](x * 2);
}`;
  assert.match(only(why(source, '-O1'), 'any-value').text, /note: because this read, whose key is unknown/);
});

test('each export says what it allocates', () => {
  const found = why(`class Node { constructor(next) { this.next = next; } }
let list = null;
const log = [];
export function grow(n) { for (let i = 0; i < n; i++) list = new Node(list); }
export const size = () => { let n = 0; for (let at = list; at; at = at.next) n++; return n; };
export const note = (x) => log.push(x * 2) + log[0];
export const point = (x) => ({ x });`);
  const about = (name, code) => found.find((message) => message.code === code && message.title.includes(`\`${name}\``));
  assert.deepEqual(about('grow', 'heap-per-call').places, ['a.js:4:62']);
  assert.match(only(found, 'heap-alloc').title, /in a loop, as the result is stored/);
  assert.match(about('size', 'heap-export').title, /never allocates/);
  assert.match(about('note', 'heap-export').title, /only in rare cases/);
  assert.deepEqual(about('point', 'heap-return').places, ['a.js:7:22', 'a.js:7:30']);
});

test('the clones of a function share their remarks', () => {
  const found = why(`const counts = new Int32Array(100);
export function tally(values) {
  for (let i = 0; i < values.length; i++) counts[values[i] | 0]++;
  return counts[0];
}`);
  assert.deepEqual(only(found, 'scalar-loop').places, ['a.js:3:3']);
  const checks = found.filter((message) => /comes from data/.test(message.title));
  assert.deepEqual(checks.map((message) => [message.code, message.places]), [['array-open', ['a.js:3:43']]]);
});

test('a package is summarized, unless the cause is in the program', () => {
  const files = {
    'main.js': MIX['main.js'].replace('./mix.js', '@dsp/mix'),
    'node_modules/@dsp/mix/index.js': MIX['mix.js'],
  };
  const found = why(files);
  assert.match(only(found, 'in-package').title, /the package `@dsp\/mix` has .*1 scalar-loop/);
  assert.equal(only(found, 'dynamic-add').places.at(-1), 'main.js:4:43');
  assert.ok(found.every((message) => message.code !== 'scalar-loop'));
  only(messages(files, '--why-packages'), 'scalar-loop');
});

test('a missing global is not reported where it is tested for, and once for a package', () => {
  const found = messages({
    'main.js': `import { f } from 'p'; export const g = () => (typeof self === 'object' ? self.x : f() + window.y);`,
    'node_modules/p/index.js': `export const f = () => (typeof window === 'object' ? window : File ?? Blob ?? File);`,
  });
  assert.deepEqual(
    found.map((message) => message.title.split(';')[0]),
    ['`window` is not defined', 'the package `p` uses `File` and `Blob`'],
  );
});
