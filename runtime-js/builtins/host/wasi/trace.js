// Where an exception has been. WASI has no backtraces, so compiled code notes each call that an exception unwinds.
// A position is an offset into the program's sources laid end to end.

import { createBytes, createWords } from '../../strings/units.js';
import { STDERR } from '../output.js';
import { writeAll } from './calls.js';

/** As `compiler/jz/src/standalone/lines.rs` writes it, or empty if it is stripped. The compiler sets it. */
export let lineTable = '';

const NEXT_LINE = 0;
const FILE = 1;
const FUNCTION = 2;
const NARROW = 3;

const MAX_FRAMES = 10;
const frames = createWords(MAX_FRAMES);
let frameCount = 0;
/** @type {any} */
let traced = undefined;
let isRethrown = false;

/** Called at each throw. An object that is thrown on, as after `finally` or at an `await`, keeps its frames. */
export function noteThrow() {
  const exception = $takeException();
  isRethrown = exception === traced && $isObject(exception) && frameCount > 0;
  if (!isRethrown) frameCount = 0;
  traced = exception;
  return 0;
}

/** @param {number} site Twice a position, plus 1 for the place of a throw. */
export function noteFrame(site) {
  'use cold';
  if (frameCount < MAX_FRAMES && !(isRethrown && site & 1)) $setElement(frames, frameCount++, site >> 1);
  return 0;
}

// The report is put together in a buffer: memory may have run out, and most programs then need no code for strings.

const line = createBytes(256);
let lineLength = 0;

/** @param {number} byte */
function put(byte) {
  'use cold';
  'use shared';
  $setElement(line, lineLength, byte);
  lineLength = (lineLength + 1) | 0;
  if (byte !== 10 && lineLength < $viewLength(line)) return;
  writeAll(STDERR, line, 0, lineLength, -1);
  lineLength = 0;
}

/** @type {(bytes: string, start: number, count: number) => void} */
function putText(bytes, start, count) {
  'use cold';
  'use shared';
  for (let index = 0; index < count; index = (index + 1) | 0) put($charCode(bytes, (start + index) | 0));
}

/** @type {(number: number, radix: number) => void} */
function putNumber(number, radix) {
  'use cold';
  'use shared';
  const rest = (number / radix) | 0;
  if (rest > 0) putNumber(rest, radix);
  putText('0123456789abcdef', (number - rest * radix) | 0, 1);
}

let cursor = 0;

function readNumber() {
  'use cold';
  'use shared';
  let number = 0;
  for (let shift = 0, byte = 0x80; byte >= 0x80; shift = (shift + 7) | 0) {
    byte = $charCode(lineTable, cursor);
    cursor = (cursor + 1) | 0;
    number |= (byte & 0x7f) << shift;
  }
  return number;
}

/** @param {number} at Of a name's length in the table. */
function putName(at) {
  'use cold';
  'use shared';
  cursor = at;
  const length = readNumber();
  putText(lineTable, cursor, length);
}

/** @param {number} position */
function putPlace(position) {
  'use cold';
  let name = 0;
  let file = 0;
  let lineNumber = 0;
  let lineStart = 0;
  cursor = 0;
  for (let at = 0; cursor < $stringLength(lineTable); ) {
    const row = readNumber();
    at = (at + (row >> 2)) | 0;
    if (at > position) break;
    const kind = row & 3;
    if (kind === NEXT_LINE) {
      lineNumber = (lineNumber + 1) | 0;
      lineStart = at;
      continue;
    }
    const start = cursor;
    const number = readNumber();
    if (kind === FILE) {
      file = start;
      lineNumber = 0;
    } else if (kind === FUNCTION) name = number === 0 ? 0 : start;
    if (kind === NARROW) lineStart = (lineStart + number) | 0;
    else cursor = (cursor + number) | 0;
  }
  if (name !== 0) {
    putName(name);
    putText(' (', 0, 2);
  }
  putName(file);
  put(0x3a);
  putNumber(lineNumber, 10);
  put(0x3a);
  putNumber((position - lineStart + 1) | 0, 10);
  if (name !== 0) put(0x29);
}

/**
 * Ends the line on standard error, and writes one for each frame.
 * @param {any} exception
 */
export function writeStack(exception) {
  'use cold';
  const count = exception === traced || exception !== exception ? frameCount : 0;
  // The compiler stores it after each `new` of an error, which may reject a promise without being thrown.
  const origin = (exception?.$origin ?? 0) | 0;
  // In `throw new Error()` the two places are one frame.
  const isOneFrame = origin > 0 && (origin - $element(frames, 0)) >>> 0 <= 'throw ('.length;
  put(10);
  for (let index = origin > 0 ? -1 : 0; index < count; index = (index + 1) | 0) {
    if (index === 0 && isOneFrame) continue;
    const position = index < 0 ? origin : $element(frames, index);
    const opening = lineTable === '' ? '    at source offset 0x' : '    at ';
    putText(opening, 0, $stringLength(opening));
    if (lineTable === '') putNumber((position - 1) | 0, 16);
    else putPlace(position);
    put(10);
  }
}
