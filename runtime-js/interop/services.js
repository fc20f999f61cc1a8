// The imports that the standard library calls: clocks, the time zone, output, randomness and timers.

import { run } from './calls.js';

/** The most bytes that `crypto.getRandomValues` fills at once. */
const RANDOM_CHUNK = 65536;

/**
 * @param {import('./connection.js').Connection} connection
 * @returns {Record<string, (...args: number[]) => number | void>}
 */
export function createServices(connection) {
  // An AudioWorklet has no `performance`.
  const clock = globalThis.performance ?? Date;
  const start = clock.now();
  /** What standard output and standard error have had since their last complete line. */
  const lines = ['', '', ''];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return {
    now: Date.now,
    clock: () => clock.now() - start,
    zoneOffset(time) {
      const date = new Date(time);
      // `getTimezoneOffset` may drop the seconds that local mean times have.
      const seconds = (date.getSeconds() - date.getUTCSeconds() + 60) % 60;
      const minutes = -date.getTimezoneOffset();
      return (minutes < 0 && seconds > 0 ? Math.ceil(minutes) - 1 : Math.floor(minutes)) * 60000 + seconds * 1000;
    },
    zoneName(time, address, capacity) {
      const name = /\(([ -\xff]*)\)$/.exec(`${new Date(time)}`)?.[1].slice(0, capacity) ?? '';
      connection.views[0].set(
        Array.from(name, (character) => character.charCodeAt(0)),
        address,
      );
      return name.length;
    },
    write(stream, address, length) {
      const escaped = Array.from(connection.views[0].subarray(address, address + length), (byte) =>
        byte < 0x80 && byte !== 0x25 ? String.fromCharCode(byte) : `%${byte.toString(16)}`,
      );
      const text = lines[stream] + decodeURIComponent(escaped.join(''));
      const isComplete = escaped.at(-1) === '\n';
      lines[stream] = isComplete ? '' : text;
      if (isComplete) console[stream === 1 ? 'log' : 'error'](text.slice(0, -1));
    },
    randomSeed: () => connection.options.randomSeed ?? Math.random(),
    randomBytes(address, length) {
      for (let done = 0; done < length; done += RANDOM_CHUNK) {
        const chunk = new Uint8Array(Math.min(length - done, RANDOM_CHUNK));
        connection.views[0].set(crypto.getRandomValues(chunk), address + done);
      }
    },
    wake(delay) {
      clearTimeout(timer);
      if (delay >= 0)
        timer = setTimeout(() => connection.isClosed || run(connection, connection.raw['jz:timers']), Math.ceil(delay));
    },
  };
}
