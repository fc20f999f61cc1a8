// The results as Markdown.

import { figuresOf, formats, geomean, labelsIn, rightOf } from './figures.js';
import { counterpartOf, isOnWasmtime, isOurs } from './labels.js';

const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (head, rows) => [row(head), `|---|${'--:|'.repeat(head.length - 1)}`, ...rows.map(row)].join('\n');
const folded = (title, text) => `<details><summary>${title}</summary>\n\n${text}\n\n</details>`;
const code = (text) => `\`${text.replaceAll('`', "'")}\``;

/** An engine's geomean, and jz's over the same cases, since engines differ in which they get right. */
function mean(cases, label, figure) {
  const having = cases.filter(({ results }) => results[label]?.[figure]);
  if (having.length === 0) return '';
  const [theirs, ours] = [label, counterpartOf(label)].map((engine) => figuresOf(having, engine, figure));
  const format = (values) => formats[figure](geomean(values));
  const standsAlone = label === counterpartOf(label) || ours.length < theirs.length;
  return standsAlone ? format(theirs) : `${format(theirs)} (${format(ours)})`;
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
  const lostTo = (ours, rival) => {
    const list = cases.flatMap(({ name, results }) => {
      const ratio = results[ours]?.speed / (rival === 'Node' ? 1 : results[rival]?.speed);
      return ratio < 1 ? `${code(name)} (${formats.speed(ratio)})` : [];
    });
    return list.length > 0 ? `- ${ours === 'jz' ? 'Against' : `${ours}, against`} ${rival}: ${list.join(', ')}` : [];
  };
  const peers = labels.filter((label) => !isOurs(label) && !label.endsWith(' -Oz'));
  const lines = [...new Set(labels.map(counterpartOf))].flatMap((ours) =>
    ['Node', ...peers.filter((peer) => counterpartOf(peer) === ours)].flatMap((rival) => lostTo(ours, rival)),
  );
  return lines.length > 0 && `Where jz loses, with its speed against the winner:\n\n${lines.join('\n')}`;
}

function section({ name, cases }, labels) {
  const tables = [
    ['Speed by case', byCase(cases, labels.filter((label) => !isOnWasmtime(label)), 'speed')],
    ['Speed by case on wasmtime', byCase(cases, labels.filter(isOnWasmtime), 'speed')],
    ['Size by case', byCase(cases, labels, 'bytes')],
    ['Compile time by case', byCase(cases, labels, 'compileMs')],
  ];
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
