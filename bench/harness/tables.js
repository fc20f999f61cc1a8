// The results as Markdown.

import { figuresOf, formats, geomean, labelsIn, rightOf } from './figures.js';

const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (head, rows) => [row(head), `|---|${'--:|'.repeat(head.length - 1)}`, ...rows.map(row)].join('\n');
const folded = (title, text) => `<details><summary>${title}</summary>\n\n${text}\n\n</details>`;
const code = (text) => `\`${text.replaceAll('`', "'")}\``;

/** An engine's geomean, and jz's over the same cases, since engines differ in which they get right. */
function mean(cases, label, figure) {
  const having = cases.filter(({ results }) => results[label]?.[figure]);
  if (having.length === 0) return '';
  const [theirs, ours] = [label, 'jz'].map((engine) => figuresOf(having, engine, figure));
  const format = (values) => formats[figure](geomean(values));
  return label === 'jz' || ours.length < theirs.length ? format(theirs) : `${format(theirs)} (${format(ours)})`;
}

export function summary(cases, labels) {
  const rows = labelsIn(cases, labels).map((label) => {
    const speeds = figuresOf(cases, label, 'speed');
    const worst = speeds.length ? formats.speed(Math.min(...speeds)) : '';
    const [speed, bytes, compileMs] = Object.keys(formats).map((figure) => mean(cases, label, figure));
    return [label, rightOf(cases, label), speed, worst, bytes, compileMs];
  });
  return table(['Engine', 'Right', 'Speed', 'Worst', 'Size', 'Compile'], rows);
}

function byCase(cases, labels, figure) {
  const columns = labels.filter((label) => figuresOf(cases, label, figure).length > 0);
  const cell = (result) => (result?.failed ? 'fails' : result?.[figure] ? formats[figure](result[figure]) : '');
  const rows = cases.map(({ name, results }) => [code(name), ...columns.map((label) => cell(results[label]))]);
  return columns.length > 0 && table(['Case', ...columns], rows);
}

function losses(cases, labels) {
  const lostTo = (label, speedOf) => {
    const lost = cases.filter(({ results }) => speedOf(results) > results.jz?.speed);
    const list = lost.map(({ name, results }) => `${code(name)} (${formats.speed(results.jz.speed / speedOf(results))})`);
    return lost.length > 0 ? [`- Against ${label}: ${list.join(', ')}`] : [];
  };
  const peers = labels.filter((label) => !/^jz( -| on|$)| -Oz$/.test(label));
  const lines = [lostTo('Node', () => 1), peers.map((label) => lostTo(label, (results) => results[label]?.speed))].flat(2);
  return lines.length > 0 && `Where jz loses, with its speed against the winner:\n\n${lines.join('\n')}`;
}

function section({ name, cases }, labels) {
  const titles = { speed: 'Speed', bytes: 'Size', compileMs: 'Compile time' };
  const tables = Object.entries(titles).map(([figure, title]) => [`${title} by case`, byCase(cases, labels, figure)]);
  const failures = cases.flatMap(({ name, results }) =>
    labels.flatMap((label) => (results[label]?.failed ? `- ${label}, ${code(name)}: ${code(results[label].failed)}` : [])),
  );
  const details = [...tables, ['Failures', failures.join('\n')]].map(([title, text]) => text && folded(title, text));
  return [`### ${name}`, summary(cases, labels), losses(cases, labels), ...details].filter(Boolean);
}

export function tables({ node, machine, date, suites }, labels) {
  const chart = "![Each engine's speed against Node, by suite](benchmarks.svg)";
  const setting = `Measured on ${date} against Node ${node}, on ${machine}.`;
  return [setting, chart, ...suites.flatMap((suite) => section(suite, labels))].join('\n\n');
}
