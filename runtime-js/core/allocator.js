// Allocation bumps a pointer through a run of free lines. Other runs wait in lists, one for each power of two.
//
// - Addresses here are those of cells without a prefix: the bytes lie `HEADER` further on.
// - What is allocated is not zeroed. It must be a valid cell before the next allocation, or be unreachable.
// - Past the heap's end lies room for the collector's line table and for the deepest possible mark stack, so a
//   collection cannot run out of memory. Most of that room is never touched.

import { HEADER, LINE, LINE_SHIFT } from './cells.js';
import { markLive } from './collector.js';
import { outOfMemoryError } from './errors.js';
import { claimHeap, foreignBytes, markForeign } from './pages.js';

const RUN_NEXT = HEADER;
const RUN_END = HEADER + 4;
const MAX_HEAP_END = 0xc0000000;
/** A cell of this size that does not fit at the pointer gets lines of its own, away from small ones that outlive it. */
const LARGE = 1024;
/** How much of a run the pointer takes at a time. */
const CHUNK = 16 << 10;
/** The least that a collection leaves free. */
const MIN_FREE = 4 << 20;
/** Up to this many live bytes, a collection leaves twice as many free; beyond it, as many. */
const ROOMY_LIMIT = 64 << 20;

/** @type {u32} */
export let bump = 0;
/** @type {u32} */
export let limit = 0;
/** @type {u32} */
let heapEnd = 0;
/** The bytes in the lines that the last sweep found in use. @type {u32} */
let occupied = 0;
/** The bytes in the listed runs. @type {u32} */
let spare = 0;
/** What `refillSimply` has handed out since the last collection, and how much it may before the next. @type {u32} */
let served = 0;
/** @type {u32} */
let allowance = MIN_FREE;

/** @param {u32} size A multiple of 8, at least 16. @returns {u32} */
export function allocate(size) {
  'use quiet';
  const cell = bump;
  if (size > limit - cell) return refill(size);
  bump = cell + size;
  return cell;
}

/** Allocates from another run. @param {u32} size @returns {u32} */
export function refill(size) {
  'use quiet';
  'use cold';
  let run = $gcStress() ? 0 : takeRun(size);
  if (run === 0) run = collectAndGrow(size);
  if (run === 0) throw outOfMemoryError;
  const runEnd = $loadU32(run, RUN_END);
  let end = (run + size + LINE - 1) & -LINE;
  if (size < LARGE && !$gcStress()) {
    bump = run + size;
    limit = end = runEnd - run > CHUNK ? run + CHUNK : runEnd;
  }
  release(end, runEnd);
  return run;
}

/** Collects now. @returns {f64} The bytes in live cells that were allocated since start-up. */
export function collectGarbage() {
  if (heapEnd === 0) return 0;
  const live = markLive(heapEnd);
  release(sweep(), heapEnd);
  return $f64_convert_i32_u(live);
}

/**
 * Stands in for `refill` in a module that rewinds and never collects.
 * @param {u32} size @returns {u32}
 */
export function extend(size) {
  'use quiet';
  'use cold';
  const cell = bump;
  const pages = ((cell + size + LINE) >>> 16) + 1;
  if (size > MAX_HEAP_END - cell || (pages > $memorySize() && $memoryGrow(pages - $memorySize()) === -1)) {
    throw outOfMemoryError;
  }
  bump = cell + size;
  limit = ($memorySize() << 16) - LINE;
  return cell;
}

/**
 * Stands in for `refill` at `-Os`. It keeps no lists: the pointer moves up through the line table that the last
 * collection left, and passes the runs that are too short.
 * @param {u32} size @returns {u32}
 */
export function refillSimply(size) {
  'use quiet';
  'use cold';
  if (heapEnd === 0) heapEnd = limit = $heapStart();
  if ($gcStress()) collectSimply();
  for (let hasCollected = false; ; hasCollected = true) {
    let start = limit;
    let end = start;
    for (; end < heapEnd; end += LINE) {
      if ($loadU8(heapEnd + (end >>> LINE_SHIFT), HEADER) === 0) continue;
      if (end - start >= size) break;
      start = end + LINE;
    }
    if (end - start < size && (hasCollected || served < allowance)) {
      if (!grow(size + (end >>> 2))) grow(size - (end - start));
      end = heapEnd;
    }
    if (end - start >= size) {
      served += end - start;
      bump = $gcStress() ? end : start + size;
      limit = end;
      return start;
    }
    if (hasCollected) throw outOfMemoryError;
    collectSimply();
  }
}

