// Where programs run: workers in a frame that has no origin and no network. Removing the frame ends them.

import { Requests } from '../requests.js';

/** @typedef {import('../race.js').Engine} Engine */

const LIMIT_SECONDS = 10;

export class Sandbox {
  #frame = Object.assign(document.createElement('iframe'), { hidden: true, src: 'sandbox.html' });
  #workers;

  /** @param {(engine: Engine, line: string) => void} print */
  constructor(print) {
    /** @type {MessagePort[]} */
    const ports = [];
    const connect = (/** @type {Engine} */ engine) => {
      const { port1, port2 } = new MessageChannel();
      ports.push(port2);
      return new Requests(port1, (line) => print(engine, String(line)));
    };
    this.#workers = { js: connect('js'), wasm: connect('wasm') };
    this.#frame.sandbox.add('allow-scripts');
    this.#frame.addEventListener('load', () => this.#frame.contentWindow?.postMessage(null, '*', ports), {
      once: true,
    });
    document.body.append(this.#frame);
  }

  /** @type {(engine: Engine, method: 'start' | 'time', argument: unknown) => Promise<any>} */
  async call(engine, method, argument) {
    const timer = setTimeout(
      () => this.close(`Stopped: it ran for ${LIMIT_SECONDS} seconds without ending.`),
      LIMIT_SECONDS * 1000,
    );
    try {
      return await this.#workers[engine].call(method, argument);
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {string} reason What the calls in progress fail with. */
  close(reason) {
    for (const worker of Object.values(this.#workers)) worker.close(new Error(reason));
    this.#frame.remove();
  }
}
