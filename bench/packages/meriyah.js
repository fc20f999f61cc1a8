// Parses JavaScript.
import { parseModule } from 'meriyah';
import { prng, word, mixString } from './_util.js';

export function run(n) {
  const next = prng(336);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 100; j++) {
      text += `export function f${j}(a, { b = ${next(99)} }) { `;
      text += `for (const c of a) if (c > b) return \`${word(next)}\${c}\`; }\n`;
    }
    h = mixString(h, JSON.stringify(parseModule(text)));
  }
  return h >>> 0;
}
