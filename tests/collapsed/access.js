// Each case does a property access of a sort that an attempt must finish or decline. `main(0)` runs them all.

/** With unknown names, this can change anything that an object inherits. Inference must assume that it does. */
function wreck(seed, things) {
  const name = (index) => String.fromCharCode(seed, index).slice(seed);
  const found = things[name(0)][name(1)][name(2)];
  found[name(3)] = found[name(4)](things, found, things[name(5)]);
  return things[name(6)][name(7)](found, things);
}

const frozen = Object.freeze({ x: 1, list: Object.freeze([1, 2]) });
const sealed = Object.preventExtensions({ x: 1 });
const indexed = { 3: 'three' };

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  get sum() {
    return this.x + this.y;
  }
  set sum(value) {
    this.x = value - this.y;
  }
  twice() {
    return this.x * 2;
  }
}

class Point3 extends Point {
  constructor(x, y, z) {
    super(x, y);
    this.z = z;
  }
}

const get = (object, key) => object[key];
const set = (object, key, value) => ((object[key] = value), object[key]);
const setX = (object, value) => ((object.x = value), object.x);
const getX = (object) => object.x;
const lengthOf = (value) => value.length;
const inheriting = (proto) => Object.create(proto);

/** It meets few kinds of sequence, so it tests for those first. */
function shift(sequence, filler) {
  const seen = [];
  for (let index = -1; index < 4; index += 0.5) seen.push(sequence[index]);
  for (let index = 0; index < 4 && typeof sequence !== 'string'; index++) sequence[index] = sequence[index + 1] ?? filler;
  return [seen, [...sequence]];
}

const CASES = [
  () => [shift(Int8Array.of(1, -2, 3), '200'), shift(Object.assign([1], { 2: 'far' }), 0), shift('ab', 0)],
  () => shift(frozen.list, 0),
  () => {
    const parsed = JSON.parse('{"x":1,"3":"parsed"}');
    const copies = [{ ...parsed }, Object.assign({}, parsed), Object.fromEntries([[3, 4]]), structuredClone(parsed)];
    const made = [{ 3: parsed.x }, { [parsed.x + 2]: 5 }, new (class { 3 = 'field' })()];
    return [parsed, ...copies, ...made].map((proto) => get(Object.setPrototypeOf([0], proto), 3));
  },
  () => [getX(new Point3(1, 2, 3)), getX(inheriting({ x: 5 })), getX('text'), getX(7), getX(true), getX([])],
  () => getX(null),
  () => [new Point3(1, 2, 3).twice(), set(new Point3(1, 2, 3), 'sum', 9), Object.keys(new Point3(1, 2, 3))],
  () => setX(frozen, 2),
  () => setX(Object.freeze(new Point(1, 2)), 2),
  () => setX(inheriting(frozen), 2),
  () => [setX(sealed, 2), set(sealed, 'y', 2)],
  () => setX(Object.preventExtensions({}), 2),
  () => setX(inheriting(Object.defineProperty({}, 'x', { get: () => 'got', set() {} })), 2),
  () => setX(inheriting(new Proxy({}, { set: () => true, get: (_, key) => key })), 2),
  () => setX('text', 2),
  () => set(frozen.list, 0, 5),
  () => set(frozen.list, 2, 5),
  () => set(Object.preventExtensions([1]), 1, 5),
  () => set(Object.defineProperty([1], 'length', { writable: false }), 1, 5),
  () => set(Point, 'name', 'other'),
  () => ((Point.name = 'other'), Point.name),
  () => [[1, 2], 'abc', new Int8Array(4), new BigInt64Array(2), Point, inheriting([1]), { length: 'own' }].map(lengthOf),
  () => lengthOf(inheriting(new Int8Array(4))),
  () => lengthOf(Object.defineProperty(new Int8Array(4), 'length', { get: () => 'own' })),
  () => [0, -0, 1.5, -1, NaN, '1', '-0', 'NaN', 9, null].map((key) => get(Float32Array.of(4, 5), key)),
  () => [0, -0, 1.5, 2, '0', '00', 'length', 'Infinity', [1]].map((key) => [get(['a', 'b'], key), get('ab', key)]),
  () => [set(new Uint8Array(1), 0, '300'), set(new Uint8ClampedArray(1), 0, 300), set(new Uint8Array(1), 1, 3)],
  () => [set(new BigInt64Array(1), 0, 5n).toString(), set([], -0, 1), set([], 2 ** 32, 1), set([1, 2], 'length', 1)],
  () => [get(Object.setPrototypeOf([0], indexed), 3), get(inheriting(Int8Array.of(7)), 0), get(inheriting(['a']), 0)],
  () => set(Object.setPrototypeOf([], Object.defineProperty({}, 0, { set() {}, get: () => 'inherited' })), 0, 1),
  () => [3 in inheriting(indexed), 'x' in inheriting(frozen), 1 in new Array(2), 'sum' in new Point(), 0 in Int8Array.of()],
  () => 'x' in 'text',
  () => [get({}, '__proto__') === Object.prototype, Object.keys(set({}, '__proto__', indexed)), get({}, 'constructor').name],
  () => [get(new String('ab'), 1), lengthOf(new String('ab')), set(new String('ab'), 0, 'c')],
  () => {
    const point = new Point(1, 2);
    delete point.x;
    point.w = 1;
    point.x = 3;
    return Object.entries(point);
  },
  () => {
    const before = new Array(3).slice();
    Array.prototype[1] = 'inherited';
    const after = [get([], 1), new Array(3).slice()];
    Array.prototype.length = 0;
    return [Object.keys(before), after];
  },
];

export function main(seed) {
  if (seed) wreck(+seed, [CASES, get, set, setX, getX, lengthOf, inheriting, frozen, sealed, indexed, Point, Point3, shift]);
  const outcome = (run) => {
    try {
      return run();
    } catch (error) {
      return error.name;
    }
  };
  return CASES.map((run, index) => `${index}: ${JSON.stringify(outcome(run))}`).join('\n');
}
