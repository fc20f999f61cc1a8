// Shows the time of each engine, and which is faster.

import { create, element } from './dom.js';
import { formatTime } from './format.js';

/** @typedef {'js' | 'wasm'} Engine */

/** @type {Engine[]} */
export const ENGINES = ['js', 'wasm'];

/**
 * What else the browser does, such as drawing the page, can only add to a time.
 * @param {number[]} times
 */
const best = (times) => times.toSorted((a, b) => a - b)[0];

/** @param {Record<Engine, number[]>} samples In milliseconds. The best of each engine's is shown. */
export function showTimes(samples) {
  const times = { js: best(samples.js), wasm: best(samples.wasm) };
  const longest = Math.max(times.js ?? 0, times.wasm ?? 0);
  for (const engine of ENGINES) {
    const time = times[engine];
    element(`${engine}-time`).textContent = time === undefined ? '–' : formatTime(time);
    element(`${engine}-bar`).style.width = `${(100 * time) / longest || 0}%`;
  }

  const ratio = times.js / times.wasm;
  const headline = element('ratio');
  headline.classList.toggle('slower', ratio < 1);
  if (!(ratio > 0 && ratio < Infinity)) return headline.replaceChildren(create('strong', 'absent', '?×'), ' not timed yet');
  const factor = Math.max(ratio, 1 / ratio);
  const words = ratio < 1 ? ' slower as WebAssembly' : ' faster as WebAssembly';
  headline.replaceChildren(create('strong', '', `${factor.toFixed(factor < 1.1 ? 2 : 1)}×`), words);
}

/**
 * @param {string} text
 * @param {'good' | 'bad' | ''} [tone]
 */
export function showVerdict(text, tone = '') {
  Object.assign(element('verdict'), { textContent: text, className: `verdict ${tone}` });
}
