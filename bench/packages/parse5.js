// Parses and prints HTML.
import { parse, serialize } from 'parse5';
import { prng, word, mixString } from './_util.js';

export function run(n) {
  const next = prng(332);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 300; j++) text += `<p class="${word(next)}">${word(next)} &amp; <b>${word(next)}</b>`;
    h = mixString(h, serialize(parse(text)));
  }
  return h >>> 0;
}
