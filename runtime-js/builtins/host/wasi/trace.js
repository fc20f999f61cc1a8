// Where an exception has been. WASI has no backtraces, so compiled code notes each call that an exception unwinds.
// A position is an offset into the program's sources laid end to end.

import { int32ToString } from '../../numbers/print.js';
import { hexDigits } from '../../strings/characters.js';
import { createWords } from '../../strings/units.js';

/** As `compiler/jz/src/standalone/lines.rs` writes it, or empty if it is stripped. The compiler sets it. */
export let lineTable = '';

const NEXT_LINE = 0;
const FILE = 1;
const FUNCTION = 2;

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
  if (frameCount < MAX_FRAMES && !(isRethrown && site & 1)) $setElement(frames, frameCount++, site >> 1);
  return 0;
}

let cursor = 0;

function readNumber() {
  let number = 0;
  for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    byte = $charCode(lineTable, cursor++);
    number |= (byte & 0x7f) << shift;
  }
  return number;
}

/** @param {number} position */
function locate(position) {
  const place = { name: '', file: '', line: 0, column: 0 };
  let lineStart = 0;
  cursor = 0;
  for (let at = 0; cursor < $stringLength(lineTable); ) {
    const row = readNumber();
    at = (at + (row >> 2)) | 0;
    if (at > position) break;
    const kind = row & 3;
    if (kind === FILE || kind === FUNCTION) {
      const length = readNumber();
      const text = $slice(lineTable, cursor, (cursor = (cursor + length) | 0));
      if (kind === FUNCTION) place.name = text;
      else {
        place.file = text;
        place.line = 0;
      }
    } else if (kind === NEXT_LINE) {
      place.line = (place.line + 1) | 0;
      lineStart = at;
    } else lineStart = (lineStart + readNumber()) | 0;
  }
  place.column = (position - lineStart + 1) | 0;
  return place;
}

/** @param {number} position */
function describeFrame(position) {
  if (lineTable === '') return `    at source offset 0x${hexDigits(position - 1, 7, false)}\n`;
  const { name, file, line, column } = locate(position);
  const place = `${file}:${int32ToString(line)}:${int32ToString(column)}`;
  return `    at ${name === '' ? place : `${name} (${place})`}\n`;
}

/**
 * A line for each frame.
 * @param {any} exception
 */
export function describeStack(exception) {
  const count = exception === traced || exception !== exception ? frameCount : 0;
  // The compiler stores it after each `new` of an error, which may reject a promise without being thrown.
  const origin = exception?.$origin ?? 0;
  // In `throw new Error()` the two places are one frame.
  const gap = count === 0 ? -1 : origin - $element(frames, 0);
  const isOneFrame = origin > 0 && gap >= 0 && gap <= 'throw ('.length;
  let text = '';
  for (let index = origin > 0 ? -1 : 0; index < count; index++) {
    if (index !== 0 || !isOneFrame) text += describeFrame(index < 0 ? origin : $element(frames, index));
  }
  return text;
}
