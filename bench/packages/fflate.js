// Compresses text and expands it again.
import { gzipSync, gunzipSync } from 'fflate';
import { prng, prose, asciiBytes, mixInts } from './_util.js';

export function run(n) {
  const bytes = asciiBytes(prose(prng(203), 20000));
  let h = 0;
  for (let i = 0; i < n; i++) {
    const packed = gzipSync(bytes, { level: 6, mtime: 0 });
    h = mixInts(mixInts(h, packed), gunzipSync(packed));
  }
  return h >>> 0;
}
