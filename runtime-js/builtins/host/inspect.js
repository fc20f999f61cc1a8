// Values as Node's `util.inspect` shows them, with its default options. It calls no getter of a listed property.

import { PENDING, REJECTED } from '../async/promise.js';
import { bigToString } from '../bigint/text.js';
import { getElement } from '../binary/exotic.js';
import { isoString } from '../date/format.js';
import {
  ARGUMENTS,
  ARRAY,
  BIGINT_OBJECT,
  BOOLEAN_OBJECT,
  BUFFER,
  DATA_VIEW,
  DATE,
  ERROR,
  INT8_ARRAY,
  MAP,
  PROMISE,
  REGEXP,
  SET,
  STRING_OBJECT,
  UINT8_ARRAY,
  WEAK_MAP,
  WEAK_SET,
} from '../kinds.js';
import { numberToString } from '../numbers/print.js';
import { ACCESSOR, ENUMERABLE } from '../objects/attributes.js';
import { isArrayIndex, ordinaryOwnKeys } from '../objects/own-keys.js';
import { getOwnProperty, getPrototypeOf, ownKeys } from '../objects/properties.js';
import { symbolDescriptiveString, symbolToStringTag } from '../objects/symbols.js';
import { escapePattern } from '../regexp/object.js';
import { codePointAt, hexDigits, isAsciiLetter, isDigit, isSurrogate, unitCount } from '../strings/characters.js';
import { indexOf, occursAt } from '../strings/operations.js';
import { LINE_WIDTH, enclose, groupItems, indentLines, join, spaces } from './layout.js';
import { bytesOf, listEntries } from './originals.js';

/**
 * @typedef {object} Inspector
 * @property {number} maxDepth
 * @property {any[]} ancestors
 * @property {any[]} circular The objects that were found within themselves.
 * @property {number} lastDepth Of the object that was opened last.
 */

const MAX_ITEMS = 100;

/**
 * @param {any[]} list
 * @param {any} item
 */
