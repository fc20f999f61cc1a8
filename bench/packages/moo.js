// Splits a text into tokens.
import moo from 'moo';
import { prng, prose, mix } from './_util.js';

const lexer = moo.compile({ space: { match: /\s+/, lineBreaks: true }, word: /[a-z]+/, stop: '.' });

export function run(n) {
  const next = prng(333);
  let h = 0;
  for (let i = 0; i < n; i++) {
    for (const token of lexer.reset(prose(next, 3000))) h = mix(h, token.type.length + token.line);
  }
  return h >>> 0;
}
