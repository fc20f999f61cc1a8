// How the instances in one imported memory, on any threads, divide it. A table at its start has the owner of each page:
// the number of the instance's first page, or 0. An instance writes only to its own.

import { LINE_SHIFT } from './cells.js';

const PAGE_SHIFT = 16;
const PAGE_LINES = 1 << (PAGE_SHIFT - LINE_SHIFT);
const OWNERS = 1024;
const FIRST_PAGE = 2;
const MAX_PAGES = 0xc000;

/** The end of the highest pages that this instance has claimed. @type {u32} */
let claimedEnd = 0;
/** How many pages its heap has. @type {u32} */
let heapPages = 0;
/** The bytes below the heap's end that the last collection found to be others'. @type {u32} */
export let foreignBytes = 0;

/** Returns the former owner. @param {u32} page @param {u32} expected @param {u32} owner @returns {u32} */
function replaceOwner(page, expected, owner) {
  const entry = OWNERS + (page << 1);
  if ($isShared()) return $atomicCompareExchangeU16(entry, expected, owner);
  const former = $loadU16(entry);
  if (former === expected) $storeU16(entry, 0, owner);
  return former;
}

/** @param {u32} start @param {u32} end @param {u32} owner */
function giveBack(start, end, owner) {
  for (; start < end; start++) replaceOwner(start, owner, 0);
}

/** @param {u32} pages @returns {boolean} */
function reach(pages) {
  if (pages <= $memorySize()) return true;
  if (!$isShared()) return $memoryGrow(pages - $memorySize()) !== -1;
  // Growing by nothing gives the size that other threads have made it.
  const size = $memoryGrow(0);
  return pages <= size || $memoryGrow(pages - size) !== -1 || pages <= $memoryGrow(0);
}

/**
 * Claims the first run from a page on that has `count` pages, and room for a line table that covers its end.
 * @param {u32} start @param {u32} count @returns {u32} Its first page, or 0.
 */
function claim(start, count) {
  let page = start;
  for (;;) {
    const owner = $base() === 0 ? start : $base() >>> PAGE_SHIFT;
    const end = start + count + ((start + count) >>> LINE_SHIFT) + 1;
    if (page < claimedEnd) page = claimedEnd;
    const first = page;
    if (end > MAX_PAGES) return 0;
    while (page < end && replaceOwner(page, 0, owner) === 0) page++;
    if (page >= end && reach(end)) {
      heapPages += page - first;
      claimedEnd = page;
      return start;
    }
    giveBack(first, page, owner);
    if (page >= end) return 0;
    start = ++page;
  }
}

/** Returns the base of zeroed pages, or traps. @param {u32} count @returns {u32} */
export function claimStatics(count) {
  const base = claim(FIRST_PAGE, count) << PAGE_SHIFT;
  if (base === 0) throw undefined;
  heapPages = 0;
  $memoryFill(base, 0, count << PAGE_SHIFT);
  return base;
}

/** Adds the base to every address in the static data. */
export function relocate() {
  for (let entry = $relocations(); $loadU32(entry) !== 0; entry += 4) {
    const place = $base() + $loadU32(entry);
    $storeU32(place, 0, $loadU32(place) + $base());
  }
}

/**
 * Finds room for the heap to go on, and after that for the collector's tables.
 * @param {u32} heapEnd @param {u32} bytes @returns {u32} Where that starts, which may be past a gap, or 0.
 */
export function claimHeap(heapEnd, bytes) {
  const added = (bytes >>> PAGE_SHIFT) + 1;
  const page = heapEnd >>> PAGE_SHIFT;
  const start = claim(page, added + ((heapPages + added) >>> 2) + 2);
  return start === page ? heapEnd : start << PAGE_SHIFT;
}

/** Marks the lines of the pages in the heap's span that are not this instance's. @param {u32} lines @param {u32} heapEnd */
export function markForeign(lines, heapEnd) {
  foreignBytes = 0;
  for (let page = $heapStart() >>> PAGE_SHIFT; page < heapEnd >>> PAGE_SHIFT; page++) {
    if ($loadU16(OWNERS + (page << 1)) === $base() >>> PAGE_SHIFT) continue;
    // The line before goes too, as a cell's bytes lie a little past its address.
    $memoryFill(lines + page * PAGE_LINES - 1, 1, PAGE_LINES + 1);
    foreignBytes += 1 << PAGE_SHIFT;
  }
}

/** Gives up all pages. The instance must not run again. */
export function vacate() {
  const first = $base() >>> PAGE_SHIFT;
  // The first page goes last, so that no other instance has the same number meanwhile.
  giveBack(first + 1, claimedEnd, first);
  giveBack(first, first + 1, first);
}
