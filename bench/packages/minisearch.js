// Indexes and searches texts.
import MiniSearch from 'minisearch';
import { prng, word, prose, mix } from './_util.js';

export function run(n) {
  const next = prng(339);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const index = new MiniSearch({ fields: ['text'] });
    index.addAll(Array.from({ length: 40 }, (_, id) => ({ id, text: prose(next, 40) })));
    for (let j = 0; j < 20; j++) h = mix(h, index.search(word(next), { fuzzy: 0.2, prefix: true }).length);
  }
  return h >>> 0;
}
