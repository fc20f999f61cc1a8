// What is timed. A case is a function of fixtures, which its parameters name. Its source text goes into a module of its
// own, so it may use nothing else from this file. Cases that change a fixture leave it fit for the next call.
// What a search looks for lies within the range of the items, or jz would prove it absent and compare nothing.

/** @typedef {Record<string, (...fixtures: any[]) => any>} Cases */

/** @type {Cases} */
const arrays = {
  at: (numbers) => {
    let sum = 0;
    for (let index = 1; index <= numbers.length; index++) sum += numbers.at(-index);
    return sum;
  },
  concat: (numbers) => numbers.concat(numbers),
  copyWithin: (numbers) => numbers.copyWithin(0, 2),
  entries: (numbers) => {
    let sum = 0;
    for (const [index, x] of numbers.entries()) sum += index * x;
    return sum;
  },
  every: (numbers) => numbers.every((x) => x !== 0.3),
  fill: (size) => new Array(size).fill(0.5),
  filter: (numbers) => numbers.filter((x) => x < 0.5),
  find: (records) => records.find((record) => record.id === records.length - 1),
  findIndex: (numbers) => numbers.findIndex((x) => x === 0.3),
  findLast: (records) => records.findLast((record) => record.id === 0),
  findLastIndex: (numbers) => numbers.findLastIndex((x) => x === 0.3),
  flat: (pairs) => pairs.flat(),
  flatMap: (numbers) => numbers.flatMap((x) => [x, -x]),
  forEach: (numbers) => {
    let sum = 0;
    numbers.forEach((x) => (sum += x));
    return sum;
  },
  from: (numbers) => Array.from(numbers),
  'from length': (size) => Array.from({ length: size }, (_, index) => index * 2),
  fromAsync: async (numbers) => Array.fromAsync(numbers),
  includes: (integers) => integers.includes(7),
  indexOf: (integers) => integers.indexOf(7),
  'indexOf string': (words) => words.indexOf('absently'),
  isArray: (mixed) => mixed.filter((item) => Array.isArray(item)).length,
  join: (words) => words.join(' '),
  'join integers': (integers) => integers.join(),
  keys: (numbers) => [...numbers.keys()],
  lastIndexOf: (integers) => integers.lastIndexOf(7),
  map: (numbers) => numbers.map((x) => x * 2),
  of: (size) => Array.of(size, 1, 2),
  'push and pop': (numbers) => {
    const stack = [];
    for (const x of numbers) stack.push(x);
    let sum = 0;
    while (stack.length > 0) sum += stack.pop();
    return sum;
  },
  reduce: (numbers) => numbers.reduce((sum, x) => sum + x, 0),
  reduceRight: (numbers) => numbers.reduceRight((sum, x) => sum + x, 0),
  reverse: (numbers) => numbers.reverse(),
  shift: (numbers) => {
    for (let turn = 0; turn < 16; turn++) numbers.push(numbers.shift());
    return numbers;
  },
  slice: (numbers) => numbers.slice(1),
  some: (numbers) => numbers.some((x) => x === 0.3),
  sort: (numbers) => numbers.slice().sort((a, b) => a - b),
  'sort records': (records) => records.slice().sort((a, b) => a.score - b.score),
  'sort sorted': (numbers) => numbers.sort((a, b) => a - b),
  'sort strings': (words) => words.slice().sort(),
  splice: (numbers) => numbers.splice(2, 0, numbers.splice(5, 1)[0]),
  spread: (numbers) => [...numbers],
  toLocaleString: (words) => words.toLocaleString(),
  toReversed: (numbers) => numbers.toReversed(),
  toSorted: (integers) => integers.toSorted(),
  toSpliced: (numbers) => numbers.toSpliced(2, 1, 0.5, 0.25),
  toString: (numbers) => numbers.toString(),
  unshift: (numbers) => numbers.unshift(numbers.pop()),
  values: (numbers) => {
    let sum = 0;
    for (const x of numbers.values()) sum += x;
    return sum;
  },
  with: (numbers) => numbers.with(3, 0.5),
};

