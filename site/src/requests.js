// Calls from a page to a worker, which answers in the order that it was asked.

/** @typedef {Worker | MessagePort} Channel */

export class Requests {
  /** @type {{ resolve: (value: any) => void, reject: (error: unknown) => void }[]} */
  #waiting = [];
  /** @type {Error | undefined} */
  #failure;

  /**
   * @param {Channel} channel
   * @param {(note: unknown) => void} [onNote] Takes what the worker sends unasked.
   */
  constructor(channel, onNote) {
    this.channel = channel;
    channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
      if ('note' in data) onNote?.(data.note);
      else if ('error' in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.value);
    };
    channel.addEventListener('error', () => this.close(new Error('A worker could not start. Reload the page.')));
  }

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /** @type {(method: string, ...args: unknown[]) => Promise<any>} */
  call(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#waiting.push({ resolve, reject });
      this.channel.postMessage({ method, args });
    });
  }

  /**
   * Ends the channel, and fails every call from now on.
   * @param {Error} reason
   */
  close(reason) {
    this.#failure ??= reason;
    if ('terminate' in this.channel) this.channel.terminate();
    else this.channel.close();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }
}

/**
 * The worker's side.
 * @param {{ onmessage: unknown, postMessage(message: unknown): void }} channel
 * @param {Record<string, (...args: any[]) => unknown>} methods
 */
export function answer(channel, methods) {
  const post = channel.postMessage.bind(channel);
  let queue = Promise.resolve();
  channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
    queue = queue
      .then(() => methods[data.method](...data.args))
      .then((value) => post({ value }))
      .catch((error) => post({ error: String(error) }));
  };
}
