// https://tc39.es/ecma262/#sec-date.parse
// It reads the standard's format, and then the loose ones that engines share, such as "Jan 2, 2006 3:04 PM EST".

import { isAsciiLetter, isDigit, unitAt } from '../strings/characters.js';
import { HOUR, MINUTE, makeDate, timeClip, utcTime } from './calendar.js';
import { MONTH_NAMES } from './format.js';

/** @typedef {{ text: string, index: number }} Scanner */

const PLUS = 0x2b;
const MINUS = 0x2d;
const PERIOD = 0x2e;
const COLON = 0x3a;

/** @param {Scanner} scanner */
function peek(scanner) {
  'use shared';
  return unitAt(scanner.text, scanner.index);
}

/**
 * @param {Scanner} scanner
 * @param {number} unit
 */
function eat(scanner, unit) {
  'use shared';
  const found = peek(scanner) === unit;
  if (found) scanner.index++;
  return found;
}

/**
 * A run of digits; NaN if there is none, or if `width` is not 0 and the run has another.
 * @param {Scanner} scanner
 * @param {number} width
 */
function readDigits(scanner, width) {
  'use shared';
  const start = scanner.index;
  let value = 0;
  while (isDigit(peek(scanner))) value = value * 10 + ($charCode(scanner.text, scanner.index++) - 0x30);
  return scanner.index === start || (width !== 0 && scanner.index - start !== width) ? NaN : value;
}

/**
 * The milliseconds into the day of what follows the hours and their colon; NaN if it is invalid.
 * @param {Scanner} scanner
 * @param {number} hours
 * @param {number} width
 */
function readClock(scanner, hours, width) {
  'use shared';
  const minutes = readDigits(scanner, width);
  const hasSeconds = eat(scanner, COLON);
  const seconds = hasSeconds ? readDigits(scanner, width) : 0;
  let milliseconds = 0;
  if (hasSeconds && eat(scanner, PERIOD)) {
    if (!isDigit(peek(scanner))) return NaN;
    for (let scale = 100; isDigit(peek(scanner)); scale = $floor(scale / 10)) {
      milliseconds += ($charCode(scanner.text, scanner.index++) - 0x30) * scale;
    }
  }
  const time = hours * HOUR + minutes * MINUTE + seconds * 1000 + milliseconds;
  return minutes < 60 && seconds < 60 && time <= 24 * HOUR ? time : NaN;
}

/**
 * A sign and then `hh`, `hhmm` or `hh:mm`, in milliseconds.
 * @param {Scanner} scanner
 */
function readOffset(scanner) {
  'use shared';
  const sign = $charCode(scanner.text, scanner.index++) === MINUS ? -1 : 1;
  const start = scanner.index;
  let hours = readDigits(scanner, 0);
  let minutes = 0;
  if (scanner.index - start > 2) {
    minutes = hours % 100;
    hours = $floor(hours / 100);
  } else if (eat(scanner, COLON)) minutes = readDigits(scanner, 2);
  return hours < 24 && minutes < 60 ? sign * (hours * HOUR + minutes * MINUTE) : NaN;
}

/**
 * @param {number} year
 * @param {number} month From 1.
 * @param {number} date
 * @param {number} clock
 * @param {number | undefined} offset Undefined for local time.
 */
function assemble(year, month, date, clock, offset) {
  'use shared';
  if (!(month >= 1 && month <= 12 && date >= 1 && date <= 31)) return NaN;
  const time = makeDate(year, month - 1, date, 0, 0, 0, clock);
  return timeClip(offset === undefined ? utcTime(time) : time - offset);
}

/**
 * Undefined if the text is in some other format.
 * @param {Scanner} scanner
 */
function parseStandard(scanner) {
  'use shared';
  const isNegative = eat(scanner, MINUS);
  const year = readDigits(scanner, isNegative || eat(scanner, PLUS) ? 6 : 4);
  const month = eat(scanner, MINUS) ? readDigits(scanner, 2) : 1;
  const date = eat(scanner, MINUS) ? readDigits(scanner, 2) : 1;
  if (!(year + month + date >= 0)) return undefined;
  if (isNegative && year === 0) return NaN;
  let clock = 0;
  /** @type {number | undefined} */
  let offset = 0;
  if (peek(scanner) >= 0) {
    if (!eat(scanner, 0x54 /* T */) && !eat(scanner, 0x74)) return undefined;
    const hours = readDigits(scanner, 2);
    clock = eat(scanner, COLON) ? readClock(scanner, hours, 2) : NaN;
    if (peek(scanner) === PLUS || peek(scanner) === MINUS) offset = readOffset(scanner);
    else if (!eat(scanner, 0x5a /* Z */) && !eat(scanner, 0x7a)) offset = undefined;
  }
  return peek(scanner) >= 0 ? NaN : assemble(isNegative ? -year : year, month, date, clock, offset);
}

