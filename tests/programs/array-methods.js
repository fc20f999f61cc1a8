// Each method runs on an array and on a plain object with the same elements, which never takes a short cut.
const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

let state = 12345;
const below = (n) => (state = (state * 48271) % 2147483647) % n;
const position = () => below(15) - 7;

function show(list) {
  let text = '';
  for (let index = 0; index < list.length; index++) text += index in list ? `${list[index]},` : '_,';
  return text;
}

const calls = [
  () => ['push', below(100)],
  () => ['push', 1, 2, 3],
  () => ['pop'],
  () => ['shift'],
  () => ['unshift', below(100), below(100)],
  () => ['splice', position(), position(), 7, 8],
  () => ['splice', position()],
  () => ['copyWithin', position(), position(), position()],
  () => ['fill', below(100), position(), position()],
  () => ['reverse'],
  () => ['sort'],
  () => ['sort', (a, b) => b - a],
  () => ['slice', position(), position()],
  () => ['indexOf', 7, position()],
  () => ['lastIndexOf', 8, position()],
  () => ['includes', undefined],
  () => ['map', (x) => x * 2],
  () => ['filter', (x) => x % 2],
  () => ['toSpliced', position(), position(), 9],
  () => ['toReversed'],
  () => ['toSorted'],
];

export function main() {
  let hash = 0;
  let differences = 0;
  for (let round = 0; round < 60; round++) {
    const array = [];
    const object = { length: (array.length = below(12)) };
    for (let index = 0; index < array.length; index++) if (below(4) > 0) array[index] = object[index] = below(100);
    for (let step = 0; step < 12; step++) {
      const [name, ...args] = calls[below(calls.length)]();
      const texts = [array, object].map((list) => {
        const result = Array.prototype[name].apply(list, args);
        return `${typeof result === 'object' ? show(result) : result} ${show(list)}`;
      });
      if (texts[0] !== texts[1]) differences++;
      for (const character of texts[0]) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
    }
  }
  print(differences, hash);

  const guarded = [1, 2, 3];
  Object.defineProperty(guarded, 1, { get: () => 'got', set: (value) => print('set', value), configurable: true });
  print(show(guarded.slice()), guarded.shift(), show(guarded));

  print(show([1, , 3, ,].with(-2, 0)), show(Array.from([, 2, ,])));

  const cyclic = [1, 2];
  cyclic.push(cyclic);
  print(cyclic.join('-'), show([1, [2, [3, [4]]]].flat(Infinity)), show([1].concat([2, , 3], 4, [[5]])));

  const queue = Array.from({ length: 200000 }, (_, index) => index);
  let sum = 0;
  while (queue.length > 0) sum += queue.shift();
  print(sum);

  const records = Array.from({ length: 500 }, (_, id) => ({ id, group: below(5) }));
  records.sort((a, b) => a.group - b.group);
  print(records.every((b, index) => index === 0 || records[index - 1].group < b.group || records[index - 1].id < b.id));
  return lines.join('\n');
}
