// How many edits turn one text into another, with plain arrays and strings.

function distance(from, to) {
  let above = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const change = from[i] === to[j] ? 0 : 1;
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + change));
    }
    above = row;
  }
  return above[to.length];
}

export function main() {
  const from = 'the quick brown fox jumps over the lazy dog. '.repeat(25);
  const to = 'a quick brown dog jumped over that lazy fox! '.repeat(25);
  return `${distance(from, to)} edits`;
}
