// The host's side of the codec, with a stand-in for the module.

import { Writer } from '../../../runtime-js/interop/writer.js';
import { hashDouble } from './hash.js';

const memory = new ArrayBuffer(1 << 16);
const connection = {
  units: new Uint16Array(memory),
  words: new Float64Array(memory),
  references: { sweepIfDue() {} },
  loans: {
    count: 0,
    lend() {
      return this.count++;
    },
  },
};

export function run(index) {
  const writer = new Writer(connection);
  writer.write(() => writer.value(INPUTS[index | 0]));
  const size = writer.fetch(0, connection.words.length);
  return connection.words.subarray(0, size).reduce((hash, word) => hashDouble(word, hash), size);
}
