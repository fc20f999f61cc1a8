// The methods of `String.prototype` that treat a string as Unicode text.

import { defineMethod } from '../objects/define.js';
import { throwRangeError } from '../objects/errors.js';
import { toLowerCase, toUpperCase } from '../unicode/cases.js';
import { collate } from '../unicode/collate.js';
import { normalize } from '../unicode/normalize.js';
import { codePointAt, isSurrogate } from './characters.js';
import { thisString } from './operations.js';

/**
 * The first lone surrogate from `start` on, or -1.
 * @param {string} string
 * @param {number} start
 */
function findLoneSurrogate(string, start) {
  for (let index = start | 0; (index = $indexOfRange(string, 0xd800, 0xdfff, index)) >= 0; index = (index + 2) | 0) {
    if (isSurrogate(codePointAt(string, index))) return index;
  }
  return -1;
}

defineMethod($StringPrototype, 'isWellFormed', 0, function () {
  return findLoneSurrogate(thisString(this), 0) < 0;
});

defineMethod($StringPrototype, 'toWellFormed', 0, function () {
  const string = thisString(this);
  let result = '';
  let copied = 0;
  for (let lone; (lone = findLoneSurrogate(string, copied)) >= 0; copied = lone + 1) {
    result = `${result}${$slice(string, copied, lone)}\ufffd`;
  }
  return result + $slice(string, copied, $stringLength(string));
});

defineMethod($StringPrototype, 'localeCompare', 1, function (that, _locales, options) {
  const string = thisString(this);
  const other = $toString(that);
  const numeric = !!options?.numeric;
  const level = options?.sensitivity ?? 'variant';
  return collate(string, other, numeric, level !== 'base' && level !== 'case', level !== 'base' && level !== 'accent');
});

defineMethod($StringPrototype, 'normalize', 0, function (form) {
  const string = thisString(this);
  const name = form === undefined ? 'NFC' : $toString(form);
  if (name === 'NFC') return normalize(string, true, false);
  if (name === 'NFD') return normalize(string, false, false);
  if (name === 'NFKC') return normalize(string, true, true);
  if (name === 'NFKD') return normalize(string, false, true);
  return throwRangeError('The normalization form should be one of NFC, NFD, NFKC, NFKD.');
});

defineMethod($StringPrototype, 'toLocaleLowerCase', 0, function () {
  return toLowerCase(thisString(this));
});

defineMethod($StringPrototype, 'toLocaleUpperCase', 0, function () {
  return toUpperCase(thisString(this));
});

defineMethod($StringPrototype, 'toLowerCase', 0, function () {
  return toLowerCase(thisString(this));
});

defineMethod($StringPrototype, 'toUpperCase', 0, function () {
  return toUpperCase(thisString(this));
});
