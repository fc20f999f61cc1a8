// Merges a case's results into `bench/results.json`, and draws the tables and the chart in `docs/` from that file.

import fs from 'node:fs';
import os from 'node:os';
import { chart } from './chart.js';
import { inRoot, readJson } from './files.js';
import { suites } from './suites.js';
import { tables } from './tables.js';

const RESULTS = inRoot('bench/results.json');
const PAGE = inRoot('docs/benchmarks.md');
const GENERATED = /(?<=<!-- results: start -->)[^]*(?=<!-- results: end -->)/;

/** The recorded results, which must be from this machine and this Node to be merged with new ones. */
export function openRecord() {
  const here = { node: process.versions.node, machine: `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores` };
  if (!fs.existsSync(RESULTS)) return { ...here, suites: [] };
  const record = readJson(RESULTS);
  if (record.node === here.node && record.machine === here.machine) return record;
  console.error(`bench/results.json is from Node ${record.node} on ${record.machine}; this run replaces it.`);
  return { ...here, suites: [] };
}

function merged(earlier = {}, later = {}) {
  const results = { ...earlier };
  for (const [label, result] of Object.entries(later)) {
    // A run need not take every figure: a build from the cache keeps its compile time.
    results[label] = result.failed || earlier[label]?.failed ? result : { ...earlier[label], ...result };
  }
  return results;
}

/** The record with one more case, in the order of the suites and without cases that no longer exist. */
export function withCase(record, job, results) {
  const known = new Map(record.suites.flatMap(({ cases }) => cases.map((entry) => [entry.name, entry.results])));
  known.set(job.name, merged(known.get(job.name), results));
  const recorded = (cases) => cases.flatMap(({ name }) => (known.has(name) ? { name, results: known.get(name) } : []));
  return {
    node: record.node,
    machine: record.machine,
    date: new Date().toISOString().slice(0, 10),
    suites: suites.map(({ name, cases }) => ({ name, cases: recorded(cases) })).filter(({ cases }) => cases.length > 0),
  };
}

export function save(record, labels) {
  fs.writeFileSync(RESULTS, `${JSON.stringify(record, null, 2)}\n`);
  const page = fs.readFileSync(PAGE, 'utf8');
  if (!GENERATED.test(page)) throw new Error('docs/benchmarks.md has lost the markers around its results');
  fs.writeFileSync(PAGE, page.replace(GENERATED, () => `\n\n${tables(record, labels)}\n\n`));
  fs.writeFileSync(inRoot('docs/benchmarks.svg'), chart(record, labels));
}
