// Reads the manual's pages as lists of steps. docs/testing.md gives the conventions that a page follows.

import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { root } from '../support.js';

const markdown = new MarkdownIt({ html: true });

/** The first line of a block that is a file, as in `// kernel.js`. */
const FILE_NAME = /^(?:\/\/|;;) ([\w./-]+\.\w+)\n/;
/** Code in running text that is a command. */
const COMMAND = /^(?:(?:jz|npx|npm|node|cargo|git) (?!=)|target\/release\/\w+(?: |$)|\.ci\/run$)/;
/** A command of that kind that cannot run as it is: it has a placeholder, or it is `jz` without an input. */
const MENTION = /(?:^| )\[?[A-Z]{3,}\b|^(?:npx )?jz(?!.*\.(?:[jt]s|wasm)\b)/;

const docs = fs.readdirSync(path.join(root, 'docs')).filter((name) => name.endsWith('.md'));
export const PAGES = ['README.md', ...docs.map((name) => `docs/${name}`), 'site/README.md', 'CHANGELOG.md'];

export const readPage = (page) => fs.readFileSync(path.join(root, page), 'utf8');

/** The commands of a block. After a prompt, each has the lines that it prints. */
function commandsOf(text, firstLine, hasPrompts) {
  const steps = [];
  let isContinued = false;
  for (const [index, row] of text.trimEnd().split('\n').entries()) {
    const last = steps.at(-1);
    if (isContinued) last.command = last.command.slice(0, -1) + row.trim();
    else if (hasPrompts && !row.startsWith('$ ') && last) last.output += `${row}\n`;
    else if (/^[^#]/.test(row)) {
      const [, command, comment] = /^(?:\$ )?(.*?)(?: +# (.*))?$/.exec(row);
      steps.push({ kind: 'command', line: firstLine + index, command, comment, output: hasPrompts ? '' : undefined });
    }
    isContinued = row.endsWith(' \\');
  }
  return steps;
}

function stepsOfBlock({ info, content: text }, line) {
  const [language, note] = info.split(' ');
  const name = FILE_NAME.exec(text)?.[1];
  if (language === 'sh' || language === 'console') return commandsOf(text, line + 1, language === 'console');
  if (note === 'diagram') return [];
  if (note?.startsWith('from=')) return [{ kind: 'excerpt', line, text, source: note.slice('from='.length) }];
  if (language === 'js' || language === 'rust') return [{ kind: language, line, text, name }];
  return [{ kind: name ? 'file' : 'unknown', line, text, name }];
}

/** The inline tokens of a text, each with its line. */
function* spansOf(tokens) {
  let line = 0;
  for (const token of tokens) {
    // The cells of a table have no line of their own.
    if (token.map) line = token.map[0] + 1;
    yield [token, line];
    for (const child of token.children ?? []) yield [child, child.type === 'softbreak' ? ++line : line];
  }
}

export function stepsOf(text) {
  return [...spansOf(markdown.parse(text, {}))].flatMap(([token, line]) => {
    if (token.type === 'fence' || token.type === 'code_block') return stepsOfBlock(token, line);
    if (token.type !== 'code_inline' || !COMMAND.test(token.content)) return [];
    return { kind: MENTION.test(token.content) ? 'mention' : 'command', line, command: token.content, isInline: true };
  });
}

/** The addresses that a text links to, and the anchors that GitHub gives its headings. */
export function linksOf(text) {
  const tokens = markdown.parse(text, {});
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    addresses: [...spansOf(tokens)].flatMap(([token]) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    anchors: headings.map(({ content }) => content.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-')),
  };
}
