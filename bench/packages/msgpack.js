// Encodes records as MessagePack and decodes them.
import { encode, decode } from '@msgpack/msgpack';
import { prng, word, mixInts, mixValue } from './_util.js';

export function run(n) {
  const next = prng(226);
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: word(next), values: [next(99) / 4, next(70000), -next(99)], ok: id % 2 === 0 }));
  let h = 0;
  for (let i = 0; i < n; i++) {
    const bytes = encode({ page: i, rows });
    h = mixValue(mixInts(h, bytes), decode(bytes));
  }
  return h >>> 0;
}
