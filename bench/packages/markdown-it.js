// Renders Markdown as HTML.
import MarkdownIt from 'markdown-it';
import { prng, word, prose, mixString } from './_util.js';

export function run(n) {
  const next = prng(219);
  let text = '';
  for (let i = 0; i < 20; i++) {
    text += `## ${word(next)}\n\n${prose(next, 60)} *${word(next)}* and [${word(next)}](/${word(next)})\n\n`;
    text += `- \`${word(next)}\`\n- **${word(next)}**\n\n| a | b |\n|---|---|\n| ${next(99)} | ${word(next)} |\n\n`;
  }
  const markdown = new MarkdownIt();
  let h = 0;
  for (let i = 0; i < n; i++) h = mixString(h, markdown.render(`# ${i}\n\n` + text));
  return h >>> 0;
}
