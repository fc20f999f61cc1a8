import assert from 'node:assert/strict';
import { test } from 'node:test';
import { instantiate } from 'jz/interop';
import { directoryWith, jz } from './support.js';

const directory = directoryWith({
  'hash.js': `export function hash(n, a, b) {
  let h = 0;
  a |= 0;
  b |= 0;
  for (let i = 0; i < n; i++) h = Math.imul(((h + a) | 0) + b, 16) ^ i;
  return h;
}
export const either = (x, y) => ((x & y) + (x ^ y)) | 0;`,
  'right.rules': '\ufeff;; No bit is in both.\r\n(rule add-disjoint (i32.add (i32.and ?x ?y) (i32.xor ?x ?y))\r\n  => (i32.or ?x ?y))',
  'wrong.rules': '\n(rule add-zero (f64.add ?x 0.0) => ?x)',
  'malformed.rules': '\n\n(rule a (i32.plus ?x 0) => ?x)',
  'deep.rules': `(rule a (i32.add ?x 0) => ${'(i32.eqz '.repeat(100_000)}`,
});

function run(...args) {
  const { status, stdout, stderr } = jz(args, directory);
  return { status, stdout: stdout.toString(), stderr, bytes: stdout };
}

test('check rejects x + 0 => x and shows -0', () => {
  const { status, stderr } = run('rules', 'check', 'wrong.rules');
  assert.equal(status, 1);
  assert.match(stderr, /wrong\.rules:2: `add-zero` is rejected: for \?x = -0\.0 the left side is 0\.0/);
  assert.match(run('rules', 'check', 'right.rules').stdout, /^add-disjoint holds on \d+ samples\n$/);
});

test('a compile checks its rules, and names what it cannot use', () => {
  for (const [flags, message] of [
    [['--rules', 'wrong.rules'], /is rejected/],
    [['--rules', 'malformed.rules'], /malformed\.rules:3: no operation is called `i32\.plus`/],
    [['--rules', 'deep.rules'], /too large/],
    [['--rules', 'absent.rules'], /cannot read absent\.rules/],
    [['--no-rule', 'absent'], /no rule is called `absent`/],
    [['--no-rule', 'box-checked'], /cannot be left out/],
  ]) {
    const { status, stderr } = run('hash.js', '-o', '-', ...flags);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("a user's rule changes the code and not the result", () => {
  const [plain, ruled] = [[], ['--rules', 'right.rules']].map((flags) => run('hash.js', '-o', '-', ...flags).bytes);
  assert.ok(ruled.length < plain.length);
  assert.equal(instantiate(ruled).exports.either(-12, 5), instantiate(plain).exports.either(-12, 5));
  assert.match(run('rules', 'explain', 'hash.js', '--rules', 'right.rules').stdout, /1 {2}\(rule add-disjoint .*\n +at hash\.js:8:/);
});

test('explain gives the proof and the costs, and --no-rule takes a step out', () => {
  const { stdout } = run('rules', 'explain', 'hash.js');
  const [, before, after] = /hash\.js:5:\d+: cost (\d+) -> (\d+)/.exec(stdout);
  assert.ok(Number(after) < Number(before));
  assert.match(stdout, /^ {2}= \(i32\..* by mul-power$/m);
  assert.doesNotMatch(run('rules', 'explain', 'hash.js', '--no-rule', 'mul-power').stdout, /by mul-power/);
});

test('list prints rules, and dot graphs', () => {
  assert.match(run('rules', 'list', 'f64-add-zero').stdout, /^;; floats\n\(rule f64-add-zero .* if \(no-negative-zero \?x\)\)\n$/);
  assert.match(run('rules', 'dot', 'hash.js').stdout, /^digraph egraph \{\n {2}label="hash\.js:5:[^]*"i32\.shl"/);
});
