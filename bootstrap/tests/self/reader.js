// The host's reader of messages, on those of a stand-in for the module. It must give back the value that was sent.

import * as format from '../../../runtime-js/interop/format.js';
import { read, readValue } from '../../../runtime-js/interop/reader.js';
import { hashText } from './hash.js';

const words = new Float64Array(1 << 13);
const units = new Uint16Array(words.buffer);
let size = 0;

const put = (...values) => values.forEach((value) => (words[size++] = value));

function sendString(text) {
  put(format.STRING, text.length);
  for (let index = 0; index < text.length; index++) units[size * 4 + index] = text.charCodeAt(index);
  size += (text.length + 3) >> 2;
}

function sendBigInt(value) {
  const digits = [];
  for (let rest = value < 0n ? -value : value; rest > 0n; rest >>= 32n) digits.push(Number(rest & 0xffffffffn));
  put(format.BIGINT, value < 0n ? -digits.length : digits.length, ...digits);
}

function send(value, sent) {
  if (value === undefined || value === null) return put(value === null ? format.NULL : format.UNDEFINED);
  if (typeof value === 'boolean') return put(format.BOOLEAN, +value);
  if (typeof value === 'number') return put(format.NUMBER, value);
  if (typeof value === 'string') return sendString(value);
  if (typeof value === 'bigint') return sendBigInt(value);
  if (sent.includes(value)) return put(format.AGAIN, sent.indexOf(value));
  sent.push(value);
  if (Array.isArray(value)) {
    put(format.ARRAY, -1, value.length, value.length);
    for (let index = 0; index < value.length; index++) index in value ? send(value[index], sent) : put(format.HOLE);
  } else if (value instanceof Set) {
    put(format.SET);
    value.forEach((item) => send(item, sent));
  } else if (value instanceof Map) {
    put(format.MAP);
    value.forEach((item, key) => (send(key, sent), send(item, sent)));
  } else {
    put(format.RECORD, 1);
    for (const key of Object.keys(value)) (put(7), send(key, sent), send(value[key], sent));
  }
  put(format.END);
}

function describe(value) {
  if (typeof value !== 'object' || value === null) return typeof value + (Object.is(value, -0) ? '-0' : value);
  if (Array.isArray(value)) return `[${value.map(describe)}]`;
  if (value instanceof Set || value instanceof Map) return (value instanceof Set ? 'Set' : 'Map') + describe([...value]);
  return `{${describe(Object.entries(value))}}`;
}

export function run(index) {
  const value = INPUTS[index | 0];
  const whole = { value, again: new Map([[index, value]]) };
  size = 0;
  send(whole, []);
  const received = read({ loans: [], views: [undefined, units, words] }, 0, format.COPIED, readValue);
  if (!Object.is(received.value, received.again.get(index))) throw new Error('one value became two');
  if (describe(received) !== describe(whole)) throw new Error('the value changed');
  return hashText(describe(received));
}
