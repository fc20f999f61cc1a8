// `==` tells as much as `===` only between values of one type.
function classify(tag) {
  if (tag == 'ab' || tag == 'cd') return `${tag}:${tag.length}`;
  return tag != 'ef' ? 'other' : tag;
}
const one = (x) => (x == 1 ? typeof x : x == undefined ? String(x) : Object.is(x, -0) + ':' + (x == 0 ? 1 / x : x));

export function main() {
  const tags = 'ab cd ef gh'.split(' ').map(classify);
  return [tags, ['ab', ['ab'], ['ef'], 1].map((tag) => classify(tag)), [1, '1', true, null, undefined, -0, ''].map(one)].join('\n');
}
