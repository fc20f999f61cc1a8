// What the manual shows as a result, and whether the real one matches.

import assert from 'node:assert/strict';
import { parse } from 'acorn';

const normalize = (text) => text.replace(/[ \t]+$/gm, '').trim();

/** `…` stands for any part of a line, and on a line of its own for any lines. */
export function assertShown(actual, shown) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const rows = normalize(shown).split('\n');
  const pattern = rows.map((row) => (row === '…' ? '(?:.*\n)*?' : `${row.split('…').map(literal).join('.*')}\n`));
  const matches = new RegExp(`^ *${pattern.join('')}$`).test(`${normalize(actual)}\n`);
  if (!matches) assert.equal(normalize(actual), normalize(shown));
}

function* statementsIn(node) {
  if (node?.type === 'ExpressionStatement') yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === 'object') yield* statementsIn(child);
}

/**
 * The expression statements of a sample that show their result: in a comment at the end of the line or, if it is an
 * error, on the next line.
 */
export function shownResults(source) {
  const comments = [];
  const program = parse(source, { ecmaVersion: 'latest', sourceType: 'module', onComment: comments });
  return [...statementsIn(program)].flatMap((statement) => {
    const comment = comments.find(({ start }) => start >= statement.end);
    const gap = comment && source.slice(statement.end, comment.start);
    const isResult = comment && (/^ *$/.test(gap) || (/^\n *$/.test(gap) && /^ \w*Error: /.test(comment.value)));
    return isResult ? { statement, shown: comment.value.trim() } : [];
  });
}

/** The sample, changed to add to a file the index and the text of each result, as Node's prompt would print it. */
export function reporting(source, results, file) {
  let text = source;
  for (const [index, { statement }] of [...results.entries()].reverse()) {
    const expression = source.slice(statement.expression.start, statement.expression.end);
    const attempt = `try { $report(${index}, $inspect(${expression})) } catch (error) { $report(${index}, String(error)) }`;
    text = text.slice(0, statement.start) + attempt + text.slice(statement.end);
  }
  return `${text}
    import { appendFileSync as $append } from 'node:fs';
    import { inspect as $format } from 'node:util';
    function $inspect(value) { return $format(value, { breakLength: Infinity, compact: true }); }
    function $report(...entry) { $append(${JSON.stringify(file)}, JSON.stringify(entry) + '\\n'); }`;
}
