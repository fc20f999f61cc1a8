// What the compiler's entries call. `compiler/jz/src/boundary` writes those, and `interop` is their other side.
//
// A service is exported only if inference leaves its `$host('probe …')` alive.

import { hasJobs, runJobs } from '../async/jobs.js';
import { throwUnhandledRejection } from '../async/promise.js';
import { runTimers } from '../host/timers.js';
import { ERROR } from '../kinds.js';
import { throwReferenceError } from '../objects/errors.js';
import { outOfMemoryError, stackOverflowError, stringTooLongError } from '../objects/helpers.js';
import { exactly } from './lists.js';
import { errorClassOf } from './prototypes.js';
import { sendAlone } from './send.js';

export { hasThreads } from '../binary/threads.js';
export {
  assignField,
  callWithoutContract,
  newTargetOf,
  operateOnHandle,
  receiveClass,
  receiveInstance,
  receiveInstanceUnless,
  releaseHandle,
  requireInstance,
  takeTarget,
} from './handles.js';
export { settleLoans } from './loans.js';
export { closeMessage, fetchMessage } from './message.js';
export { allocatePinned, hasNeighbours, pinCandidate, unpin } from './pins.js';
export { copiedPrototypes } from './prototypes.js';
export { exceptionYields, keyNumbers, readsConstructors } from './questions.js';
export { receive, receiveScalar } from './receive.js';
export { createHostObject, createImport, holdsReference } from './references.js';
export { registersSymbols } from './symbols.js';

/** @param {any} value */
export function sendResult(value) {
  return sendAlone(value, true);
}

export function throwUninitializedExport() {
  throwReferenceError('The export is not initialized yet');
}

export function runPendingJobs() {
  if (hasJobs()) {
    $host('probe jz:jobs');
    runJobs();
  }
  throwUnhandledRejection();
  return 0;
}

export function runDueTimers() {
  runTimers();
  return 0;
}

let errorMessage = '';

/**
 * With the index -1, takes the exception that last left the module and returns the address of a message that holds it.
 *
 * A plain error needs no message and none of the code that writes one. The result is then the complement of its class,
 * and each index from 0 gives a code unit of its text, or -1 at the end.
 * @param {number} index
 * @param {boolean} errorsArePlain A constant.
 */
export function describeException(index, errorsArePlain) {
  if (errorsArePlain && index >= 0) {
    if (index < $stringLength(errorMessage)) return $charCode(errorMessage, exactly(index));
    errorMessage = '';
    return -1;
  }
  const exception = $takeException();
  if (!errorsArePlain || $kind(exception) !== ERROR) return sendAlone(exception, false);
  const text = $ownValue(exception, 'message');
  errorMessage = typeof text === 'string' ? text : '';
  return ~(exception?.$firstClass ?? errorClassOf($getProto(exception)));
}

// These were made before the classes had numbers.
outOfMemoryError.$firstClass = errorClassOf($getProto(outOfMemoryError));
stackOverflowError.$firstClass = stringTooLongError.$firstClass = outOfMemoryError.$firstClass;
