// https://tc39.es/ecma262/#sec-date-objects. A Date holds its time value in `$time`.

import { now } from '../host/services.js';
import { DATE } from '../kinds.js';
import { CONFIGURABLE } from '../objects/attributes.js';
import { ordinaryToPrimitive, toObject, toPrimitive } from '../objects/conversions.js';
import { createObject, defineConstructor, defineMethod, defineValue } from '../objects/define.js';
import { throwRangeError, throwTypeError } from '../objects/errors.js';
import { prototypeFromConstructor, requireObject } from '../objects/properties.js';
import { symbolToPrimitive } from '../objects/symbols.js';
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
  localTime,
  makeDate,
  makeFullYear,
  timeClip,
  utcTime,
} from './calendar.js';
import {
  dateString,
  isoString,
  localeDateString,
  localeTimeString,
  timeString,
  utcString,
  zoneString,
} from './format.js';
import { parseDate } from './parse.js';

export const DatePrototype = createObject();

/**
 * @param {number} time
 * @param {any} proto
 */
export function createDate(time, proto) {
  const date = $create(DATE, proto);
  date.$time = time;
  return date;
}

/** @param {number} time Valid. */
function toDateString(time) {
  return `${dateString(localTime(time))} ${timeString(localTime(time))}${zoneString(time)}`;
}

/**
 * The time that the arguments of the constructor or of `Date.UTC` spell.
 * @type {(count: number, ...fields: any[]) => number}
 */
const timeOfArguments = (count, year, month, date, hours, minutes, seconds, milliseconds) =>
  makeDate(
    makeFullYear(+year),
    count > MONTH ? +month : 0,
    count > DATE_OF_MONTH ? +date : 1,
    count > HOURS ? +hours : 0,
    count > MINUTES ? +minutes : 0,
    count > SECONDS ? +seconds : 0,
    count > MILLISECONDS ? +milliseconds : 0,
  );

/** @param {any} value */
function timeOfValue(value) {
  if ($kind(value) === DATE) return value.$time;
  const primitive = toPrimitive(value, 'default');
  return typeof primitive === 'string' ? parseDate(primitive) : timeClip(+primitive);
}

const DateConstructor = defineConstructor(
  'Date',
  7,
  function (first, month, date, hours, minutes, seconds, milliseconds) {
    'use constructor';
    if (new.target === undefined) return toDateString(now());
    const count = $argumentCount();
    let time;
    if (count === 0) time = now();
    else if (count === 1) time = timeOfValue(first);
    else time = timeClip(utcTime(timeOfArguments(count, first, month, date, hours, minutes, seconds, milliseconds)));
    return createDate(time, prototypeFromConstructor(new.target, DatePrototype));
  },
  DatePrototype,
);

defineMethod(DateConstructor, 'now', 0, () => now());
defineMethod(DateConstructor, 'parse', 1, (text) => parseDate($toString(text)));
defineMethod(DateConstructor, 'UTC', 7, function (year, month, date, hours, minutes, seconds, milliseconds) {
  return timeClip(timeOfArguments($argumentCount(), year, month, date, hours, minutes, seconds, milliseconds));
});

/**
 * @param {any} date
 * @returns {number}
 */
function thisTime(date) {
  return $kind(date) === DATE ? date.$time : throwTypeError('Receiver is not a Date');
}

/**
 * @param {any} date
 * @param {number} field
 * @param {boolean} isLocal
 */
function getField(date, field, isLocal) {
  const time = thisTime(date);
  return time === time ? fieldOf(isLocal ? localTime(time) : time, field) : NaN;
}

/**
 * Replaces fields from `first` on with the values.
 * @param {any} date
 * @param {number} time What it held before the values were converted.
 * @param {number} first
 * @param {number[]} values
 * @param {boolean} isLocal
 */
function setFields(date, time, first, values, isLocal) {
  if (time !== time && first !== YEAR) return NaN;
  const base = time !== time ? 0 : isLocal ? localTime(time) : time;
  /** @param {number} field */
  const pick = (field) =>
    (field - first) >>> 0 < $arrayLength(values) ? $item(values, field - first) : fieldOf(base, field);
  const made = makeDate(
    pick(YEAR),
    pick(MONTH),
    pick(DATE_OF_MONTH),
    pick(HOURS),
    pick(MINUTES),
    pick(SECONDS),
    pick(MILLISECONDS),
  );
  return (date.$time = timeClip(isLocal ? utcTime(made) : made));
}