function position(list, item) {
  for (let index = 0; index < $arrayLength(list); index++) if ($item(list, index) === item) return index;
  return -1;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  'use shared';
  return `${numberToString(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {any} object
 * @param {Key} key
 */
function ownData(object, key) {
  return $ownFlags(object, key) >= ACCESSOR ? undefined : $ownValue(object, key);
}

/** @param {string} string */
function quote(string) {
  'use shared';
  let mark = 0x27;
  if ($indexOfUnit(string, mark, 0) >= 0) {
    if ($indexOfUnit(string, 0x22, 0) < 0) mark = 0x22;
    else if ($indexOfUnit(string, 0x60, 0) < 0 && indexOf(string, '${', 0) < 0) mark = 0x60;
  }
  let text = $charString(mark);
  for (let index = 0, point; index < $stringLength(string); index += unitCount(point)) {
    point = codePointAt(string, index);
    if (point === mark || point === 0x5c) text += `\\${$charString(point)}`;
    else if (point >= 8 && point <= 13 && point !== 11) text += `\\${$charString($charCode('btn fr', point - 8))}`;
    else if (point < 0x20 || (point >= 0x7f && point < 0xa0)) text += `\\x${hexDigits(point, 2, true)}`;
    else
      text += isSurrogate(point) ? `\\u${hexDigits(point, 4, true)}` : $slice(string, index, index + unitCount(point));
  }
  return text + $charString(mark);
}

/**
 * A long string is broken after each line.
 * @param {string} string
 * @param {number} indentation
 */
function formatString(string, indentation) {
  'use shared';
  const length = $stringLength(string);
  if (length <= 16 || length <= LINE_WIDTH - indentation - 4) return quote(string);
  /** @type {string[]} */
  const lines = [];
  for (let start = 0, end; start < length; start = end) {
    end = $indexOfUnit(string, 10, start) + 1 || length;
    $append(lines, quote($slice(string, start, end)));
  }
  return join(lines, ` +\n${spaces(indentation + 2)}`);
}

/**
 * Any primitive. A string is given as it is.
 * @param {any} value
 */
export function formatPrimitive(value) {
  if (typeof value === 'number') return value === 0 && 1 / value < 0 ? '-0' : numberToString(value);
  if (typeof value === 'bigint') return `${bigToString(value, 10)}n`;
  return typeof value === 'symbol' ? symbolDescriptiveString(value) : $toString(value);
}

/** @param {Key} key */
function formatKey(key) {
  if (typeof key === 'symbol') return symbolDescriptiveString(key);
  const name = $toString(key);
  let isPlain = name !== '';
  for (let index = 0; index < $stringLength(name); index++) {
    const unit = $charCode(name, index);
    isPlain &&= isAsciiLetter(unit) || unit === 0x5f || (index > 0 && isDigit(unit));
  }
  return isPlain ? name : quote(name);
}

/**
 * The name of the nearest constructor on the prototype chain, or undefined if there is none.
 * @param {any} object
 */
function constructorName(object) {
  for (let proto = getPrototypeOf(object); proto !== null; proto = getPrototypeOf(proto)) {
    const constructor = ownData(proto, 'constructor');
    const name = typeof constructor === 'function' ? ownData(constructor, 'name') : undefined;
    if (typeof name === 'string' && name !== '') return name;
  }
  return undefined;
}

/** @param {any} code A function. */
function describeFunction(code) {
  const ownName = ownData(code, 'name');
  const name = typeof ownName === 'string' ? ownName : '';
  const source = code?.$source ?? '';
  if (!$isConstructor(code) || $stringLength(source) < 5 || !occursAt(source, 'class', 0)) {
    return `[${constructorName(code) ?? 'Function'}${name === '' ? ' (anonymous)' : `: ${name}`}]`;
  }
  const parent = getPrototypeOf(code);
  const parentName = typeof parent === 'function' ? ownData(parent, 'name') : '';
  const heritage = typeof parentName === 'string' && parentName !== '' ? ` extends ${parentName}` : '';
  return `[class ${name || '(anonymous)'}${heritage}]`;
}

/**
 * With no frames to show, it is bracketed, as in Node.
 * @param {any} error
 * @param {string} className
 */
function describeError(error, className) {
  const { name, message } = error;
  const title = typeof name !== 'string' || indexOf(className, name, 0) >= 0 ? className : name;
  return typeof message === 'string' && message !== '' ? `[${title}: ${message}]` : `[${title}]`;
}

/**
 * The text of an object that is shown by its value, and has braces only for further properties.
 * @param {any} object
 * @param {string} className
 */
function describe(object, className) {
  if (typeof object === 'function') return describeFunction(object);
  if ($kind(object) === ERROR) return describeError(object, className);
  if ($kind(object) === DATE) return object.$time === object.$time ? isoString(object.$time) : 'Invalid Date';
  if ($kind(object) === REGEXP) return `/${escapePattern(object.$program.source)}/${object.$program.flags}`;
  if ($kind(object) < BOOLEAN_OBJECT || $kind(object) > BIGINT_OBJECT) return undefined;
  const primitive = object.$primitive;
  return `[${className}: ${typeof primitive === 'string' ? quote(primitive) : formatPrimitive(primitive)}]`;
}

/**
 * @param {Inspector} inspector
 * @param {import('../objects/ordinary.js').Property} property
 */
function formatProperty(inspector, { flags, value, setter }) {
  if ((flags & ACCESSOR) === 0) return formatValue(inspector, value);
  return setter === undefined ? '[Getter]' : value === undefined ? '[Setter]' : '[Getter/Setter]';
}

/**
 * Returns how many items are left out.
 * @param {Inspector} inspector
 * @param {any} array An array or an arguments object.
 * @param {Key[]} keys
 * @param {string[]} entries
 */
function listItems(inspector, array, keys, entries) {
  const length = $kind(array) === ARRAY ? $arrayLength(array) : 0;
  let next = 0;
  for (let index = 0; $arrayLength(entries) < MAX_ITEMS; index++) {
    const key = index < $arrayLength(keys) ? $item(keys, index) : '';
    const isIndex = typeof key === 'number' && isArrayIndex(key);
    const until = typeof key === 'number' && isIndex ? key : $max(length, next);
    if (until > next) $append(entries, `<${counted(until - next, 'empty item')}>`);
    next = until;
    const property = isIndex && $arrayLength(entries) < MAX_ITEMS ? getOwnProperty(array, key) : undefined;
    if (property === undefined) break;
    $append(entries, formatProperty(inspector, property));
    next++;
  }
  return $max(length - next, 0);
}

/**
 * @param {View} bytes
 * @param {number} most
 */
function formatBytes(bytes, most) {
  /** @type {string[]} */
  const digits = [];
  for (let index = 0; index < $min($viewLength(bytes), most); index++) {
    $append(digits, hexDigits($element(bytes, index), 2, false));
  }
  if ($viewLength(bytes) > most) $append(digits, `... ${counted($viewLength(bytes) - most, 'more byte')}`);
  return join(digits, ' ');
}

/**
 * Lists what an object holds outside its properties, and returns how many items are left out.
 * @param {Inspector} inspector
 * @param {any} object
 * @param {string[]} entries
 */
function listContents(inspector, object, entries) {
  if ($kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW) {
    const shown = $min($viewLength(object), MAX_ITEMS);
    for (let index = 0; index < shown; index++) $append(entries, formatPrimitive(getElement(object, index)));
    return $viewLength(object) - shown;
  }
  if ($kind(object) === MAP || $kind(object) === SET) {
    const { keys, values } = listEntries(object);
    const shown = $min($arrayLength(keys), MAX_ITEMS);
    for (let index = 0; index < shown; index++) {
      const key = formatValue(inspector, $item(keys, index));
      $append(entries, $kind(object) === SET ? key : `${key} => ${formatValue(inspector, $item(values, index))}`);
    }
    return $arrayLength(keys) - shown;
  }
  if ($kind(object) === BUFFER) {
    const bytes = bytesOf(object);
    $append(entries, `[Uint8Contents]: <${formatBytes(bytes, MAX_ITEMS)}>`);
    $append(entries, `[byteLength]: ${numberToString($viewLength(bytes))}`);
  } else if ($kind(object) === DATA_VIEW) {
    $append(entries, `[byteLength]: ${numberToString($viewLength(object))}`);
    $append(entries, `[byteOffset]: ${numberToString($viewOffset(object))}`);
    $append(entries, `[buffer]: ${formatValue(inspector, $viewBuffer(object))}`);
  } else if ($kind(object) === PROMISE) {
    if (object.$state === REJECTED) $append(entries, `<rejected> ${formatValue(inspector, object.$reason)}`);
    else $append(entries, object.$state === PENDING ? '<pending>' : formatValue(inspector, object.$value));
  } else if ($kind(object) === WEAK_MAP || $kind(object) === WEAK_SET) $append(entries, '<items unknown>');
  return 0;
}

/**
 * @param {Inspector} inspector
 * @param {any} object
 * @param {Key[]} keys
 * @param {string[]} entries
 */
function listProperties(inspector, object, keys, entries) {
  const hasItems = $kind(object) === ARRAY || $kind(object) === ARGUMENTS || $kind(object) === STRING_OBJECT;
  for (let index = 0; index < $arrayLength(keys); index++) {
    const key = $item(keys, index);
    const property = hasItems && typeof key === 'number' && isArrayIndex(key) ? undefined : getOwnProperty(object, key);
    if (property === undefined) continue;
    const isError = $kind(object) === ERROR;
    if ((property.flags & ENUMERABLE) === 0) {
      if (isError && (key === 'cause' || key === 'errors'))
        $append(entries, `[${key}]: ${formatProperty(inspector, property)}`);
    } else if (!isError || (key !== 'name' && key !== 'message')) {
      $append(entries, `${formatKey(key)}: ${formatProperty(inspector, property)}`);
    }
  }
}

/**
 * What stands before the bracket, with a space after it.
 * @param {any} object
 * @param {string | undefined} className
 */
function formatPrefix(object, className) {
  if ($kind(object) === ARGUMENTS) return '[Arguments] ';
  const tag = object[symbolToStringTag];
  const suffix = typeof tag === 'string' && tag !== '' && tag !== className ? `[${tag}] ` : '';
  if (suffix === '' && className === ($kind(object) === ARRAY ? 'Array' : 'Object')) return '';
  let size = -1;
  if ($kind(object) === ARRAY) size = $arrayLength(object);
  else if ($kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW) size = $viewLength(object);
  else if ($kind(object) === MAP || $kind(object) === SET) size = $arrayLength(listEntries(object).keys);
  const count = size < 0 ? '' : `(${numberToString(size)})`;
  if (className !== undefined) return `${className}${count} ${suffix}`;
  return `[${$kind(object) === ARRAY ? 'Array' : 'Object'}${count}: null prototype] ${suffix}`;
}

/**
 * @param {any} object
 * @param {number} count
 */
function holdsOnlyNumbers(object, count) {
  if ($kind(object) !== ARRAY) return $kind(object) !== ARGUMENTS;
  for (let index = 0; index < count; index++) {
    const item = ownData(object, index);
    if (typeof item !== 'number' && typeof item !== 'bigint') return false;
  }
  return true;
}

/**
 * @param {Inspector} inspector
 * @param {any} object
 */
function formatObject(inspector, object) {
  const { ancestors, circular } = inspector;
  const depth = $arrayLength(ancestors);
  const className = constructorName(object);
  const isTyped = $kind(object) >= INT8_ARRAY && $kind(object) < DATA_VIEW;
  const hasItems = $kind(object) === ARRAY || $kind(object) === ARGUMENTS;
  const keys = isTyped ? ordinaryOwnKeys(object, 0) : ownKeys(object);
  const described = describe(object, className ?? 'Object');
  const isTooDeep = depth > inspector.maxDepth;
  if (isTooDeep && described !== undefined) return indentLines(described, depth * 2);

  /** @type {string[]} */
  const entries = [];
  const outerDepth = inspector.lastDepth;
  inspector.lastDepth = depth;
  $append(ancestors, object);
  const omitted = hasItems ? listItems(inspector, object, keys, entries) : listContents(inspector, object, entries);
  if (omitted > 0) $append(entries, `... ${counted(omitted, 'more item')}`);
  listProperties(inspector, object, keys, entries);
  $shorten(ancestors, depth);

  const count = $arrayLength(entries);
  const prefix = described === undefined ? formatPrefix(object, className) : `${indentLines(described, depth * 2)} `;
  const isList = hasItems || isTyped;
  if (count === 0 || isTooDeep) inspector.lastDepth = outerDepth;
  if (count === 0) return described === undefined ? prefix + (isList ? '[]' : '{}') : indentLines(described, depth * 2);
  if (isTooDeep) return `[${className ?? 'Object: null prototype'}]`;

  let lines = entries;
  if (isList && count > 6)
    lines = groupItems(entries, omitted > 0 ? count - 1 : count, depth * 2, holdsOnlyNumbers(object, count));
  const reference = position(circular, object) + 1;
  const opening = (reference > 0 ? `<ref *${numberToString(reference)}> ` : '') + prefix + (isList ? '[' : '{');
  return enclose(
    opening,
    lines,
    isList ? ']' : '}',
    depth * 2,
    $arrayLength(lines) === count ? inspector.lastDepth - depth : Infinity,
  );
}

/**
 * @param {Inspector} inspector
 * @param {any} value
 * @returns {string}
 */
function formatValue(inspector, value) {
  const { ancestors, circular } = inspector;
  // Of an object beyond the limit, it only matters whether it has entries.
  if ($arrayLength(ancestors) > inspector.maxDepth + 1) return '';
  if (typeof value === 'string') return formatString(value, $arrayLength(ancestors) * 2);
  if (!$isObject(value)) return formatPrimitive(value);
  if ($kind(value) === UINT8_ARRAY && $getProto(value)?.$isBuffer) return `<Buffer ${formatBytes(value, 50)}>`;
  if (position(ancestors, value) < 0) return formatObject(inspector, value);
  if (position(circular, value) < 0) $append(circular, value);
  return `[Circular *${numberToString(position(circular, value) + 1)}]`;
}

/**
 * @param {any} value
 * @param {number} maxDepth How many levels to open below the first.
 */
export function inspect(value, maxDepth) {
  if (typeof value !== 'string' && !$isObject(value)) return formatPrimitive(value);
  return formatValue({ maxDepth, ancestors: [], circular: [], lastDepth: 0 }, value);
}
