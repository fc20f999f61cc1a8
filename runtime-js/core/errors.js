// The exception in flight, and the errors that core throws. The compiler gives the errors their values.

/** @type {any} */
export let exception = undefined;
/** @type {ref} */
export let outOfMemoryError = undefined;
/** @type {ref} */
export let stackOverflowError = undefined;
/** @type {ref} */
export let stringTooLongError = undefined;

/** @returns {any} */
export function takeException() {
  const thrown = exception;
  exception = undefined;
  return thrown;
}
