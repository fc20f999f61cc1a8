// Indexing gives a character or undefined, and either may meet a longer string or nothing.
function compare(a, b, others) {
  let answers = '';
  for (let i = -1; i <= a.length; i++) {
    for (let j = 0; j <= b.length; j++) answers += +(a[i] === b[j]);
    for (const other of others) answers += +(a[i] !== other) + +(a[i] == other);
  }
  return answers;
}

export function main() {
  const others = ['', 'a', 'ab', 'é', 'š', null, undefined].concat('xa'.repeat(2).slice(3));
  return [compare('aéša', 'šaa', others), compare('', 'a', others), compare('a😀', '😁a', others)].join('\n');
}
