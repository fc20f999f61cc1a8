// Between time values and the fields of the proleptic Gregorian calendar.
// https://tc39.es/ecma262/#sec-overview-of-date-objects-and-definitions-of-abstract-operations
//
// Days and dates are converted as in Howard Hinnant's "chrono-Compatible Low-Level Date Algorithms": years start in
// March, so the leap day comes last, and repeat in eras of 400.

import { hostZoneOffset } from '../host/services.js';

export const MINUTE = 60000;
export const HOUR = 3600000;
export const DAY = 86400000;
const MAX_TIME = 8.64e15;
const ERA_DAYS = 146097;
/** From 1 March of the year 0 to the epoch. */
const EPOCH_DAYS = 719468;

// The fields, in the order of the constructor's arguments.
export const YEAR = 0;
export const MONTH = 1;
export const DATE_OF_MONTH = 2;
export const HOURS = 3;
export const MINUTES = 4;
export const SECONDS = 5;
export const MILLISECONDS = 6;
export const WEEKDAY = 7;

/**
 * @param {number} time An integer.
 * @param {number} field
 */
export function fieldOf(time, field) {
  const day = $floor(time / DAY) | 0;
  if (field === WEEKDAY) return ((day % 7) + 11) % 7;
  if (field >= HOURS) {
    const inDay = (time - day * DAY) | 0;
    if (field === HOURS) return (inDay / HOUR) | 0;
    if (field === MINUTES) return ((inDay / MINUTE) | 0) % 60;
    return field === SECONDS ? ((inDay / 1000) | 0) % 60 : inDay % 1000;
  }
  const era = $floor((day + EPOCH_DAYS) / ERA_DAYS);
  const inEra = (day + EPOCH_DAYS - era * ERA_DAYS) | 0;
  const year = ((inEra - ((inEra / 1460) | 0) + ((inEra / 36524) | 0) - ((inEra / 146096) | 0)) / 365) | 0;
  const inYear = inEra - (365 * year + (year >> 2) - ((year / 100) | 0));
  const month = ((5 * inYear + 2) / 153) | 0;
  if (field === YEAR) return (era * 400 + year + (month < 10 ? 0 : 1)) | 0;
  if (field === MONTH) return month < 10 ? month + 2 : month - 10;
  return inYear - (((153 * month + 2) / 5) | 0) + 1;
}

/**
 * MakeDate of MakeDay and MakeTime. NaN if a field is not finite.
 * @param {number} year
 * @param {number} month
 * @param {number} date
 * @param {number} hours
 * @param {number} minutes
 * @param {number} seconds
 * @param {number} milliseconds
 */
export function makeDate(year, month, date, hours, minutes, seconds, milliseconds) {
  'use shared';
  const carry = $floor(($trunc(month) - 2) / 12);
  const marchYear = $trunc(year) + carry;
  const marchMonth = $trunc(month) - 2 - carry * 12;
  const leapDays = $floor(marchYear / 4) - $floor(marchYear / 100) + $floor(marchYear / 400);
  const first = marchYear * 365 + leapDays + $floor((153 * marchMonth + 2) / 5) - EPOCH_DAYS;
  const inDay = $trunc(hours) * HOUR + $trunc(minutes) * MINUTE + $trunc(seconds) * 1000 + $trunc(milliseconds);
  const time = (first + $trunc(date) - 1) * DAY + inDay;
  return $abs(time) < Infinity ? time : NaN;
}

/**
 * https://tc39.es/ecma262/#sec-makefullyear
 * @param {number} year
 */
export function makeFullYear(year) {
  return year > -1 && year < 100 ? 1900 + $trunc(year) : year;
}

/**
 * https://tc39.es/ecma262/#sec-timeclip
 * @param {number} time
 */
export function timeClip(time) {
  return $abs(time) <= MAX_TIME ? $trunc(time) + 0 : NaN;
}

// Programs read several fields of one date in a row, and a call to the host costs more than all of them.
let askedTime = NaN;
let askedOffset = 0;

/**
 * How far local time is ahead of UTC at an instant, in milliseconds.
 * @param {number} time
 */
export function zoneOffset(time) {
  if (time !== askedTime) {
    askedOffset = hostZoneOffset($max($min(time, MAX_TIME), -MAX_TIME));
    askedTime = time;
  }
  return askedOffset;
}

/** @param {number} time */
export function localTime(time) {
  return time + zoneOffset(time);
}

/**
 * https://tc39.es/ecma262/#sec-utc-t
 * A local time that a transition repeats or skips takes the offset from before it.
 * @param {number} local
 */
export function utcTime(local) {
  if (local !== local) return NaN;
  const before = zoneOffset(local - DAY);
  if (zoneOffset(local - before) === before) return local - before;
  const after = zoneOffset(local + DAY);
  return local - (zoneOffset(local - after) === after ? after : before);
}
