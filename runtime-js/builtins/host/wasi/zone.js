// The time zone: the machine's under `jz run`, and elsewhere that of a POSIX `TZ` variable, or UTC.
// https://pubs.opengroup.org/onlinepubs/9799919799/basedefs/V1_chap08.html#tag_08_03

import { DAY, HOUR, WEEKDAY, YEAR, fieldOf, makeDate } from '../../date/calendar.js';
import { INT32_ARRAY } from '../../kinds.js';
import { isAsciiLetter, isDigit, unitAt } from '../../strings/characters.js';
import { createBytes } from '../../strings/units.js';
import { transfer } from './calls.js';
import { PRIVATE_PREFIX, variable } from './environment.js';

/** @typedef {{ name: string, offset: number }} Period */
/** @typedef {{ form: number, month: number, week: number, day: number, time: number }} Change */

const MONTHLY = 0x4d; /* M */
const JULIAN = 0x4a; /* J */
const MAX_SECONDS = 8.64e12;

let text = '';
let at = 0;
let isValid = true;

/** @param {number} unit */
function take(unit) {
  if (unitAt(text, at) !== unit) return false;
  at++;
  return true;
}

/** @param {number} unit */
function expect(unit) {
  if (!take(unit)) isValid = false;
}

function readNumber() {
  if (!isDigit(unitAt(text, at))) isValid = false;
  let number = 0;
  while (isDigit(unitAt(text, at))) number = number * 10 + unitAt(text, at++) - 0x30;
  if (number > 365) isValid = false;
  return number;
}

/** `[+-]hh[:mm[:ss]]`, in milliseconds. */
function readTime() {
  const sign = take(0x2d) ? -1 : (take(0x2b), 1);
  let time = readNumber() * HOUR;
  for (let unit = HOUR / 60; unit >= 1000 && take(0x3a); unit /= 60) time += readNumber() * unit;
  return sign * time;
}

/** Letters, or anything in angle brackets. */
function readName() {
  const isQuoted = take(0x3c);
  const start = at;
  while (at < $stringLength(text) && (isQuoted ? unitAt(text, at) !== 0x3e : isAsciiLetter(unitAt(text, at)))) at++;
  const name = $slice(text, start, at);
  if (isQuoted) expect(0x3e);
  if ($stringLength(name) < 3) isValid = false;
  return name;
}

/** `,Mm.w.d`, `,Jn` or `,n`, and then `/time`. */
function readChange() {
  expect(0x2c);
  const form = take(MONTHLY) ? MONTHLY : take(JULIAN) ? JULIAN : 0;
  const change = { form, month: 1, week: 1, day: 0, time: 2 * HOUR };
  if (form === MONTHLY) {
    change.month = readNumber();
    expect(0x2e);
    change.week = readNumber();
    expect(0x2e);
  }
  change.day = readNumber();
  if (take(0x2f)) change.time = readTime();
  return change;
}

/** @type {Period} */
let standard = { name: 'UTC', offset: 0 };
/** @type {{ period: Period, start: Change, end: Change } | undefined} */
let summer = undefined;

/** @param {string} rule If it is not valid, the zone stays UTC. */
function parse(rule) {
  text = rule;
  const first = { name: readName(), offset: 0 - readTime() };
  if (at < $stringLength(text)) {
    const period = { name: readName(), offset: first.offset + HOUR };
    if (at < $stringLength(text) && unitAt(text, at) !== 0x2c) period.offset = 0 - readTime();
    // Without dates, C libraries take those of the United States.
    if (at === $stringLength(text)) text += ',M3.2.0,M11.1.0';
    summer = { period, start: readChange(), end: readChange() };
  }
  if (isValid && at === $stringLength(text)) standard = first;
  else summer = undefined;
}

/**
 * The local time of a change.
 * @param {Change} change
 * @param {number} year
 */
function timeOf({ form, month, week, day, time }, year) {
  // Julian days do not count the 29th of February.
  if (form === JULIAN) return makeDate(year, day < 60 ? 0 : 2, day < 60 ? day : day - 59, 0, 0, 0, time);
  const first = makeDate(year, month - 1, 1, 0, 0, 0, 0);
  if (form !== MONTHLY) return first + day * DAY + time;
  const date = first + (((day - fieldOf(first, WEEKDAY) + 7) % 7) + (week - 1) * 7) * DAY;
  return (date < makeDate(year, month, 1, 0, 0, 0, 0) ? date : date - 7 * DAY) + time;
}

const answer = createBytes(32);
/** The file through which `jz run` tells the zone, 0 if there is none, or -1 before the first use. */
let zoneFile = -1;

/**
 * @param {number} time
 * @returns {Period}
 */
export function periodAt(time) {
  'use shared';
  if (zoneFile < 0) {
    text = variable(`${PRIVATE_PREFIX}ZONE`);
    zoneFile = text === '' ? 0 : readNumber();
    if (zoneFile === 0) parse(variable('TZ'));
  }
  if (zoneFile > 0) {
    const length = transfer(false, zoneFile, answer, 0, $viewLength(answer), $floor(time / 1000) + MAX_SECONDS);
    if (length >= 4) return { name: $stringFromUnits(answer, 4, length), offset: $read(answer, 0, INT32_ARRAY) * 1000 };
  }
  const rule = summer;
  if (rule === undefined) return standard;
  const year = fieldOf(time + standard.offset, YEAR);
  const start = timeOf(rule.start, year) - standard.offset;
  const end = timeOf(rule.end, year) - rule.period.offset;
  return (start < end ? time >= start && time < end : time >= start || time < end) ? rule.period : standard;
}