/**
 * A run of letters, in lower case.
 * @param {Scanner} scanner
 */
function readWord(scanner) {
  'use shared';
  let word = '';
  while (isAsciiLetter(peek(scanner))) word += $charString($charCode(scanner.text, scanner.index++) | 0x20);
  return word;
}

/**
 * The month from 1 that a word starts with, or 0.
 * @param {string} word
 */
function monthOfWord(word) {
  'use shared';
  if ($stringLength(word) < 3) return 0;
  const name = $charString($charCode(word, 0) ^ 0x20) + $slice(word, 1, 3);
  for (let month = 1; month <= 12; month++) if ($slice(MONTH_NAMES, month * 3 - 3, month * 3) === name) return month;
  return 0;
}

/**
 * The offset of UTC or of a zone of the United States, or undefined.
 * @param {string} word
 */
function offsetOfWord(word) {
  'use shared';
  if (word === 'z' || word === 'ut' || word === 'utc' || word === 'gmt') return 0;
  const zone = $indexOfUnit('ecmp', $charCode(word, 0), 0);
  const rest = $slice(word, 1, $stringLength(word));
  return zone < 0 || (rest !== 'st' && rest !== 'dt') ? undefined : ((rest === 'dt' ? -4 : -5) - zone) * HOUR;
}

/**
 * @param {number[]} numbers Those that are not part of the time.
 * @param {number} month The one that was named, or 0.
 * @param {number} clock
 * @param {number | undefined} offset
 */
function assembleLoose(numbers, month, clock, offset) {
  'use shared';
  if ($arrayLength(numbers) === 0 || $arrayLength(numbers) > 3) return NaN;
  while ($arrayLength(numbers) < 3) $append(numbers, 1);
  const first = $item(numbers, 0);
  const second = $item(numbers, 1);
  const third = $item(numbers, 2);
  const startsWithYear = first < 1 || first > 31;
  let year = startsWithYear ? first : month > 0 ? second : third;
  if (year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
  if (month > 0) return assemble(year, month, startsWithYear ? second : first, clock, offset);
  return assemble(year, startsWithYear ? second : first, startsWithYear ? third : second, clock, offset);
}

/** @param {Scanner} scanner */
function parseLoose(scanner) {
  'use shared';
  /** @type {number[]} */
  const numbers = [];
  let month = 0;
  let clock;
  let offset;
  for (let unit, comments = 0; (unit = peek(scanner)) >= 0;) {
    if (unit === 0x28 /* ( */ || comments > 0) {
      comments += unit === 0x28 ? 1 : unit === 0x29 ? -1 : 0;
      scanner.index++;
    } else if (isDigit(unit)) {
      // The standard's own formats write a negative year after a space.
      const isNegative =
        month > 0 && scanner.index > 1 && $slice(scanner.text, scanner.index - 2, scanner.index) === ' -';
      const number = readDigits(scanner, 0);
      if (!eat(scanner, COLON)) $append(numbers, isNegative ? -number : number);
      else clock = clock === undefined ? readClock(scanner, number, 0) : NaN;
    } else if (isAsciiLetter(unit)) {
      const word = readWord(scanner);
      if ((word === 'am' || word === 'pm') && clock !== undefined) {
        clock = clock < 13 * HOUR ? (clock % (12 * HOUR)) + (word === 'pm' ? 12 * HOUR : 0) : NaN;
      } else if (monthOfWord(word) > 0) month = monthOfWord(word);
      else if ($arrayLength(numbers) > 0 || clock !== undefined) {
        offset = offsetOfWord(word);
        if (offset === undefined) return NaN;
      }
    } else if ((unit === PLUS || unit === MINUS) && (clock !== undefined || offset === 0)) offset = readOffset(scanner);
    else scanner.index++;
  }
  return assembleLoose(numbers, month, clock ?? 0, offset);
}

/** @param {string} text */
export function parseDate(text) {
  'use shared';
  return parseStandard({ text, index: 0 }) ?? parseLoose({ text, index: 0 });
}
