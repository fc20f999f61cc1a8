// One compile, from a request to its bytes or its error.

import { runCompiler, toError } from './host.js';

/**
 * @param {object} request
 * @param {import('./options.js').Options} options
 * @param {import('./host.js').Answerer[]} [fileSystem]
 * @returns {{ bytes: Uint8Array<ArrayBuffer>, sources: string[] }}
 */
export function build(request, { warnings, why }, fileSystem) {
  const { parts, result } = runCompiler('jz_compile', request, fileSystem);
  /** @type {import('./host.js').Message[]} */
  const messages = result.messages;
  if (warnings && typeof warnings !== 'function') warnings.entries ??= [];
  for (const message of messages.filter(({ severity }) => severity !== 'error')) {
    if (typeof warnings === 'function') warnings(message);
    else if (warnings) warnings.entries?.push(message);
    else if (why) console.warn(message.rendered);
  }
  const error = messages.find(({ severity }) => severity === 'error');
  if (error) throw toError(error);
  return { bytes: parts[0], sources: result.sources };
}
