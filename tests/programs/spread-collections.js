// Iterators of collections that are spread when fresh, under way, overtaken by changes, or finished.
export function main() {
  const set = new Set([1, 2, 3, 4]);
  const map = new Map([...set].map((x) => [x, x * 10]));
  const lines = [[0, ...set], [...map.keys()], Array.from(map.values()), [...map]];

  const started = set.values();
  started.next();
  lines.push([...started], [...started]);
  set.add(5);
  lines.push([...started]);

  const overtaken = map.values();
  overtaken.next();
  map.delete(2);
  lines.push([...map.values()]);
  map.clear();
  map.set(7, 70).set(8, 80);
  lines.push([...overtaken]);

  const [first, ...rest] = set;
  lines.push([first], rest);
  return lines.map((line) => line.join()).join('\n');
}
