// The other end of `src/subject.rs`. The first request gives a subject, and each later one a text to try it on.

import assert from 'node:assert/strict';
import { serve, within } from '../../bootstrap/node/serve.js';
import { instantiate } from '../../runtime-js/interop/index.js';
import { exchange } from './exchange.js';

/** A pattern may backtrack for ever. One that takes Node longer than this is passed over. */
const NODE_TIME_LIMIT = 20;
const TIME_LIMIT = 20_000;

/** @type {Record<string, any>} */
let native;
/** @type {() => { exports: Record<string, any>, takeCounts: () => number[] }} */
let start;
/** @type {ReturnType<start> | undefined} */
let compiled;

/** @param {{ source: string, module: number[], counters: number }} subject */
function load({ source, module, counters }) {
  const names = Array.from(source.matchAll(/^export function (\w+)/gm), (match) => match[1]);
  native = new Function(`'use strict';\n${source.replace(/^export /gm, '')}\nreturn { ${names} };`)();
  const code = new WebAssembly.Module(Uint8Array.from(module));
  start = () => {
    const { exports, memory, instance } = instantiate(code);
    let view = memory.Uint8Array(counters);
    assert.equal(view.buffer, memory.buffer);
    instance.exports['jz:counters'].value = view.byteOffset;
    return { exports, takeCounts: () => takeCounts((view = memory.refresh(view))) };
  };
}

/**
 * The counters that are not zero, each below its index. It clears them.
 * @param {Uint8Array} view
 */
function takeCounts(view) {
  const words = new Int32Array(view.buffer, view.byteOffset, view.length / 4);
  const counts = [];
  for (let word = 0; word < words.length; word++) {
    if (words[word] === 0) continue;
    for (let index = word * 4; index < word * 4 + 4; index++) if (view[index]) counts.push((index << 8) | view[index]);
    words[word] = 0;
  }
  return counts;
}

/** @type {(exports: Record<string, any>, text: string) => string} */
const tryOn = (exports, text) => (exports.probe ? exports.probe(text) : exchange(exports, native, text));

/** @param {string} text */
function compare(text) {
  let expected;
  try {
    expected = within(NODE_TIME_LIMIT, () => tryOn(native, text));
  } catch {
    // Shrinking also makes texts that are no programs.
    return [[], null];
  }
  // After a trap or a time-out, the next text gets a new instance.
  const current = compiled ?? start();
  compiled = undefined;
  const found = within(TIME_LIMIT, () => tryOn(current.exports, text));
  compiled = current;
  return [current.takeCounts(), found === expected ? null : [found.toWellFormed(), expected.toWellFormed()]];
}

serve((request) => (typeof request === 'string' ? compare(request) : load(request)));
