// Runs a line of the manual in a shell.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * Gives the exit status, and the two streams as a terminal would show them. A command that never ends by itself is
 * stopped, and has succeeded, once it has printed `until`.
 */
export async function shell(command, { cwd, env, until, seconds, onOutput }) {
  // In a group of its own, so that all that it starts can be stopped.
  const options = { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn('sh', ['-c', `exec 2>&1; ${command}`], options);
  let output = '';
  let ending;
  const stop = (reason) => {
    if (!ending) process.kill(-child.pid);
    ending ??= reason;
  };
  const interrupt = () => (stop('interrupted'), process.exit(130));
  process.once('SIGINT', interrupt);
  const timer = seconds && setTimeout(stop, 1000 * seconds, 'late');
  child.stdout.setEncoding('utf8').on('data', (text) => {
    onOutput?.(text);
    output += text;
    if (until?.test(output)) stop('ready');
  });
  const [status] = await once(child, 'close');
  clearTimeout(timer);
  process.off('SIGINT', interrupt);
  assert.notEqual(ending, 'late', `\`${command}\` took over ${seconds} s. If it should, list it in tests/manual/slow.js`);
  assert.ok(!until || ending, `\`${command}\` ended before it printed ${until}:\n${output}`);
  return { status: ending ? 0 : status, output };
}
