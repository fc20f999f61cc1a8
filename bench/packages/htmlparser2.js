// Parses HTML to a tree.
import { DomUtils, parseDocument } from 'htmlparser2';
import { prng, word, mixString } from './_util.js';

export function run(n) {
  const next = prng(331);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 300; j++) text += `<p class="${word(next)}">${word(next)} &amp; <b>${word(next)}</b>`;
    h = mixString(h, DomUtils.textContent(parseDocument(text)));
  }
  return h >>> 0;
}
