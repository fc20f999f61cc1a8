// Indexes and searches texts.
import lunr from 'lunr';
import { prng, word, prose, mix } from './_util.js';

export function run(n) {
  const next = prng(340);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const index = lunr(function () {
      this.field('text');
      for (let id = 0; id < 20; id++) this.add({ id, text: prose(next, 40) });
    });
    for (let j = 0; j < 20; j++) h = mix(h, index.search(word(next) + '~1').length);
  }
  return h >>> 0;
}