/** @type {Cases} */
const typedArrays = {
  new: (size) => new Float32Array(size),
  'new from array': (numbers) => new Float32Array(numbers),
  'new from typed': (floats) => new Float32Array(floats),
  at: (floats) => {
    let sum = 0;
    for (let index = 1; index <= floats.length; index++) sum += floats.at(-index);
    return sum;
  },
  copyWithin: (floats) => floats.copyWithin(0, 2),
  entries: (floats) => {
    let sum = 0;
    for (const [index, x] of floats.entries()) sum += index * x;
    return sum;
  },
  every: (floats) => floats.every((x) => x < 2),
  fill: (floats) => floats.fill(0.5),
  'fill bytes': (bytes) => bytes.fill(7),
  filter: (floats) => floats.filter((x) => x < 0.5),
  find: (floats) => floats.find((x) => x > 2),
  findIndex: (floats) => floats.findIndex((x) => x > 2),
  findLast: (floats) => floats.findLast((x) => x > 2),
  findLastIndex: (floats) => floats.findLastIndex((x) => x > 2),
  forEach: (floats) => {
    let sum = 0;
    floats.forEach((x) => (sum += x));
    return sum;
  },
  from: (numbers) => Float64Array.from(numbers, (x) => x * 2),
  includes: (ints) => ints.includes(-1),
  indexOf: (ints) => ints.indexOf(-1),
  join: (ints) => ints.join(),
  keys: (floats) => [...floats.keys()],
  lastIndexOf: (ints) => ints.lastIndexOf(-1),
  map: (floats) => floats.map((x) => x * 2),
  of: (size) => Int32Array.of(size, 1, 2),
  reduce: (floats) => floats.reduce((sum, x) => sum + x, 0),
  reduceRight: (floats) => floats.reduceRight((sum, x) => sum + x, 0),
  reverse: (floats) => floats.reverse(),
  set: (floats, ints) => (floats.set(ints), floats),
  slice: (floats) => floats.slice(1),
  some: (floats) => floats.some((x) => x > 2),
  sort: (floats) => floats.slice().sort(),
  'sort comparator': (ints) => ints.slice().sort((a, b) => b - a),
  subarray: (floats) => floats.subarray(1, 5),
  toLocaleString: (bytes) => bytes.toLocaleString(),
  toReversed: (floats) => floats.toReversed(),
  toSorted: (ints) => ints.toSorted(),
  toString: (ints) => ints.toString(),
  values: (floats) => {
    let sum = 0;
    for (const x of floats.values()) sum += x;
    return sum;
  },
  with: (floats) => floats.with(3, 0.5),
  DataView: (bytes) => {
    const view = new DataView(bytes.buffer);
    let sum = 0;
    for (let offset = 0; offset + 4 <= bytes.length; offset += 4)
      sum ^= view.getUint32(offset) + view.getInt16(offset, true);
    return sum;
  },
  'DataView writes': (bytes) => {
    const view = new DataView(bytes.buffer);
    for (let offset = 0; offset + 4 <= bytes.length; offset += 4) view.setUint32(offset, offset * 77777);
    return ArrayBuffer.isView(view) && bytes;
  },
};

/** @type {Cases} */
const strings = {
  at: (text) => {
    let spaces = 0;
    for (let index = 1; index <= text.length; index++) if (text.at(-index) === ' ') spaces++;
    return spaces;
  },
  charAt: (text) => {
    let spaces = 0;
    for (let index = 0; index < text.length; index++) if (text.charAt(index) === ' ') spaces++;
    return spaces;
  },
  charCodeAt: (text) => {
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
    return hash;
  },
  codePointAt: (text) => {
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.codePointAt(index)) | 0;
    return hash;
  },
  concat: (words) => words.reduce((all, word) => all.concat(word), '').indexOf('?'),
  compare: (words) => words.filter((word, index) => word < words[index >> 1]).length,
  endsWith: (words) => words.filter((word) => word.endsWith('or')),
  fromCharCode: (bytes) => {
    let result = '';
    for (const byte of bytes) result += String.fromCharCode(byte);
    return result;
  },
  fromCodePoint: (bytes) => {
    let result = '';
    for (const byte of bytes) result += String.fromCodePoint(byte * 500 + 0xe000);
    return result;
  },
  includes: (text) => text.includes('anbex'),
  indexOf: (text) => text.indexOf('?'),
  'indexOf wide': (wideText) => wideText.indexOf('?'),
  isWellFormed: (text) => `é€${text}`.isWellFormed(),
  iterator: (text) => [...text],
  lastIndexOf: (text) => text.lastIndexOf('anbex'),
  localeCompare: (words) => words.filter((word) => word.localeCompare('fa') < 0).length > 0,
  match: (text) => text.match(/[A-Z]\w+/g),
  matchAll: (text) => Array.from(text.matchAll(/(\w)o/g), (match) => match[1]),
  normalize: (text) => `${text}e\u0301`.normalize(),
  padEnd: (words) => words.map((word) => word.padEnd(16)),
  padStart: (words) => words.map((word) => word.padStart(16, '0')),
  raw: (words) => String.raw({ raw: words }, 1, 2).indexOf('?'),
  repeat: (size) => 'ab'.repeat(size).indexOf('?'),
  replace: (text) => text.replace(/o(\w)/g, '$1'),
  'replace built at run time': (text) => text.replace(new RegExp(`[${text[0]}o]\\w`, 'g'), '_'),
  replaceAll: (text) => text.replaceAll(' ', ', '),
  search: (text) => text.search(/\d/),
  slice: (words) => words.map((word) => word.slice(1, -1)),
  split: (text) => text.split(' '),
  startsWith: (words) => words.filter((word) => word.startsWith('or')),
  substr: (words) => words.map((word) => word.substr(1, 4)),
  substring: (words) => words.map((word) => word.substring(1, 5)),
  toLowerCase: (text) => text.toLowerCase(),
  toLocaleLowerCase: (text) => text.toLocaleLowerCase(),
  toLocaleUpperCase: (text) => text.toLocaleUpperCase(),
  'toString and valueOf': (words) => words.map((word) => word.toString().valueOf()),
  toUpperCase: (text) => text.toUpperCase(),
  toWellFormed: (text) => `\ud800${text}`.toWellFormed(),
  trim: (words) => words.map((word) => ` ${word} `.trim()),
  trimEnd: (words) => words.map((word) => word.trimEnd()),
  'trimLeft and trimRight': (words) => words.map((word) => word.trimLeft().trimRight()),
  trimStart: (words) => words.map((word) => word.trimStart()),
  'HTML methods': (text) => {
    const styled = text.big().blink().bold().fixed().italics().small().strike().sub().sup();
    return styled.anchor('a').fontcolor('red').fontsize(3).link('b').indexOf('?');
  },
};

