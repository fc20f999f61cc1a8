// The benchmark page, from `bench/results.json`. It shows every case, and names whatever beats jz in each.

import { counterpartOf, isOurs } from '../../bench/harness/labels.js';
import { formatBytes, formatRatio, formatTime } from '../src/format.js';
import { codeBlock, html, page, segments } from './html.js';

/** @typedef {{ speed?: number, bytes?: number, compileMs?: number, failed?: string }} Result */
/** @typedef {{ name: string, results: Record<string, Result | undefined> }} Case */
/** @typedef {{ name: string, cases: Case[] }} Suite */
/** @typedef {{ node?: string, machine?: string, date?: string, suites: Suite[] }} Results */

/**
 * @typedef {object} Metric
 * @property {'speed' | 'bytes' | 'compileMs'} key
 * @property {string} label
 * @property {string} meaning
 * @property {(value: number) => string} format
 * @property {(value: number, other: number) => boolean} beats
 */

/** @type {Metric[]} */
const METRICS = [
  {
    key: 'speed',
    label: 'Speed',
    meaning: 'Speed as a multiple of Node’s; more is better',
    format: formatRatio,
    beats: (a, b) => a > b,
  },
  {
    key: 'bytes',
    label: 'Size',
    meaning: 'Size of the output; less is better',
    format: formatBytes,
    beats: (a, b) => a < b,
  },
  {
    key: 'compileMs',
    label: 'Compile time',
    meaning: 'Time to compile; less is better',
    format: formatTime,
    beats: (a, b) => a < b,
  },
];

/** @param {number[]} values */
const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** @param {Case[]} cases */
const count = ({ length }) => `${length} ${length === 1 ? 'case' : 'cases'}`;

/** A name breaks neither at a flag's hyphen nor, in a list, at a space. */
const unbroken = (/** @type {string} */ text) => html`<span class="unbroken">${text}</span>`;

/** @type {(items: unknown[], separator: string) => unknown[]} */
const joined = (items, separator) => items.flatMap((item, index) => (index ? [separator, item] : [item]));

/** @type {(item: Case, engine: string, metric: Metric) => number | undefined} */
const figure = ({ results }, engine, { key }) => results[engine]?.[key] ?? undefined;

/**
 * What beats jz in a case, of Node and the compilers in its runtime. Where jz failed, all that ran do.
 * @param {Case} item
 * @param {string} jz Its label in that runtime.
 * @param {Metric} metric
 */
function winners(item, jz, metric) {
  const hasFailed = item.results[jz]?.failed !== undefined;
  const ours = figure(item, jz, metric);
  const rivals = Object.keys(item.results).filter((engine) => !isOurs(engine) && counterpartOf(engine) === jz);
  const figures = new Map(rivals.map((engine) => [engine, figure(item, engine, metric)]));
  if (metric.key === 'speed') figures.set('Node', 1);
  return [...figures]
    .filter(([, value]) => value !== undefined && (hasFailed || (ours !== undefined && metric.beats(value, ours))))
    .map(([engine]) => engine);
}

/** @type {(item: Case, engine: string, metric: Metric) => unknown} */
function cell(item, engine, metric) {
  const failed = item.results[engine]?.failed;
  if (failed !== undefined) return html`<td class="failed"><details><summary>failed</summary>${failed}</details></td>`;
  const value = figure(item, engine, metric);
  if (value === undefined) return html`<td class="absent">–</td>`;
  return html`<td class="${metric.key === 'speed' && value < 1 && 'slow'}">${metric.format(value)}</td>`;
}

/**
 * Each engine's geomean. Engines fail different cases, so a note compares it with jz on those that both ran.
 * @type {(cases: Case[], engines: string[], metric: Metric) => unknown}
 */
function chart(cases, engines, metric) {
  /** @type {(engine: string, among: Case[]) => number[]} */
  const figuresOf = (engine, among) => among.flatMap((item) => figure(item, engine, metric) ?? []);
  const rows = engines.flatMap((engine) => {
    const measured = cases.filter((item) => figure(item, engine, metric) !== undefined);
    if (measured.length === 0) return [];
    let note = `${measured.length} of ${count(cases)}`;
    const jz = counterpartOf(engine);
    const shared = measured.filter((item) => figure(item, jz, metric) !== undefined);
    if (shared.length > 0 && shared.length < Math.max(measured.length, figuresOf(jz, cases).length)) {
      const [theirs, ours] = [engine, jz].map((name) => metric.format(geomean(figuresOf(name, shared))));
      note += `; where both ran, ${theirs} to jz’s ${ours}`;
    }
    return { engine, mean: geomean(figuresOf(engine, measured)), note };
  });
  if (metric.key === 'speed') rows.push({ engine: 'Node', mean: 1, note: 'the baseline' });
  const longest = Math.max(...rows.map(({ mean }) => mean));
  return rows.map(
    ({ engine, mean, note }) => html`
    <div class="lane ${isOurs(engine) ? 'wasm' : engine === 'Node' ? 'js' : 'rival'}">
      <span>${engine} <small>${note}</small></span><span class="time">${metric.format(mean)}</span>
      <span class="track"><span class="bar" style="width: ${((100 * mean) / longest).toFixed(1)}%"></span></span>
    </div>`,
  );
}

