// Generated programs. Each shape makes a source from `count` similar parts, and exports `run(n)`, which uses them all.

const repeat = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('\n');
/** A number below `limit` that looks unrelated to its neighbours', so that the parts do not fold into one. */
const pick = (index, limit) => (Math.imul(index + 1, 0x9e3779b1) >>> 8) % limit;

export const shapes = {
  /** Small functions with a loop each, in a tree of calls. */
  functions: (count) => `
${repeat(
  count,
  (i) => `function f${i}(data, seed) {
  let sum = seed;
  for (let k = ${pick(i, 4)}; k < data.length; k++) sum = (Math.imul(sum, ${pick(i, 999) + 2}) + data[k]) | 0;
  ${[2 * i + 1, 2 * i + 2].map((child) => (child < count ? `sum ^= f${child}(data, sum + ${child});` : '')).join(' ')}
  return sum;
}`,
)}
export function run(n) { return f0(new Int32Array(n).fill(3), n); }`,

  /** Classes with fields and methods, whose instances meet at one call. */
  classes: (count) => `
${repeat(
  count,
  (i) => `class Shape${i} {
  constructor(size) { this.size = size; this.depth${i} = size * ${pick(i, 99) + 2}; }
  scaled(factor) { return new Shape${i}(this.size * factor); }
  area() { return this.size * this.depth${i} + ${i}; }
}`,
)}
const makers = [${repeat(count, (i) => `(size) => new Shape${i}(size),`)}];
export function run(n) {
  let sum = 0;
  for (const make of makers) sum += make(n).scaled(2).area();
  return sum;
}`,

  /** CommonJS modules in a table, with a loader, as a bundler writes them. */
  bundle: (count) => `
const modules = {
${repeat(
  count,
  (i) => `${i}(module, exports, require) {
  const parts = [${[2 * i + 1, 2 * i + 2].filter((child) => child < count).map((child) => `require(${child})`)}];
  const defaults = { name: 'part${i}', weight: ${pick(i, 99)}, limit${i}: ${i} };
  function Part(options) { this.weight = options.weight + defaults.limit${i}; this.label = defaults.name; }
  Part.prototype.measure = function (x) {
    if (typeof x !== 'number') throw new TypeError(this.label + ' takes a number');
    return x * this.weight + this.label.length;
  };
  exports.total = function (x) {
    let sum = new Part(defaults).measure(x);
    for (const part of parts) sum += part.total(x);
    return sum;
  };
},`,
)}
};
const cache = {};
function require(id) {
  if (!cache[id]) modules[id]((cache[id] = { exports: {} }), cache[id].exports, require);
  return cache[id].exports;
}
const main = require(0);
/** @param {number} n */
export function run(n) { return main.total(n); }`,

  /** A table of records. */
  data: (count) => `
const rows = [${repeat(count, (i) => `{ id: ${i}, name: 'row ${i}', tags: ['t${pick(i, 50)}'], score: ${pick(i, 9999) / 8} },`)}];
export function run(n) {
  let sum = 0;
  for (const row of rows) sum += row.score * n + row.name.length + row.tags[0].length + row.id;
  return sum;
}`,

  /** One function in which every variable stays live to the end. */
  variables: (count) => `
export function run(n) {
  const v0 = n * 2;
${repeat(count, (i) => `  let v${i + 1} = v${pick(i, i + 1)} * 0.5 + ${i}; if (v${i + 1} > n * ${pick(i, 99)}) v${i + 1} -= Math.sqrt(n + ${i});`)}
  let sum = 0;
${repeat(count, (i) => `  sum += v${i + 1};`)}
  return sum;
}`,

  /** One function with loop after loop. */
  loops: (count) => `
export function run(n) {
  const a = new Float64Array(n), b = new Float64Array(n);
  let sum = 0;
${repeat(count, (i) => `  for (let i = ${pick(i, 3)}; i < n; i++) { a[i] = b[i] * 0.5 + ${i}; if (a[i] > sum) b[i] += 1; sum += a[i] / ${i + 2}; }`)}
  return sum;
}`,

  /** One loop around a `switch`, as in an interpreter or a generated parser. */
  cases: (count) => `
export function run(n) {
  const stack = new Int32Array(256);
  let state = 0, top = 0, total = 0;
  for (let step = 0; step < n; step++) {
    switch (state) {
${repeat(count, (i) => `      case ${i}: stack[top++ & 255] = total; total = (total + stack[(top - ${pick(i, 7)}) & 255] + ${i}) | 0; state = total & 1 ? ${pick(i, count)} : ${(i + 1) % count}; break;`)}
    }
  }
  return total;
}`,

  /** One function that makes objects, closures and strings, and catches exceptions. */
  objects: (count) => `
function check(item) { if (item.value < 0) throw new RangeError('negative'); return item.value; }
export function run(n) {
  const items = [];
  let text = '', sum = 0;
${repeat(
  count,
  (i) => `  const item${i} = { value: n - ${pick(i, 99)}, next: () => sum + ${i} }; items.push(item${i});
  try { sum += check(item${pick(i, i + 1)}); } catch { text += 'e${i}'; }`,
)}
  for (const item of items) sum = item.next() % 1000003;
  return sum + text.length;
}`,
};

/** A source of that shape with about so many bytes. */
export function generate(shape, bytes) {
  const SAMPLE = 200;
  return shapes[shape](Math.max(2, Math.round((bytes * SAMPLE) / shapes[shape](SAMPLE).length)));
}
