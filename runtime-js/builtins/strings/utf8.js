// The arithmetic of UTF-8, for URIs and for the host.

/** @param {number} point */
export function utf8Length(point) {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

/**
 * @param {number} point
 * @param {number} length Its `utf8Length`.
 * @param {number} index
 */
export function utf8Byte(point, length, index) {
  const bits = point >> (6 * (length - 1 - index));
  if (index > 0) return 0x80 | (bits & 0x3f);
  return length === 1 ? bits : ((0xf00 >> length) & 0xff) | bits;
}

/**
 * How many bytes follow one of 0x80 or more, or 0 if it cannot start a sequence.
 * @param {number} lead
 */
export function continuationCount(lead) {
  return lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
}

/**
 * Whether a byte can stand at that index of a sequence, which may not be overlong, a surrogate or past U+10FFFF.
 * @param {number} lead
 * @param {number} index
 * @param {number} byte
 */
export function isContinuation(lead, index, byte) {
  if (index > 1) return (byte & 0xc0) === 0x80;
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  return byte >= lowest && byte <= (lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf);
}
