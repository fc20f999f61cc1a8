// Compiles off the page's thread. The page hands over the compiler, so a fresh worker starts at once.

import { compile } from '../../../runtime-js/interop/compiler/api.js';
import { useCompiler } from '../../../runtime-js/interop/compiler/host.js';
import { answer } from '../requests.js';

/** @typedef {import('../../../runtime-js/interop/compiler/host.js').Message} Message */
/** @typedef {{ source: string, level: string }} Program */
/** @typedef {{ bytes?: Uint8Array<ArrayBuffer>, wat?: string, ms: number, messages: Message[] }} Build */

answer(self, {
  useCompiler,

  /** @type {(program: Program, withText: boolean) => Build} */
  compile({ source, level }, withText) {
    // The name makes it a module, which is how the JavaScript side runs it.
    const options = { file: 'playground.mjs', optimize: /** @type {any} */ (level === 'size' ? level : Number(level)) };
    /** @type {Message[]} */
    const messages = [];
    const start = performance.now();
    try {
      const bytes = compile(source, { ...options, why: true, warnings: { entries: messages } });
      const ms = performance.now() - start;
      return { bytes, ms, messages, wat: withText ? compile(source, { ...options, wat: true }) : undefined };
    } catch (/** @type {any} */ error) {
      const { code, file, line, column, rendered } = error;
      if (rendered === undefined) throw error;
      const message = error.message.replace(`${file}:${line}:${column}: `, '');
      return { ms: 0, messages: [{ severity: 'error', code, message, file, line, column, rendered }, ...messages] };
    }
  },
});
