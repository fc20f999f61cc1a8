// Builds a trie of words, and suggests spellings by edit distance along it.
class Trie {
  constructor() {
    this.children = [];
    this.word = null;
  }
  insert(word) {
    let node = this;
    for (const letter of word) node = node.children[letter.charCodeAt(0) - 97] ??= new Trie();
    node.word = word;
  }
  suggest(word, limit, previous, found) {
    this.children.forEach((child, code) => {
      const letter = String.fromCharCode(97 + code), row = [previous[0] + 1];
      for (let i = 1; i <= word.length; i++) {
        row.push(Math.min(row[i - 1] + 1, previous[i] + 1, previous[i - 1] + (word[i - 1] === letter ? 0 : 1)));
      }
      if (child.word !== null && row[word.length] <= limit) found.push({ word: child.word, distance: row[word.length] });
      if (Math.min(...row) <= limit) child.suggest(word, limit, row, found);
    });
    return found;
  }
}

export function run(n) {
  let seed = 21, hash = 0;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const makeWord = () => Array.from({ length: 2 + random(3) }, () => 'bdklmnrst'[random(9)] + 'aeiou'[random(5)]).join('');
  const trie = new Trie();
  for (let i = 0; i < 3000; i++) trie.insert(makeWord());
  for (let i = 0; i < n; i++) {
    const word = makeWord();
    const found = trie.suggest(word, 2, Array.from({ length: word.length + 1 }, (_, k) => k), []);
    found.sort((a, b) => a.distance - b.distance || (a.word < b.word ? -1 : 1));
    for (const { word } of found.slice(0, 3)) hash = (hash * 31 + word.charCodeAt(word.length - 1)) % 1000003;
  }
  return hash;
}
