// Classes of code units, and the step between UTF-16 and code points.

/** @param {number} unit */
export function isDigit(unit) {
  'use inline';
  return (unit - 0x30) >>> 0 < 10;
}

/** @param {number} unit */
export function isAsciiLetter(unit) {
  'use inline';
  return ((unit | 0x20) - 0x61) >>> 0 < 26;
}

/**
 * The value of a digit in any radix, or 36.
 * @param {number} unit
 */
export function digitValue(unit) {
  if (isDigit(unit)) return unit - 0x30;
  return isAsciiLetter(unit) ? (unit | 0x20) - 0x57 : 36;
}

/**
 * The value of `count` hexadecimal digits, or -1.
 * @param {string} string
 * @param {number} start
 * @param {number} count
 */
export function hexValue(string, start, count) {
  'use shared';
  let value = 0;
  for (let index = start; index < start + count; index++) {
    const digit = digitValue(unitAt(string, index));
    if (digit > 15) return -1;
    value = (value << 4) | digit;
  }
  return value;
}

/**
 * The last `count` hexadecimal digits of a value.
 * @param {number} value
 * @param {number} count
 * @param {boolean} upper
 */
export function hexDigits(value, count, upper) {
  'use shared';
  let text = '';
  for (let shift = count * 4 - 4; shift >= 0; shift -= 4) {
    const digit = (value >> shift) & 15;
    text += $charString(digit + (digit < 10 ? 0x30 : upper ? 0x37 : 0x57));
  }
  return text;
}

/**
 * WhiteSpace or LineTerminator.
 * @param {number} unit
 */
export function isSpace(unit) {
  if (unit < 0x1680) return unit === 0x20 || (unit - 9) >>> 0 < 5 || unit === 0xa0;
  if (unit <= 0x200a) return unit >= 0x2000 || unit === 0x1680;
  return (unit | 1) === 0x2029 || unit === 0x202f || unit === 0x205f || unit === 0x3000 || unit === 0xfeff;
}

/** @param {number} unit */
export function isLineTerminator(unit) {
  'use inline';
  return unit === 10 || unit === 13 || (unit | 1) === 0x2029;
}

/**
 * Where the first unit that is not a space is.
 * @param {string} string
 */
export function skipLeadingSpace(string) {
  let start = 0;
  while (start < $stringLength(string) && isSpace($charCode(string, start))) start++;
  return start;
}

/**
 * Where the trailing space begins, which is not before `start`.
 * @param {string} string
 * @param {number} start
 */
export function skipTrailingSpace(string, start) {
  let end = $stringLength(string);
  while (end > start && isSpace($charCode(string, end - 1))) end--;
  return end;
}

/**
 * The unit at an index that is not negative, or -1 past the end.
 * @param {string} string
 * @param {number} index
 */
export function unitAt(string, index) {
  'use inline';
  return index < $stringLength(string) ? $charCode(string, index) : -1;
}

/** @param {number} point */
export function isSurrogate(point) {
  'use inline';
  return point >> 11 === 0x1b;
}

/** @param {number} point */
export function isLeadSurrogate(point) {
  'use inline';
  return point >> 10 === 0x36;
}

/** @param {number} point */
export function isTrailSurrogate(point) {
  'use inline';
  return point >> 10 === 0x37;
}

/**
 * @param {number} lead
 * @param {number} trail
 */
export function joinSurrogates(lead, trail) {
  'use inline';
  return ((lead << 10) + trail - 0x35fdc00) | 0;
}

/** @param {number} point */
export function leadSurrogate(point) {
  'use inline';
  return 0xd7c0 + (point >> 10);
}

/** @param {number} point */
export function trailSurrogate(point) {
  'use inline';
  return 0xdc00 | (point & 0x3ff);
}

/**
 * How many units a code point takes.
 * @param {number} point
 */
export function unitCount(point) {
  'use inline';
  return point > 0xffff ? 2 : 1;
}

/**
 * https://tc39.es/ecma262/#sec-codepointat
 * @param {string} string
 * @param {number} index In bounds.
 */
export function codePointAt(string, index) {
  const lead = $charCode(string, index);
  if (!isLeadSurrogate(lead)) return lead;
  const trail = unitAt(string, index + 1);
  return isTrailSurrogate(trail) ? joinSurrogates(lead, trail) : lead;
}

/**
 * The code point that ends at an index above 0.
 * @param {string} string
 * @param {number} index
 */
export function codePointBefore(string, index) {
  const trail = $charCode(string, index - 1);
  if (!isTrailSurrogate(trail) || index < 2) return trail;
  const lead = $charCode(string, index - 2);
  return isLeadSurrogate(lead) ? joinSurrogates(lead, trail) : trail;
}

/** @param {number} point */
export function codePointString(point) {
  if (point <= 0xffff) return $charString(point);
  return $charString(leadSurrogate(point)) + $charString(trailSurrogate(point));
}
