// Measures one case: builds it with each engine, and then calls all of the sides in turns.

import fs from 'node:fs';
import { build } from './build.js';
import { node } from './engines.js';
import { inRoot } from './files.js';
import { startSide } from './side.js';

const WARM_UPS = 4;
// A rival this many times slower than Node gets only a few calls.
const SLOW = 5;
const SLOW_CALLS = 3;

const reports = (engine, figure) => engine.reports?.includes(figure) ?? true;
const best = (times) => Math.min(...(times.length > WARM_UPS ? times.slice(WARM_UPS) : times));

function buildAll(job, engines, rebuild) {
  const builds = new Map();
  const built = (engine) => {
    if (!builds.has(engine)) {
      const earlier = engine.after && built(engine.after);
      const again = rebuild && reports(engine, 'compileMs');
      const isDone = earlier?.failed || !engine.compile;
      builds.set(engine, isDone ? earlier : build(engine, { ...job, earlier: earlier?.file }, again));
    }
    return builds.get(engine);
  };
  return engines.map((engine) => ({ engine, ...built(engine), times: [] }));
}

function isFinished({ engine, failed, times }, reference) {
  if (failed) return true;
  if (!reports(engine, 'speed')) return times.length > 0;
  return engine.rival && times.length === SLOW_CALLS && best(times) > SLOW * best(reference.times);
}

async function callInTurns(job, reference, entries, { calls, clock }) {
  try {
    for (let call = 0; call < calls; call++) {
      for (const entry of [reference, ...entries]) {
        if (isFinished(entry, reference)) continue;
        entry.side ??= startSide(entry.engine.serve(job, entry.file), clock);
        try {
          entry.times.push(await entry.side.call(job));
        } catch (error) {
          if (entry === reference) throw new Error(`${job.name} fails in Node: ${error.message}`, { cause: error });
          entry.failed = error.message;
          entry.noteFailure?.(error.message);
        }
      }
    }
  } finally {
    await Promise.all([reference, ...entries].map(({ side }) => side?.stop()));
  }
}

/** Each engine's result by its label, and Node's time. With no `rounds`, results are checked and not timed. */
export async function measure(job, engines, { rounds, clock, rebuild }) {
  const entries = buildAll(job, engines, rebuild);
  const reference = { engine: node, times: [] };
  await callInTurns(job, reference, entries, { calls: rounds ? WARM_UPS + rounds : 1, clock });

  const resultOf = ({ engine, failed, file, compileMs, times }) => {
    if (failed) return { failed };
    const figures = {
      speed: rounds && Number((best(reference.times) / best(times)).toPrecision(3)),
      bytes: fs.statSync(inRoot(file)).size,
      compileMs: rounds && compileMs && Number(compileMs.toFixed(1)),
    };
    return Object.fromEntries(Object.entries(figures).filter(([figure, value]) => value && reports(engine, figure)));
  };
  const results = Object.fromEntries(entries.map((entry) => [entry.engine.label, resultOf(entry)]));
  return { results, nodeMs: best(reference.times) };
}
