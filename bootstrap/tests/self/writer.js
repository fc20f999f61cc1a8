// The host's writer of messages, with a stand-in for the module.

import { ANY } from '../../../runtime-js/interop/format.js';
import { fetchMessage, writeMessage, writeValue } from '../../../runtime-js/interop/writer.js';
import { hashDouble } from './hash.js';

const WORDS = 1 << 13;

function connect() {
  const indices = Array.from({ length: 4 }, () => new Map());
  return { loans: [], lent: new Map(), first: 0, values: [], free: [], indices, untilSweep: WORDS, symbols: [[], []] };
}

export function run(index) {
  const words = new Float64Array(WORDS);
  writeMessage(connect(), () => writeValue(INPUTS[index | 0], ANY, 0));
  const size = fetchMessage(new Uint16Array(words.buffer), 0, WORDS);
  return words.subarray(0, size).reduce((hash, word) => hashDouble(word, hash), size);
}
