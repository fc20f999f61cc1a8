// A side is one engine's process for one case. It answers each line that holds a size with `CHECKSUM MILLISECONDS`.
//
// With a process each, no side trains or burdens another's engine, and a crash or a hang costs one cell.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from './files.js';

const CALL_LIMIT_SECONDS = 10;

/** The line of a failed process's output that says the most. */
export function reasonIn(output) {
  const lines = stripVTControlCharacters(output).replaceAll(ROOT, '').split('\n').filter((line) => line.trim());
  return (lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0])?.trim().slice(0, 120);
}

export function startSide([command, ...rest], clock) {
  const child = spawn(command, rest, { cwd: ROOT, env: { ...process.env, TZ: 'UTC', CLOCK: clock } });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  child.on('error', (error) => (errors += error.message));
  // A side that has died is noticed by its missing answer.
  child.stdin.on('error', () => {});
  const ended = new Promise((resolve) => child.on('close', (status, signal) => resolve(signal ?? `status ${status}`)));
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  return {
    /** The milliseconds of one call. It throws the reason if the call fails or its result is wrong. */
    async call({ n, checksum }) {
      const timer = setTimeout(() => child.kill('SIGKILL'), CALL_LIMIT_SECONDS * 1000);
      child.stdin.write(`${n}\n`);
      const { value: answer, done } = await answers.next();
      clearTimeout(timer);
      if (child.killed) throw new Error(`no result in ${CALL_LIMIT_SECONDS} s`);
      if (done) {
        const end = await ended;
        throw new Error(reasonIn(errors) ?? `ended with ${end}`);
      }
      const [result, milliseconds] = answer.split(' ');
      if (result !== String(checksum)) throw new Error(`wrong result: ${result} in place of ${checksum}`);
      return Number(milliseconds);
    },
    stop() {
      child.kill('SIGKILL');
      return ended;
    },
  };
}
