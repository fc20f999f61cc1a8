// https://console.spec.whatwg.org/, formatted as Node does it.

import { stringify } from '../json/stringify.js';
import { OBJECT } from '../kinds.js';
import { formatFixed } from '../numbers/format.js';
import { parseFloatFunction, parseIntFunction } from '../numbers/index.js';
import { int32ToString } from '../numbers/print.js';
import { PLAIN } from '../objects/attributes.js';
import { createObject, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { unitAt } from '../strings/characters.js';
import { formatPrimitive, inspect } from './inspect.js';
import { indentLines, spaces } from './layout.js';
import { STDERR, STDOUT, writeText } from './output.js';
import { clock } from './services.js';
import { formatTable } from './table.js';

const DEFAULT_DEPTH = 2;

/** @param {any} value */
function show(value) {
  return typeof value === 'string' ? value : inspect(value, DEFAULT_DEPTH);
}

/**
 * @param {number} letter One that takes an argument.
 * @param {any} value
 */
function applySpecifier(letter, value) {
  if (letter === 0x63 /* c */) return '';
  if (letter === 0x6a /* j */) return stringify(value, undefined, undefined) ?? 'undefined';
  if ((letter | 0x20) === 0x6f /* o, O */) return inspect(value, letter === 0x6f ? 4 : DEFAULT_DEPTH);
  if (letter === 0x73 /* s */) {
    if (!$isObject(value)) return formatPrimitive(value);
    // Only functions that the program defines have a source.
    return typeof value === 'function' || value.toString?.$source !== undefined ? $toString(value) : inspect(value, 0);
  }
  if (typeof value === 'symbol') return 'NaN';
  if (letter === 0x66 /* f */) return formatPrimitive(parseFloatFunction(value));
  if (typeof value === 'bigint') return formatPrimitive(value);
  return formatPrimitive(letter === 0x64 /* d */ ? +value : parseIntFunction(value, undefined));
}

/**
 * https://nodejs.org/api/util.html#utilformatformat-args
 * @param {any} first
 * @param {any[]} rest Not empty.
 */
function format(first, rest) {
  let text = '';
  let used = 0;
  if (typeof first === 'string') {
    let copied = 0;
    for (let index = $indexOfUnit(first, 0x25, 0); index >= 0 && index + 1 < $stringLength(first);) {
      const letter = unitAt(first, index + 1);
      if (letter === 0x25 || (used < $arrayLength(rest) && $indexOfUnit('sdifjoOc', letter, 0) >= 0)) {
        text =
          text + $slice(first, copied, index) + (letter === 0x25 ? '%' : applySpecifier(letter, $item(rest, used++)));
        copied = index + 2;
      }
      index = $indexOfUnit(first, 0x25, index + 2);
    }
    text += $slice(first, copied, $stringLength(first));
  } else text = show(first);
  for (; used < $arrayLength(rest); used++) text = `${text} ${show($item(rest, used))}`;
  return text;
}

let groupIndentation = 0;

/**
 * @param {number} stream
 * @param {string} text
 */
function printLine(stream, text) {
  writeText(stream, groupIndentation === 0 ? text : spaces(groupIndentation) + indentLines(text, groupIndentation), true);
}

const console = createObject();

/**
 * @param {string} name
 * @param {(...args: any[]) => void} code
 */
function defineCommand(name, code) {
  defineMethod(console, name, 0, code, PLAIN);
}

/**
 * @param {string} name
 * @param {(text: string, count: number) => void} print
 */
function defineLogger(name, print) {
  defineCommand(name, function (first, ...rest) {
    const count = $argumentCount();
    print(count === 0 ? '' : count === 1 ? show(first) : format(first, rest), count);
  });
}

/** @param {string} text */
const printOut = (text) => printLine(STDOUT, text);
/** @param {string} text */
const printError = (text) => printLine(STDERR, text);

/**
 * @param {string} text
 * @param {number} count
 */
function openGroup(text, count) {
  if (count > 0) printOut(text);
  groupIndentation += 2;
}

defineLogger('log', printOut);
defineLogger('info', printOut);
defineLogger('debug', printOut);
defineLogger('warn', printError);
defineLogger('error', printError);
defineLogger('trace', (text) => printError(text === '' ? 'Trace' : `Trace: ${text}`));
defineLogger('group', openGroup);
defineLogger('groupCollapsed', openGroup);

defineCommand('groupEnd', () => {
  groupIndentation = $max(groupIndentation - 2, 0);
});

defineCommand('dir', (value, options) => {
  const depth = options?.depth;
  printOut(inspect(value, depth === undefined ? DEFAULT_DEPTH : depth === null ? Infinity : +depth));
});

defineCommand('table', (data, columns) => printOut($isObject(data) ? formatTable(data, columns) : show(data)));

defineCommand('assert', function (condition, first, ...rest) {
  if (condition) return;
  if ($argumentCount() < 2) printError('Assertion failed');
  else printError(`Assertion failed: ${$argumentCount() === 2 ? show(first) : format(first, rest)}`);
});

const counts = $create(OBJECT, null);

defineCommand('count', (label = 'default') => {
  const name = $toString(label);
  counts[name] = (counts[name] ?? 0) + 1;
  printOut(`${name}: ${int32ToString(counts[name])}`);
});

defineCommand('countReset', (label = 'default') => {
  counts[$toString(label)] = 0;
});

const startTimes = $create(OBJECT, null);

/** @param {string} name */
function printElapsed(name) {
  const start = startTimes[name];
  if (start === undefined) return printError(`Warning: No such label '${name}'`);
  const elapsed = clock() - start;
  return printOut(`${name}: ${elapsed < 1000 ? `${formatFixed(elapsed, 3)}ms` : `${formatFixed(elapsed / 1000, 3)}s`}`);
}

defineCommand('time', (label = 'default') => {
  startTimes[$toString(label)] ??= clock();
});

defineCommand('timeLog', (label = 'default') => printElapsed($toString(label)));

defineCommand('timeEnd', (label = 'default') => {
  const name = $toString(label);
  printElapsed(name);
  startTimes[name] = undefined;
});

defineToStringTag(console, 'console');
defineGlobal('console', console);
