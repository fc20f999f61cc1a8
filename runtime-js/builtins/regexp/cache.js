// Programs often build the same pattern again and again, because engines cache what they compile. This cache holds
// programs weakly, so a collection drops those that nothing else uses.

import { EPHEMERON } from '../kinds.js';
import { compile } from './compiler.js';

/** A pattern is in either entry of a pair. */
const ENTRY_COUNT = 64;

/** @type {{ $key: import('./program.js').Program | undefined }[]} */
const entries = [];
while ($arrayLength(entries) < ENTRY_COUNT) {
  const entry = $create(EPHEMERON, null);
  entry.$key = undefined;
  entry.$value = undefined;
  $append(entries, entry);
}

/**
 * @param {string} source
 * @param {string} flags
 */
export function compileCached(source, flags) {
  'use shared';
  const pair = ($stringHash(source) * 2) & (ENTRY_COUNT - 1);
  const newer = $item(entries, pair);
  const older = $item(entries, pair + 1);
  const first = newer.$key;
  if (first !== undefined && first.source === source && first.givenFlags === flags) return first;
  const second = older.$key;
  if (second !== undefined && second.source === source && second.givenFlags === flags) return second;
  const program = compile(source, flags);
  older.$key = first;
  newer.$key = program;
  return program;
}
