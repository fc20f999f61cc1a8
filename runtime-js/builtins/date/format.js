// Dates as text. Each `time` here is valid, and already local if the format is.

import { hostZoneName } from '../host/services.js';
import { int32ToString } from '../numbers/print.js';
import { padWithZeros } from '../strings/operations.js';
import { createBytes } from '../strings/units.js';
import {
  DATE_OF_MONTH,
  HOURS,
  MILLISECONDS,
  MINUTE,
  MINUTES,
  MONTH,
  SECONDS,
  WEEKDAY,
  YEAR,
  fieldOf,
  zoneOffset,
} from './calendar.js';

export const MONTH_NAMES = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const DAY_NAMES = 'SunMonTueWedThuFriSat';

/**
 * @param {number} time
 * @param {number} field
 * @param {number} width
 */
function digitsOf(time, field, width) {
  'use shared';
  return padWithZeros(int32ToString($abs(fieldOf(time, field)) | 0), width);
}

/**
 * @param {number} time
 * @param {number} field The month or the weekday.
 */
function nameOf(time, field) {
  const start = fieldOf(time, field) * 3;
  return $slice(field === MONTH ? MONTH_NAMES : DAY_NAMES, start, start + 3);
}

/** @param {number} time */
function yearOf(time) {
  return (fieldOf(time, YEAR) < 0 ? '-' : '') + digitsOf(time, YEAR, 4);
}

/** @param {number} time */
function minutesAndSeconds(time) {
  return `:${digitsOf(time, MINUTES, 2)}:${digitsOf(time, SECONDS, 2)}`;
}

/**
 * https://tc39.es/ecma262/#sec-datestring
 * @param {number} time
 */
export function dateString(time) {
  return `${nameOf(time, WEEKDAY)} ${nameOf(time, MONTH)} ${digitsOf(time, DATE_OF_MONTH, 2)} ${yearOf(time)}`;
}

/**
 * https://tc39.es/ecma262/#sec-timestring
 * @param {number} time
 */
export function timeString(time) {
  return `${digitsOf(time, HOURS, 2)}${minutesAndSeconds(time)} GMT`;
}

const zoneName = createBytes(64);

/**
 * https://tc39.es/ecma262/#sec-timezoneestring
 * @param {number} instant Not local.
 */
export function zoneString(instant) {
  const offset = zoneOffset(instant);
  const minutes = ($abs(offset) / MINUTE) | 0;
  const digits = padWithZeros(int32ToString(((minutes / 60) | 0) * 100 + (minutes % 60)), 4);
  const length = hostZoneName(instant, zoneName) | 0;
  return (offset < 0 ? '-' : '+') + digits + (length > 0 ? ` (${$stringFromUnits(zoneName, 0, length)})` : '');
}

/** @param {number} time */
export function utcString(time) {
  const day = `${nameOf(time, WEEKDAY)}, ${digitsOf(time, DATE_OF_MONTH, 2)}`;
  return `${day} ${nameOf(time, MONTH)} ${yearOf(time)} ${timeString(time)}`;
}

/**
 * https://tc39.es/ecma262/#sec-date-time-string-format
 * @param {number} time
 */
export function isoString(time) {
  const year = fieldOf(time, YEAR);
  const years = year >= 0 && year <= 9999 ? digitsOf(time, YEAR, 4) : (year < 0 ? '-' : '+') + digitsOf(time, YEAR, 6);
  const month = padWithZeros(int32ToString(fieldOf(time, MONTH) + 1), 2);
  const date = `${years}-${month}-${digitsOf(time, DATE_OF_MONTH, 2)}`;
  return `${date}T${digitsOf(time, HOURS, 2)}${minutesAndSeconds(time)}.${digitsOf(time, MILLISECONDS, 3)}Z`;
}

/**
 * As in American English.
 * @param {number} time
 */
export function localeDateString(time) {
  const year = fieldOf(time, YEAR);
  const month = int32ToString(fieldOf(time, MONTH) + 1);
  return `${month}/${digitsOf(time, DATE_OF_MONTH, 1)}/${int32ToString(year > 0 ? year : 1 - year)}`;
}

/**
 * As in American English.
 * @param {number} time
 */
export function localeTimeString(time) {
  const hours = fieldOf(time, HOURS);
  return `${int32ToString(((hours + 11) % 12) + 1)}${minutesAndSeconds(time)} ${hours < 12 ? 'AM' : 'PM'}`;
}
