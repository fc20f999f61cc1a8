// Parses YAML.
import { parse } from 'yaml';
import { prng, word, mixValue } from './_util.js';

export function run(n) {
  const next = prng(329);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 60; j++) {
      text += `s${j}:\n  name: ${word(next)}\n  sizes: [${next(99)}, ${next(99) / 8}]\n`;
      text += `  tags:\n    - "${word(next)}"\n`;
    }
    h = mixValue(h, parse(text));
  }
  return h >>> 0;
}
