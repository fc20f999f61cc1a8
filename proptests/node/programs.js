// Runs a generated program: as it is, to decide between jz and QuickJS, or compiled, under the program's own host.

import vm from 'node:vm';
import { serve, within } from '../../bootstrap/node/serve.js';
import { instantiate } from '../../runtime-js/interop/index.js';

const TIME_LIMIT = 20_000;

/** @param {string} source */
const asFunctionBody = (source) => `'use strict';\n${source.replace(/\bexport /g, '')}\nreturn run;`;

/**
 * As `outcome` in `src/compare.rs` takes it.
 * @param {Function} run
 * @param {string[]} args
 */
function outcome(run, args) {
  try {
    const result = run(...args.map(Number));
    return { Ok: Object.is(result, -0) ? '-0' : String(result) };
  } catch (error) {
    return { Err: String(error?.name) };
  }
}

serve(({ source, calls, module }) => {
  if (module) {
    const { exports } = instantiate(Uint8Array.from(module));
    const run = new Function(...Object.keys(exports), asFunctionBody(source))(...Object.values(exports));
    return within(TIME_LIMIT, () => calls.map((args) => outcome(run, args)));
  }
  // A program may change the built-ins, so it gets its own. Its jobs run at the end of each script.
  const realm = vm.createContext({ outcome }, { microtaskMode: 'afterEvaluate' });
  const evaluate = (text) => vm.runInContext(text, realm, { timeout: TIME_LIMIT });
  evaluate(`const run = (() => {${asFunctionBody(source)}})();`);
  return calls.map((args) => evaluate(`outcome(run, ${JSON.stringify(args)})`));
});
