// The other end of `src/node.rs`.

import fs from 'node:fs';
import readline from 'node:readline';
import vm from 'node:vm';

/**
 * Answers each line of standard input, in the form in which serde reads a `Result`.
 * @param {(request: any) => unknown} answer
 */
export function serve(answer) {
  readline.createInterface({ input: process.stdin }).on('line', (line) => {
    let result;
    try {
      result = { Ok: answer(JSON.parse(line)) ?? null };
    } catch (error) {
      result = { Err: String(error).toWellFormed() };
    }
    fs.writeFileSync(1, `${JSON.stringify(result)}\n`);
  });
}

const context = vm.createContext({ work: undefined });
const call = new vm.Script('work()');

/**
 * Calls a function, and throws if it takes too long.
 * @template T
 * @param {number} milliseconds
 * @param {() => T} work
 * @returns {T}
 */
export function within(milliseconds, work) {
  context.work = work;
  return call.runInContext(context, { timeout: milliseconds });
}