/** @type {Cases} */
const maps = {
  new: (pairs) => new Map(pairs),
  clear: (integers) => {
    const seen = new Map();
    for (const key of integers) if (seen.set(key, key).size > 7) seen.clear();
    return seen;
  },
  delete: (map, integers) => {
    for (const key of integers) if (map.delete(key)) map.set(key, 1);
    return map;
  },
  entries: (map) => {
    let sum = 0;
    for (const [key, value] of map.entries()) sum += key + value;
    return sum;
  },
  forEach: (map) => {
    let sum = 0;
    map.forEach((value) => (sum += value));
    return sum;
  },
  get: (map, integers) => integers.reduce((sum, key) => sum + map.get(key), 0),
  getOrInsert: (integers) => integers.reduce((all, key) => (all.getOrInsert(key & 255, key), all), new Map()),
  getOrInsertComputed: (words) => {
    const groups = new Map();
    for (const word of words) groups.getOrInsertComputed(word.length, () => []).push(word);
    return groups.size;
  },
  groupBy: (records) => Map.groupBy(records, (record) => record.id % 7).size,
  has: (map, integers) => integers.some((key) => map.has(-1 - key)),
  keys: (map) => [...map.keys()],
  'set objects': (records) => records.reduce((all, record) => all.set(record, 1), new Map()).size,
  'set strings': (words) => words.reduce((counts, word) => counts.set(word, (counts.get(word) ?? 0) + 1), new Map()),
  values: (map) => [...map.values()],
  WeakMap: (records) => {
    const scores = new WeakMap();
    for (const record of records) scores.set(record, record.score);
    return records.reduce((sum, record) => sum + scores.get(record) + scores.delete(record), 0);
  },
};

/** @type {Cases} */
const sets = {
  new: (integers) => new Set(integers),
  add: (words) => words.reduce((all, word) => all.add(word), new Set()),
  clear: (integers) => {
    const seen = new Set();
    for (const key of integers) if (seen.add(key).size > 7) seen.clear();
    return seen;
  },
  delete: (set, integers) => {
    for (const key of integers) if (set.delete(key)) set.add(key);
    return set;
  },
  difference: (set, otherSet) => set.difference(otherSet),
  entries: (set) => {
    let sum = 0;
    for (const [key, value] of set.entries()) sum += key + value;
    return sum;
  },
  forEach: (set) => {
    let sum = 0;
    set.forEach((value) => (sum += value));
    return sum;
  },
  has: (set, integers) => integers.every((key) => set.has(key)),
  intersection: (set, otherSet) => set.intersection(otherSet).size,
  isDisjointFrom: (set, otherSet) => set.isDisjointFrom(otherSet),
  isSubsetOf: (set) => set.isSubsetOf(set),
  isSupersetOf: (set) => set.isSupersetOf(set),
  symmetricDifference: (set, otherSet) => set.symmetricDifference(otherSet),
  union: (set, otherSet) => set.union(otherSet),
  keys: (set) => [...set.keys()],
  spread: (set) => [...set],
  values: (set) => Array.from(set.values()),
};

