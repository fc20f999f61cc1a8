import { REGEXP } from '../kinds.js';
import { symbolMatch } from '../objects/symbols.js';

/**
 * https://tc39.es/ecma262/#sec-isregexp
 * @param {any} value
 */
export function isRegExp(value) {
  if (!$isObject(value)) return false;
  const matcher = value[symbolMatch];
  return matcher === undefined ? $kind(value) === REGEXP : !!matcher;
}
