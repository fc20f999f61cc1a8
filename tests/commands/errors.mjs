// The first argument picks a way to fail.

class ParseError extends Error {
  name = 'ParseError';
}
const parse = (text) => {
  throw new ParseError(`bad ${text}`);
};
function load(text) {
  return /* ü€😀 */ parse(text) + 1;
}
function read(object) {
  return object.first.second;
}
function cleanUp(action) {
  try {
    action();
  } finally {
    console.log('cleaned');
  }
}
const recurse = (depth) => (depth === 0 ? 0 : recurse(depth - 1) + 1);
const kept = [];

const way = process.argv[2];
console.log('started');
if (way === 'throw') load('input');
if (way === 'type') cleanUp(() => read(process.argv.length > 9 ? { first: {} } : {}));
if (way === 'reject') Promise.reject(new RangeError('rejected'));
if (way === 'async') (async () => read((await 0) || null))();
if (way === 'timer') setTimeout(() => load('later'), 1);
if (way === 'value') throw 42;
if (way === 'cause') throw new Error('outer', { cause: new TypeError('inner') });
if (way === 'deep') console.log(`${recurse(10_000)}`);
if (way === 'endless') recurse(-1);
if (way === 'memory') for (;;) kept.push([kept.length]);
if (way === 'spin') for (;;);
if (way === 'sleep') setTimeout(() => {}, 1e9);
if (way === 'exit') cleanUp(() => process.exit(200));
