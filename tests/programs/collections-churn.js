// A Map against a list of its entries, with an iterator that stays open through growth, compaction and clearing.
const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

let state = 7;
const below = (n) => (state = (state * 48271) % 2147483647) % n;

export function main() {
  const keys = [NaN, 0, null, undefined, true, false, '', '0', 0n, 2n ** 70n, Symbol('s'), Symbol('s')];
  for (let index = 1; index < 100; index++) keys.push(index, index / 7, `key${index}`, { index });
  const map = new Map();
  const log = [];
  let iterator = map.entries();
  let cursor = 0;
  let faults = 0;
  for (let step = 0; step < 6000; step++) {
    const key = keys[below(keys.length)];
    const entry = log.find((other) => other.isLive && Object.is(other.key, key));
    if (map.get(key) !== entry?.value) faults++;
    if (below(10) < (step % 2000 < 1000 ? 8 : 1)) {
      map.set(key, step);
      if (entry) entry.value = step;
      else log.push({ key, value: step, isLive: true });
    } else if (map.delete(key)) {
      entry.isLive = false;
    }
    if (step % 2500 === 2499) {
      map.clear();
      for (const other of log) other.isLive = false;
    }
    if (below(6) > 0) continue;
    while (cursor < log.length && !log[cursor].isLive) cursor++;
    const next = iterator.next();
    if (next.value?.[1] !== log[cursor++]?.value) faults++;
    if (next.done) [iterator, cursor] = [map.entries(), 0];
  }
  print(faults, map.size, Object.is([...new Set([-0])][0], 0), new Set([2n ** 70n]).has(4n ** 35n));

  const [odd, small] = [new Set([1, 3, 5, 7]), new Set([3, 2, 1])];
  print([odd.union(small), odd.intersection(small), odd.difference(small)].map((set) => [...set].join()).join(' '));

  const objects = Array.from({ length: 100 }, (_, index) => Object.freeze({ index }));
  const squares = new WeakMap(objects.map((object) => [object, object.index ** 2]));
  for (const object of objects) if (object.index % 3) squares.delete(object);
  print(
    objects.reduce((sum, object) => sum + (squares.get(object) ?? 0), 0),
    squares.has({}),
    squares.has(1),
  );
  return lines.join('\n');
}