/** Stands in for `collectGarbage` beside `refillSimply`. @returns {f64} */
export function collectSimply() {
  if (heapEnd <= $heapStart()) return 0;
  // The table is not to be trusted if the engine's stack overflows meanwhile.
  bump = limit = heapEnd;
  const live = markLive(heapEnd);
  bump = limit = $heapStart();
  served = 0;
  allowance = live + ($tracedEnd() + MIN_FREE);
  return $f64_convert_i32_u(live);
}

/** @param {u32} size @returns {u32} A run that holds `size` bytes, or 0. */
function collectAndGrow(size) {
  // What is still listed was of no use, and may not be next time.
  const unusable = spare;
  let tail = $heapStart();
  if (heapEnd === 0) {
    heapEnd = tail;
  } else {
    markLive(heapEnd);
    tail = sweep();
  }
  let run = takeRun(size);
  // In an imported memory the heap may go on after a gap, so its tail cannot be counted on.
  if ($isRelocatable()) {
    release(tail, heapEnd);
    if (run === 0) run = takeRun(size);
    tail = heapEnd;
  }
  const needed = run === 0 && size > heapEnd - tail ? size - (heapEnd - tail) : 0;
  const work = occupied + $tracedEnd() - ($isRelocatable() ? $base() + foreignBytes : 0);
  const wanted = $gcStress() ? 0 : work + (work < ROOMY_LIMIT ? work : ROOMY_LIMIT) + MIN_FREE + size;
  const unmarked = heapEnd - $heapStart() - occupied;
  const free = unmarked > unusable ? unmarked - unusable : 0;
  // Growing only well below the aim keeps the steps large.
  let extra = free < wanted - (wanted >>> 2) ? wanted - free : 0;
  while (extra > needed && !grow(extra)) extra >>>= 1;
  if (extra <= needed && needed !== 0) grow(needed);
  if (!$isRelocatable()) release(tail, heapEnd);
  return run !== 0 ? run : takeRun(size);
}

/** @param {u32} bytes @returns {boolean} */
function grow(bytes) {
  if (bytes > MAX_HEAP_END - heapEnd) return false;
  if ($isRelocatable()) return growByClaim(bytes);
  const end = (heapEnd + bytes + LINE - 1) & -LINE;
  const pages = ((end + (end >>> LINE_SHIFT) + ((end - $heapStart()) >>> 2) + LINE) >>> 16) + 1;
  if (pages > $memorySize() && $memoryGrow(pages - $memorySize()) === -1) return false;
  heapEnd = end;
  return true;
}

/** The same, and it lists what it adds. @param {u32} bytes @returns {boolean} */
function growByClaim(bytes) {
  const start = claimHeap(heapEnd, bytes);
  if (start === 0) return false;
  heapEnd = (start + bytes + LINE - 1) & -LINE;
  release(start, heapEnd);
  return true;
}

/** Lists the runs of unmarked lines, but for the one at the heap's end. @returns {u32} Where that one starts. */
function sweep() {
  $memoryFill($freeLists(), 0, 128);
  const lines = heapEnd + HEADER;
  const first = lines + ($heapStart() >>> LINE_SHIFT);
  let line = lines + (heapEnd >>> LINE_SHIFT);
  let tail = 0;
  bump = limit = occupied = spare = 0;
  if ($isRelocatable()) markForeign(lines, heapEnd);
  // Downwards, so that each list ends up in order of address. A marked line below the first stops the scan.
  $storeU8(first - 1, 0, 1);
  do {
    const end = (line - lines) << LINE_SHIFT;
    while ($loadU64(line - 8) === 0n) line -= 8;
    while ($loadU8(line - 1) === 0) line--;
    const start = (line - lines) << LINE_SHIFT;
    if (tail === 0) tail = start;
    else release(start, end);
    const used = line;
    while (line !== first && $loadU8(line - 1) !== 0) line--;
    occupied += (used - line) << LINE_SHIFT;
  } while (line !== first);
  return tail;
}

/** @param {u32} start @param {u32} end */
function release(start, end) {
  if (start >= end) return;
  spare += end - start;
  const list = $freeLists() + ($i32_clz(end - start) << 2);
  $storeU32(start, RUN_NEXT, $loadU32(list));
  $storeU32(start, RUN_END, end);
  $storeU32(list, 0, start);
}

/** Tries the first run of each list, from the shortest that might do. @param {u32} size @returns {u32} */
function takeRun(size) {
  for (let list = $freeLists() + ($i32_clz(size | LINE) << 2); list >= $freeLists(); list -= 4) {
    const run = $loadU32(list);
    if (run !== 0 && $loadU32(run, RUN_END) - run >= size) {
      $storeU32(list, 0, $loadU32(run, RUN_NEXT));
      spare -= $loadU32(run, RUN_END) - run;
      return run;
    }
  }
  return 0;
}
