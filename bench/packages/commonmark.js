// Renders Markdown as HTML.
import { HtmlRenderer, Parser } from 'commonmark';
import { prng, word, prose, mixString } from './_util.js';

export function run(n) {
  const next = prng(337);
  let h = 0;
  for (let i = 0; i < n; i++) {
    let text = '';
    for (let j = 0; j < 20; j++) {
      text += `## ${word(next)}\n\n${prose(next, 60)} *${word(next)}* and `;
      text += `[${word(next)}](/${word(next)})\n\n- \`${word(next)}\`\n\n`;
    }
    h = mixString(h, new HtmlRenderer().render(new Parser().parse(text)));
  }
  return h >>> 0;
}
