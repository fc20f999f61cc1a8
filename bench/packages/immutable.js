// Persistent maps and lists.
import { List, Map } from 'immutable';
import { prng, word, mix } from './_util.js';

export function run(n) {
  const next = prng(220);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let counts = Map(), numbers = List();
    for (let j = 0; j < 2000; j++) {
      counts = counts.update(word(next), 0, (count) => count + 1);
      numbers = numbers.push(next(1000));
    }
    h = mix(mix(h, counts.size), numbers.filter((x) => x % 3 === 0).reduce((sum, x) => sum + x, 0));
  }
  return h >>> 0;
}