/**
 * @param {number} count
 * @param {number} most
 * @param {any[]} values
 */
function convertArguments(count, most, values) {
  /** @type {number[]} */
  const numbers = [];
  for (let index = 0; index < $max($min(count, most), 1); index++) $append(numbers, +$item(values, index));
  return numbers;
}

/**
 * The local and the UTC forms are separate functions, so that the latter never import the host's time zone.
 * @param {string} name
 * @param {number} field
 * @param {number} settable How many fields its setter takes.
 */
function defineField(name, field, settable) {
  defineMethod(DatePrototype, $concat('get', name), 0, function () {
    return getField(this, field, true);
  });
  defineMethod(DatePrototype, $concat('getUTC', name), 0, function () {
    return getField(this, field, false);
  });
  if (settable === 0) return;
  defineMethod(DatePrototype, $concat('set', name), settable, function (a, b, c, d) {
    return setFields(this, thisTime(this), field, convertArguments($argumentCount(), settable, [a, b, c, d]), true);
  });
  defineMethod(DatePrototype, $concat('setUTC', name), settable, function (a, b, c, d) {
    return setFields(this, thisTime(this), field, convertArguments($argumentCount(), settable, [a, b, c, d]), false);
  });
}

defineField('FullYear', YEAR, 3);
defineField('Month', MONTH, 2);
defineField('Date', DATE_OF_MONTH, 1);
defineField('Day', WEEKDAY, 0);
defineField('Hours', HOURS, 4);
defineField('Minutes', MINUTES, 3);
defineField('Seconds', SECONDS, 2);
defineField('Milliseconds', MILLISECONDS, 1);

defineMethod(DatePrototype, 'getYear', 0, function () {
  return getField(this, YEAR, true) - 1900;
});

defineMethod(DatePrototype, 'setYear', 1, function (year) {
  return setFields(this, thisTime(this), YEAR, [makeFullYear(+year)], true);
});

defineMethod(DatePrototype, 'getTime', 0, function () {
  return thisTime(this);
});

defineMethod(DatePrototype, 'valueOf', 0, function () {
  return thisTime(this);
});

defineMethod(DatePrototype, 'setTime', 1, function (time) {
  thisTime(this);
  return (this.$time = timeClip(+time));
});

defineMethod(DatePrototype, 'getTimezoneOffset', 0, function () {
  const time = thisTime(this);
  return time === time ? (time - localTime(time)) / MINUTE : NaN;
});

/**
 * @param {string} key
 * @param {(time: number) => string} format
 */
function defineFormat(key, format) {
  return defineMethod(DatePrototype, key, 0, function () {
    const time = thisTime(this);
    return time === time ? format(time) : 'Invalid Date';
  });
}

defineFormat('toString', toDateString);
defineFormat('toDateString', (time) => dateString(localTime(time)));
defineFormat('toTimeString', (time) => timeString(localTime(time)) + zoneString(time));
defineFormat('toLocaleString', (time) => `${localeDateString(localTime(time))}, ${localeTimeString(localTime(time))}`);
defineFormat('toLocaleDateString', (time) => localeDateString(localTime(time)));
defineFormat('toLocaleTimeString', (time) => localeTimeString(localTime(time)));
defineValue(DatePrototype, 'toGMTString', defineFormat('toUTCString', utcString));

defineMethod(DatePrototype, 'toISOString', 0, function () {
  const time = thisTime(this);
  return time === time ? isoString(time) : throwRangeError('Invalid time value');
});

defineMethod(DatePrototype, 'toJSON', 1, function () {
  const object = toObject(this);
  const time = toPrimitive(object, 'number');
  return typeof time === 'number' && !($abs(time) < Infinity) ? null : object.toISOString();
});

defineMethod(
  DatePrototype,
  symbolToPrimitive,
  1,
  function (hint) {
    const object = requireObject(this);
    if (hint === 'number') return ordinaryToPrimitive(object, 'number');
    return hint === 'string' || hint === 'default'
      ? ordinaryToPrimitive(object, 'string')
      : throwTypeError('Invalid hint');
  },
  CONFIGURABLE,
);
