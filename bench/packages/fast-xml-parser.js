// Parses XML to objects.
import { XMLParser } from 'fast-xml-parser';
import { prng, word, mixValue } from './_util.js';

export function run(n) {
  const next = prng(346);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '<all>';
    for (let j = 0; j < 200; j++) {
      text += `<item id="${next(999)}"><name>${word(next)}</name><size>${next(99)}</size></item>`;
    }
    h = mixValue(h, new XMLParser({ ignoreAttributes: false }).parse(text + '</all>'));
  }
  return h >>> 0;
}
