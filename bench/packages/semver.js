// Sorts versions and matches them against ranges.
import semver from 'semver';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(227);
  const version = () => `${next(4)}.${next(12)}.${next(20)}`;
  let h = 0;
  for (let i = 0; i < n; i++) {
    const versions = semver.sort(Array.from({ length: 60 }, () => version() + (next(5) ? '' : '-beta.' + next(4))));
    h = mixString(h, String(semver.maxSatisfying(versions, `^${version()} || ~${version()}`)));
  }
  return h >>> 0;
}
