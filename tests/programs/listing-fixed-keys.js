// Objects whose keys never change are listed from their layout. Any change of keys must be seen.
class Point {
  constructor(x) {
    this.x = x;
    this.y = x / 2;
  }
}
const settings = { gain: 1, name: 'left' };

function show(object) {
  const visited = [];
  for (const key in object) visited.push(`${key}=${object[key]}`);
  const names = Object.keys(object);
  names.push('mine');
  return [visited, names, Object.keys(object), Object.values(object), Object.entries(object)].join(' ');
}

export function main() {
  const lines = [];
  for (let i = 0; i < 4; i++) {
    const [grown, shrunk, hidden, moved] = [{ a: i, b: 1 }, { c: i, d: 2 }, { e: i, f: 3 }, { g: i, h: 4 }];
    if (i > 1) {
      grown[i > 2 ? 0 : 'extra'] = i;
      delete shrunk.c;
      Object.defineProperty(hidden, 'e', { enumerable: false });
      delete moved.g;
      moved.g = 9;
    }
    settings.gain *= 2;
    lines.push(show(new Point(i)), show(settings), show(i % 2 ? { one: i, two: 'x' } : new Point(i)));
    lines.push(Object.keys(grown), Object.values(shrunk), Object.keys(hidden), Object.keys(moved));
    lines.push(Object.values({ p: i, q: [i] }), Object.keys(new Point(i)), Object.values(settings));
  }
  return lines.join('\n');
}