/** @type {Cases} */
const others = {
  'JSON.parse': (json) => JSON.parse(json),
  'JSON.rawJSON': (integers) => integers.every((x) => JSON.isRawJSON(JSON.rawJSON(x))),
  'JSON.round trip': (json) => JSON.stringify(JSON.parse(json)),
  'JSON.stringify': (records) => JSON.stringify(records),
  'JSON.stringify indented': (records) => JSON.stringify(records, null, 2),
  'JSON.stringify numbers': (numbers) => JSON.stringify(numbers),
  'JSON.stringify text': (text) => JSON.stringify(text),
  'Number.tests': (mixed) =>
    mixed.filter((x) => Number.isInteger(x) || Number.isSafeInteger(x) || Number.isNaN(x)).length,
  'Number.isNaN, global': (floats) => floats.reduce((count, x) => count + isNaN(x), 0),
  'Number.toFixed': (numbers) => numbers.map((x) => x.toFixed(3)),
  'Number.toString 16': (integers) => integers.map((x) => x.toString(16)),
  'Number.parseFloat': (integers) => integers.map((x) => parseFloat(`${x}.25`)),
  'Number.parseInt': (integers) => integers.map((x) => parseInt(`${x}`, 10)),
  'Object.assign': (records) => records.map((record) => Object.assign({}, record)),
  'Object.create': (records) => records.every((record) => Object.getPrototypeOf(Object.create(record)) === record),
  'Object.for in': (records) => {
    let letters = 0;
    for (const record of records) for (const key in record) letters += key.length;
    return letters;
  },
  'Object.hasOwn': (records) => records.filter((record) => Object.hasOwn(record, record.name)).length,
  'Object.spread': (records) => records.map((record) => ({ ...record, id: 0 })),
  'Object.values': (records) => records.map((record) => Object.values(record)),
  'Object.entries': (records) => records.map((record) => Object.entries(record)),
  'Object.fromEntries': (words) => Object.fromEntries(words.map((word) => [word, 1])),
  'Object.keys': (records) => records.map((record) => Object.keys(record)),
  'Function.apply': (pairs) => pairs.map((pair) => Math.max.apply(null, pair)),
  'Function.call': (words) => words.map((word) => String.prototype.slice.call(word, 1)),
  'RegExp.exec': (text) => {
    const pattern = /(\w+?)(or|an)\b/g;
    let sum = 0;
    for (let match; (match = pattern.exec(text)) !== null;) sum += match.index + match[1].length;
    return sum;
  },
  'RegExp.test': (words) =>
    words.filter((word) => /^(?:anbe|becor|cordi|diel|elfa|fagu|guho|hojo|joka|kalum|noor|orpi)[a-z]*$/.test(word)),
  'Date.now': (size) => Date.now() > size,
  'URI.encode': (text) => encodeURI(text),
  'Iterator.map and filter': (numbers) =>
    numbers
      .values()
      .map((x) => x * 2)
      .filter((x) => x < 1)
      .toArray(),
  'BigInt.add': (big) => big + big,
  'BigInt.asUintN': (integers) =>
    integers.reduce((hash, x) => BigInt.asUintN(64, (hash ^ BigInt(x)) * 0x100000001b3n), 1n),
  'BigInt.divide': (big) => (big * big + 1n) / (big + 2n),
  'BigInt.remainder': (integers) => integers.reduce((product, x) => (product * BigInt(x + 1)) % 1000000007n, 1n),
  'BigInt.multiply': (big) => big * (big + 1n),
  'BigInt.toString': (big) => big.toString(),
};

const MATH_OF_ONE =
  'abs acos asin asinh atan atanh cbrt ceil cos cosh exp expm1 f16round floor fround log log10 log1p log2 round sign sin sinh sqrt tan tanh trunc';
const MATH_CALLS = [
  ...MATH_OF_ONE.split(' ').map((name) => `${name}(x)`),
  ...['atan2', 'hypot', 'max', 'min', 'pow'].map((name) => `${name}(x, 0.37)`),
  'acosh(x + 1)',
  'clz32(x * 1e6)',
  'imul(x * 1e6, 77777)',
  'random() * 0',
];

/** @type {(prefix: string, cases: Cases) => [string, string][]} */
const sources = (prefix, cases) => Object.entries(cases).map(([name, code]) => [prefix + name, String(code)]);

/** The source of each case, by name. */
export const cases = new Map([
  ...sources('Array.', arrays),
  ...sources('TypedArray.', typedArrays),
  ...sources('String.', strings),
  ...sources('Map.', maps),
  ...sources('Set.', sets),
  ...sources('', others),
  ...MATH_CALLS.map((call) => {
    // Engines differ in the last bit, so the sum is rounded.
    const source = `(floats) => { let sum = 0; for (const x of floats) sum += Math.${call}; return Math.fround(sum); }`;
    return /** @type {[string, string]} */ ([`Math.${call.split('(')[0]}`, source]);
  }),
]);

/** The fixtures that a case's parameters name. @param {string} source */
export const inputsOf = (source) => source.slice(source.indexOf('(') + 1, source.indexOf(')')).split(', ');
