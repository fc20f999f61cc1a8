// The end of a program: its event loop, and the report of an exception that nothing caught.

import { runJobs } from '../../async/jobs.js';
import { ERROR } from '../../kinds.js';
import { isMainModuleWaiting } from '../../language/modules.js';
import { formatPrimitive, inspect } from '../inspect.js';
import { STDERR, writeText } from '../output.js';
import { terminate } from './calls.js';
import { emit, findListener } from './events.js';
import { hasWork, runEventLoop } from './loop.js';
import { announceExit, exitCode, setExitCode } from './process.js';
import { writeStack } from './trace.js';

// Node's exit codes.
const FAILED_HANDLER = 7;
const UNSETTLED_AWAIT = 13;

const MAX_CAUSES = 4;

function runToEnd() {
  do {
    runEventLoop();
    emit('beforeExit', exitCode ?? 0);
  } while (hasWork());
  runEventLoop();
  if (isMainModuleWaiting && exitCode === undefined) {
    writeText(STDERR, 'Warning: a top-level await never settled', true);
    setExitCode(UNSETTLED_AWAIT);
  }
  const status = announceExit();
  if (status !== 0) terminate(status);
}

/**
 * The last step of a program.
 * @param {boolean} isModule Node runs an ES module in a promise job, so the jobs that it queues come before its ticks.
 */
export function finishProgram(isModule) {
  if (isModule) runJobs();
  runToEnd();
}

/**
 * An error is shown without `inspect`, which most programs then do not ship, and in pieces, as memory may have run out.
 * @param {any} value
 * @param {(text: string) => void} write
 */
export function describeThrown(value, write) {
  'use cold';
  if ($kind(value) !== ERROR) {
    write('Uncaught ');
    return write(typeof value === 'string' ? value : $isObject(value) ? inspect(value, 2) : formatPrimitive(value));
  }
  const { name, message } = value;
  write(typeof name === 'string' && name !== '' ? name : 'Error');
  if (typeof message !== 'string' || message === '') return;
  write(': ');
  write(message);
}

/** @param {string} text */
function writeError(text) {
  'use shared';
  writeText(STDERR, text, false);
}

/** @param {any} exception */
function report(exception) {
  'use cold';
  for (let depth = 0, value = exception; ; depth++) {
    describeThrown(value, writeError);
    writeStack(value);
    value = $kind(value) === ERROR ? value.cause : undefined;
    if ($kind(value) !== ERROR || depth === MAX_CAUSES) return;
    writeError('Caused by ');
  }
}

let isHandling = false;
let isReporting = false;

/** Called with the exception that left the program. If this throws too, it is called again. */
export function handleUncaught() {
  'use cold';
  const exception = $takeException();
  if (isReporting) terminate(1);
  if (!isHandling && findListener('uncaughtException') !== undefined) {
    isHandling = true;
    emit('uncaughtException', exception, 'uncaughtException');
    isHandling = false;
    runToEnd();
    return 0;
  }
  isReporting = true;
  if (!exception?.$isClosedOutput) {
    report(exception);
    setExitCode(isHandling ? FAILED_HANDLER : 1);
  }
  return terminate(announceExit());
}
