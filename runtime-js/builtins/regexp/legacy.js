// `RegExp.$1` and its kind: https://github.com/tc39/proposal-regexp-legacy-features
// Reading one runs the last match again, so that matching need not save its captures.

import { defineGetter } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { RegExpConstructor } from './constructor.js';
import { capture, captureEnd, lastInput, lastProgram, lastStart, lastSubject, setLastInput } from './exec.js';
import { search } from './matcher.js';

const LAST_GROUP = -1;
const BEFORE = -2;
const AFTER = -3;

/** @param {any} receiver */
function requireConstructor(receiver) {
  if (receiver !== RegExpConstructor) throwTypeError('Receiver is not the RegExp constructor');
}

/**
 * @param {string} key
 * @param {number} part A group, or one of the constants above.
 */
function definePart(key, part) {
  defineGetter(RegExpConstructor, key, function () {
    requireConstructor(this);
    const program = lastProgram;
    if (program === undefined) return '';
    search(program, lastSubject, lastStart, true);
    if (part === BEFORE) return $slice(lastSubject, 0, lastStart);
    if (part === AFTER) return $slice(lastSubject, captureEnd(0), $stringLength(lastSubject));
    const group = part === LAST_GROUP ? $max(program.groupCount, 1) : part;
    return group > program.groupCount ? '' : (capture(lastSubject, group) ?? '');
  });
}

/** @param {string} key */
function defineInput(key) {
  defineGetter(
    RegExpConstructor,
    key,
    function () {
      requireConstructor(this);
      return lastInput;
    },
    function (value) {
      requireConstructor(this);
      setLastInput($toString(value));
    },
  );
}

defineInput('input');
defineInput('$_');
definePart('lastMatch', 0);
definePart('$&', 0);
definePart('lastParen', LAST_GROUP);
definePart('$+', LAST_GROUP);
definePart('leftContext', BEFORE);
definePart('$`', BEFORE);
definePart('rightContext', AFTER);
definePart("$'", AFTER);
for (let group = 1; group <= 9; group++) definePart($concat('$', $charString(0x30 + group)), group);
