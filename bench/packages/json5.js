// Writes records as JSON5 and reads them back.
import JSON5 from 'json5';
import { prng, word, mixValue, mixString } from './_util.js';

export function run(n) {
  const next = prng(218);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const rows = Array.from({ length: 50 }, (_, id) => ({ id, label: word(next), at: [next(99) / 4, next(99)], open: id % 3 === 0 }));
    const text = JSON5.stringify({ rows }, null, 2);
    h = mixValue(mixString(h, text), JSON5.parse('// rows\n' + text));
  }
  return h >>> 0;
}