/** @type {(suite: Suite, metric: Metric) => string} */
const anchorOf = ({ name }, { key }) => `${key}-${name.toLowerCase().replace(/\W+/g, '-')}`;

/**
 * jz's mean and worst case in a suite, as a link to its section.
 * @type {(suite: Suite, metric: Metric) => unknown}
 */
function headline(suite, metric) {
  const figures = suite.cases.flatMap((item) => figure(item, 'jz', metric) ?? []);
  if (figures.length === 0) return [];
  const mean = geomean(figures);
  const worst = figures.reduce((a, b) => (metric.beats(a, b) ? b : a));
  const setbacks = {
    'slower than Node': metric.key === 'speed' ? figures.filter((speed) => speed < 1).length : 0,
    failed: suite.cases.filter(({ results }) => results.jz?.failed !== undefined).length,
  };
  const notes = Object.entries(setbacks).flatMap(([label, number]) => (number ? `${number} ${label}` : []));
  const note = [count(suite.cases), ...notes, `worst ${metric.format(worst)}`].join(', ');
  return html`
    <a class="panel headline" href="#${anchorOf(suite, metric)}">
      <span class="ratio ${metric.key === 'speed' && mean < 1 && 'slower'}"><strong>${metric.format(mean)}</strong></span>
      <b>${suite.name}</b><span class="note">${note}</span>
    </a>`;
}

/**
 * The cases that `jz` was tried on, beside the engines in its runtime.
 * @type {(suite: Suite, jz: string, engines: string[], metric: Metric) => unknown}
 */
function comparison(suite, jz, engines, metric) {
  const cases = suite.cases.filter(({ results }) => jz in results);
  const others = engines.filter((engine) => engine !== jz && counterpartOf(engine) === jz);
  const failures = cases.filter(({ results }) => results[jz]?.failed !== undefined);
  const losses = cases.filter((item) => !failures.includes(item) && winners(item, jz, metric).length > 0);
  const rows = cases.map(
    (item) => html`
    <tr class="${(losses.includes(item) || failures.includes(item)) && 'loss'}">
      <th scope="row">${item.name}</th>${cell(item, jz, metric)}
      <td class="winners">${joined(winners(item, jz, metric).map(unbroken), ', ')}</td>${others.map((engine) => cell(item, engine, metric))}
    </tr>`,
  );
  return html`
    <p class="tally">Of ${count(cases)}, ${jz} loses ${losses.length} and fails ${failures.length}.</p>
    <div class="panel table" tabindex="0" role="region" aria-label="${suite.name}, ${jz}: ${metric.label}"><table>
      <thead><tr>
        <th scope="col">Case</th><th scope="col">${jz}</th><th scope="col" class="winners">Loses to</th>
        ${others.map((engine) => html`<th scope="col">${joined(engine.split(' ').map(unbroken), ' ')}</th>`)}
      </tr></thead>
      <tbody>${rows}</tbody>
    </table></div>`;
}

/** @type {(suite: Suite, metric: Metric) => unknown} */
function suiteSection(suite, metric) {
  const { name, cases } = suite;
  const hasColumn = (/** @type {string} */ engine) => cases.some((item) => figure(item, engine, metric) !== undefined);
  const failsAll = (/** @type {string} */ engine) => cases.every(({ results }) => !results[engine] || results[engine].failed);
  const tried = new Set(cases.flatMap(({ results }) => Object.keys(results)));
  const engines = ['jz', ...[...tried].filter((engine) => engine !== 'jz' && (hasColumn(engine) || failsAll(engine)))];
  return html`
  <section class="suite" id="${anchorOf(suite, metric)}">
    <h2>${name}</h2>
    <div class="panel padded lanes">${chart(cases, engines, metric)}</div>
    ${[...new Set(engines.map(counterpartOf))].map((jz) => comparison(suite, jz, engines, metric))}
  </section>`;
}

/** @param {Results} results */
function report({ node, machine, date, suites }) {
  const labels = Object.fromEntries(METRICS.map(({ key, label }) => [key, label]));
  return html`
  <p class="note">${[node && `Node ${node}`, machine, date].filter(Boolean).join(' · ')}</p>
  ${segments('metric', 'Measure', labels, 'speed')}
  ${METRICS.map(
    (metric) => html`
  <div class="metric" id="${metric.key}">
    <p class="note">${metric.meaning}. Means are geometric, and a dash is a figure that was not measured. A case is a loss
      if another compiler${metric.key === 'speed' && ', or Node,'} does better than jz at its default level.</p>
    <div class="headlines">${suites.map((suite) => headline(suite, metric))}</div>
    ${suites.map((suite) => suiteSection(suite, metric))}
  </div>`,
  )}`;
}

/** @param {Results | undefined} results */
export function benchmarksPage(results) {
  const missing = html`
  <section class="source">
    <h2>No results yet</h2>
    <p>This page is drawn from <code>bench/results.json</code>, which was missing when the site was built. To measure on
      your machine and build the site again:</p>
    ${codeBlock('npm run bench\nnpm run site')}
  </section>`;
  const body = html`
  <div class="intro"><h1>Benchmarks</h1><p>Every case that was run, with every loss. jz was tuned on these programs, so expect less on others.
    <code>docs/benchmarks.md</code> has the method.</p></div>
  ${results ? report(results) : missing}`;
  return page({ title: 'Benchmarks', section: 'Benchmarks', body });
}
