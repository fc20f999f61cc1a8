// Runs a program in the sandbox, as JavaScript or as WebAssembly. Each engine has a worker of its own.

import { instantiate } from '../../../runtime-js/interop/index.js';
import { answer } from '../requests.js';
import { describe } from './describe.js';

/** @typedef {{ text?: string, threw?: boolean }} Outcome Without text, the program has no `main`. */

const MAX_LINES = 200;
const MAX_LINE_LENGTH = 2000;

self.onmessage = ({ ports: [port] }) => {
  // The port stays out of the program's reach, and with this gone it has no way to flood the page.
  Object.assign(self, { onmessage: null, postMessage: undefined });
  const post = port.postMessage.bind(port);
  const now = performance.now.bind(performance);

  let lines = 0;
  const print = (/** @type {unknown[]} */ ...values) => {
    if (++lines > MAX_LINES + 1) return;
    const line = values.map((value) => (typeof value === 'string' ? value : describe(value))).join(' ');
    post({ note: lines > MAX_LINES ? '… more output is not shown' : line.slice(0, MAX_LINE_LENGTH) });
  };
  Object.assign(console, { log: print, info: print, warn: print, error: print, debug: print });
  self.onunhandledrejection = ({ reason }) => print('Uncaught', reason);

  /** @type {() => unknown} */
  let main;
  answer(port, {
    /** @type {(program: string | Uint8Array<ArrayBuffer>) => Promise<Outcome>} */
    async start(program) {
      try {
        ({ main } =
          typeof program === 'string'
            ? await import(`data:text/javascript;charset=utf-8,${encodeURIComponent(program)}`)
            : instantiate(program).exports);
        return typeof main === 'function' ? { text: describe(await main()) } : {};
      } catch (error) {
        return { text: describe(error), threw: true };
      }
    },

    /** @param {number} calls */
    async time(calls) {
      lines = Infinity;
      const start = now();
      for (let call = 0; call < calls; call++) {
        const result = main();
        if (result instanceof Promise) await result;
      }
      return now() - start;
    },
  });
};
