// Objects that can be listed and copied at once, beside those that only nearly can.
class Point {
  #hidden = 1;
  x = this.#hidden;
  method() {}
}

function subjects() {
  const reordered = { a: 1, b: 2, c: 3 };
  delete reordered.a;
  reordered.a = 4;
  return [
    {},
    { a: 1, b: [2], c: undefined },
    reordered,
    { b: 1, 2: 2, 1: 3, 1.5: 4 },
    { a: 1, [Symbol('s')]: 2 },
    Object.defineProperty({ a: 1 }, 'hidden', { value: 2 }),
    Object.freeze({ a: 1, b: 2 }),
    Object.assign(Object.create({ inherited: 1, a: 0 }), { a: 1 }),
    Object.create(new Uint8Array(2)),
    Object.create([7]),
    {
      get a() {
        delete this.b;
        return 1;
      },
      b: 2,
    },
    new Point(),
  ];
}

function visited(object) {
  const keys = [];
  for (const key in object) keys.push(key);
  return keys;
}

export function main() {
  const lines = [];
  const spread = (object) => [{ ...object }, { ...object, a: 9 }, { b: 9, ...object }];
  for (const list of [Object.keys, Object.values, Object.entries, visited, spread, (object) => object]) {
    lines.push(JSON.stringify(subjects().map((object) => list(object))));
  }

  const shrinking = { a: 1, b: 2, c: 3 };
  for (const key in shrinking) lines.push(key, delete shrinking.b);

  const changing = { a: 1, b: { toJSON: () => (changing.c = 'changed') }, c: 3, d: 4 };
  lines.push(JSON.stringify(changing));
  lines.push(
    JSON.stringify({ a: 1, b: 2 }, function (key, value) {
      if (key === 'a') this.b = 5;
      return value;
    }),
  );

  const holey = [0, 1, 2, 3, 4, 5, 6];
  delete holey[2];
  const [, ...rest] = holey;
  lines.push(
    [[...holey], [9, ...holey, ...holey], rest, Array.from(holey)].map((list) => Object.keys(list).length).join(),
  );
  return lines.join('\n');
}
