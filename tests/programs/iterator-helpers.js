const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

function* naturals() {
  try {
    for (let n = 1; ; n++) yield n;
  } finally {
    print('closed');
  }
}

export function main() {
  const squares = naturals().map((n) => n * n);
  print(
    squares
      .filter((n) => n % 2)
      .drop(1)
      .take(3)
      .toArray()
      .join(),
  );
  print(
    naturals()
      .flatMap((n) => [n, -n])
      .find((n) => n < -2),
  );
  print(
    Iterator.from('abc').reduce((text, letter) => letter + text),
    [...Iterator.concat([1], new Set([2]))].join(),
  );
  try {
    naturals().forEach((n) => n.missing.property);
  } catch (error) {
    print(error.name);
  }
  return lines.join('\n');
}
