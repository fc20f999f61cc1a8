// Fuzzy search in a catalogue.
import Fuse from 'fuse.js';
import { prng, word, mix, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(207);
  const books = Array.from({ length: 300 }, () => ({ title: word(next) + ' ' + word(next), author: { name: word(next) } }));
  const index = new Fuse(books, { keys: ['title', 'author.name'], includeScore: true, threshold: 0.4 });
  let h = 0;
  for (let i = 0; i < n; i++) {
    for (const { refIndex, score } of index.search(word(next))) h = mixRounded(mix(h, refIndex), score, 1e6);
  }
  return h >>> 0;
}
