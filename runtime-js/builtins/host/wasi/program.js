// The end of a program: its event loop, and the report of an exception that nothing caught.

import { runJobs } from '../../async/jobs.js';
import { ERROR } from '../../kinds.js';
import { isMainModuleWaiting } from '../../language/modules.js';
import { inspect } from '../inspect.js';
import { STDERR, writeText } from '../output.js';
import { terminate } from './calls.js';
import { emit, findListener } from './events.js';
import { hasWork, runEventLoop } from './loop.js';
import { announceExit, exitCode, setExitCode } from './process.js';
import { describeStack } from './trace.js';

const UNSETTLED_AWAIT = 13;
const MAX_CAUSES = 4;

function runToEnd() {
  do {
    runEventLoop();
    emit('beforeExit', exitCode ?? 0);
  } while (hasWork());
  runEventLoop();
  if (isMainModuleWaiting && exitCode === undefined) {
    writeText(STDERR, 'Warning: a top-level await never settled\n');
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
 * An error is shown without `inspect`, which most programs then do not ship.
 * @param {any} value
 */
export function describeThrown(value) {
  if ($kind(value) !== ERROR) return `Uncaught ${$isObject(value) || typeof value !== 'string' ? inspect(value, 2) : value}`;
  const { name, message } = value;
  const title = typeof name === 'string' && name !== '' ? name : 'Error';
  return typeof message === 'string' && message !== '' ? `${title}: ${message}` : title;
}

/** @param {any} exception */
function describeWithCauses(exception) {
  let text = '';
  for (let depth = 0, value = exception; depth <= MAX_CAUSES; depth++) {
    text += `${depth > 0 ? 'Caused by ' : ''}${describeThrown(value)}${describeStack(value)}\n`;
    value = $kind(value) === ERROR ? value.cause : undefined;
    if ($kind(value) !== ERROR) break;
  }
  return text;
}

/** Called with the exception that left the program. If this throws too, it is called again. */
export function handleUncaught() {
  const exception = $takeException();
  if (!isHandling && findListener('uncaughtException') !== undefined) {
    isHandling = true;
    emit('uncaughtException', exception, 'uncaughtException');
    isHandling = false;
    runToEnd();
    return 0;
  }
  if (exception?.$isClosedOutput) terminate(announceExit());
  if (isReporting) terminate(1);
  isReporting = true;
  const report = describeWithCauses(exception);
  writeText(STDERR, report);
  setExitCode(isHandling ? 7 : 1);
  return terminate(announceExit());
}

let isHandling = false;
let isReporting = false;
