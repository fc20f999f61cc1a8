// Parses TOML.
import { parse } from 'smol-toml';
import { prng, word, mixValue } from './_util.js';

export function run(n) {
  const next = prng(328);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 100; j++) {
      text += `[s${j}]\nname = "${word(next)}"\nsizes = [${next(99)}, ${next(99) / 8}]\non = true\n`;
    }
    h = mixValue(h, parse(text));
  }
  return h >>> 0;
}
