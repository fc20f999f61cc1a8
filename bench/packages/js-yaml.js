// Writes records as YAML and reads them back.
import { dump, load } from 'js-yaml';
import { prng, word, mixValue, mixString } from './_util.js';

export function run(n) {
  const next = prng(201);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const services = [];
    for (let j = 0; j < 20; j++) {
      services.push({ name: word(next), port: next(9000), weight: next(64) / 8, live: next(2) === 1, tags: [word(next), word(next)] });
    }
    const text = dump({ version: i, services });
    h = mixValue(mixString(h, text), load(text));
  }
  return h >>> 0;
}
