// Marks the live cells, and the lines that they touch. Nothing moves, and dead cells are never visited.
//
// - A cell is marked when its mark byte is the current colour, which runs from 1 to 255. New cells have 0.
//   Two colours would not do, because the engine's stack may overflow halfway through a collection.
// - Static cells count as marked, and all that can point into the heap are scanned as roots.
// - A cell is pushed once and takes at least 16 bytes, which bounds the mark stack by a quarter of the heap.

import {
  BUFFER, BUFFER_ROOM, CAPACITY, DETAIL, EPHEMERON, FIRST_BRAND, FUNCTION, HEADER, ITEMS, KIND, LINE_SHIFT, MARK, OWNER,
  OWN_UNITS, PARTNER, PROTO, REF_TAG, SLOTS, STORAGE, STRING_LENGTH, TABLE,
} from './cells.js';

/** @type {u32} */
let colour = 1;
/** A byte for each line, from address 0. @type {u32} */
let lineTable = 0;
/** @type {u32} */
let liveBytes = 0;
/** The ephemerons whose keys are not known to live, linked through their unused `TABLE` field. @type {u32} */
let pendingEphemerons = 0;

/** Fills the line table, which starts at the heap's end. @param {u32} heapEnd @returns {u32} The live bytes. */
export function markLive(heapEnd) {
  colour = (colour % 255) + 1;
  if ($hasEphemerons()) pendingEphemerons = 0;
  lineTable = heapEnd + HEADER;
  $memoryFill(lineTable, 0, heapEnd >>> LINE_SHIFT);
  const bottom = (lineTable + (heapEnd >>> LINE_SHIFT) + 3) & -4;
  let top = bottom;
  // The shadow stack holds each `any` with `REF_TAG` taken out of its upper half.
  const stackEnd = $gatherRoots();
  for (let root = $stackStart(); root !== stackEnd; root += 8) {
    if ($loadU32(root, 4) === 0) top = visit($loadU32(root), top);
  }
  for (let cell = $tracedStart(); cell !== $tracedEnd(); cell = valuesEnd(cell)) top = scan(cell, top);
  liveBytes = 0;
  drain(bottom, top);
  if ($hasEphemerons()) resolveEphemerons(bottom);
  return liveBytes;
}

/** @param {u32} cell A storage or an object. @returns {u32} */
function valuesEnd(cell) {
  if ($loadU8(cell, KIND) === STORAGE) return cell + ITEMS + ($loadU32(cell, CAPACITY) << 3);
  return cell + SLOTS + ($loadU16(cell, DETAIL) << 3);
}

/** @param {u32} bottom @param {u32} top */
function drain(bottom, top) {
  while (top !== bottom) top = scan($loadU32(top - 4), top - 4);
}

/** Marks and pushes a cell that is not marked yet. @param {u32} cell @param {u32} top @returns {u32} The new top. */
function visit(cell, top) {
  if (cell < $heapStart() || $loadU8(cell, MARK) === colour) return top;
  $storeU8(cell, MARK, colour);
  $storeU32(top, 0, cell);
  return top + 4;
}

/** Visits what a cell points to, and marks its lines. @param {u32} cell @param {u32} top @returns {u32} */
function scan(cell, top) {
  const kind = $loadU8(cell, KIND);
  let start = cell;
  let end = cell + OWN_UNITS;
  if (kind < STORAGE) {
    const owner = $loadU32(cell, OWNER);
    if (owner === 0) end += $loadU32(cell, STRING_LENGTH) << ($loadU16(cell, DETAIL) >>> 15);
    else top = visit(owner, top);
  } else {
    let value = cell + ITEMS;
    end = valuesEnd(cell);
    if (kind !== STORAGE) {
      value = cell + SLOTS;
      top = visit($loadU32(cell, TABLE), visit($loadU32(cell, PROTO), top));
    }
    if ($hasEphemerons() && kind === EPHEMERON) {
      value += 16;
      $storeU32(cell, TABLE, pendingEphemerons);
      pendingEphemerons = cell;
    } else if (kind - FUNCTION < FIRST_BRAND - FUNCTION) {
      start -= HEADER;
      top = visit($loadU32(cell, PARTNER), top);
    }
    for (; value !== end; value += 8) {
      if ($loadU32(value, 4) === REF_TAG) top = visit($loadU32(value), top);
    }
    if (kind === BUFFER) end += $loadU32(cell, BUFFER_ROOM);
  }
  end -= HEADER;
  liveBytes += end - start;
  const last = lineTable + ((end - 1) >>> LINE_SHIFT);
  let line = lineTable + (start >>> LINE_SHIFT);
  $storeU8(last, 0, 1);
  do $storeU8(line++, 0, 1);
  while (line < last);
  return top;
}

/**
 * Marks the values of ephemerons with live keys until no more come to life, and clears the rest.
 * @param {u32} bottom
 */
function resolveEphemerons(bottom) {
  for (let progress = true; progress; ) {
    progress = false;
    let next = pendingEphemerons;
    pendingEphemerons = 0;
    while (next !== 0) {
      const cell = next;
      const key = $loadU32(cell, SLOTS);
      next = $loadU32(cell, TABLE);
      if ($loadU32(cell, SLOTS + 4) !== REF_TAG || key < $heapStart() || $loadU8(key, MARK) === colour) {
        $storeU32(cell, TABLE, 0);
        if ($loadU32(cell, SLOTS + 12) === REF_TAG) drain(bottom, visit($loadU32(cell, SLOTS + 8), bottom));
        progress = true;
      } else {
        $storeU32(cell, TABLE, pendingEphemerons);
        pendingEphemerons = cell;
      }
    }
  }
  while (pendingEphemerons !== 0) {
    const cell = pendingEphemerons;
    pendingEphemerons = $loadU32(cell, TABLE);
    $storeU32(cell, TABLE, 0);
    $storeU64(cell, SLOTS, undefined);
    $storeU64(cell, SLOTS + 8, undefined);
  }
}
