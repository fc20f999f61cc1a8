// A repeated key keeps its first place and its last value, whether or not the program reads it by name.
const describe = (object) => `${JSON.stringify(object)} ${Object.values(object)} ${object.a} ${object.b} ${object.c}`;
const stored = { a: 1, b: 2, c: 3 };
delete stored.a;
stored.a = 4;

export function main() {
  const texts = [
    '{"a":1,"b":2,"c":3}',
    '{"a":1,"a":2}',
    '{"c":1,"a":2,"c":3,"b":4}',
    '{"a":1,"p":2,"b":3,"p":4,"a":5,"7":6,"7":7,"":8,"":9}',
  ];
  const lines = texts.map((text) => describe(JSON.parse(text)));

  const members = Array.from({ length: 300 }, (_, index) => `"k${index % 130}":${index}`);
  const large = JSON.parse(`{"b":0,${members},"a":-1}`);
  lines.push(`${Object.keys(large).length} ${large.k0} ${large.k129} ${Object.values(large).reduce((x, y) => x + y)}`);

  const grown = JSON.parse('{"c":1,"a":2}');
  Object.defineProperty(grown, 'b', { get: () => 'read', enumerable: true, configurable: true });
  for (let index = 0; index < 9; index++) grown[`n${index}`] = index;
  Object.defineProperty(grown, 'b', { value: 3, writable: true });
  lines.push(describe(grown), describe({ ...grown }), describe(stored));
  return lines.join('\n');
}
