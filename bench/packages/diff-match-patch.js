// Compares two texts.
import Differ from 'diff-match-patch';
import { prng, word, prose, mix, mixString } from './_util.js';

export function run(n) {
  const next = prng(338);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const before = prose(next, 200), after = before.split(' ').map((one) => (next(8) ? one : word(next))).join(' ');
    const differ = new Differ();
    differ.Diff_Timeout = 0;
    for (const part of differ.diff_main(before, after)) h = mixString(mix(h, part[0]), part[1]);
  }
  return h >>> 0;
}
