// The queue of microtasks: https://tc39.es/ecma262/#sec-jobs

/** @typedef {{ run: () => void, next: Job | undefined }} Job */

/** @type {Job | undefined} */
let first = undefined;
/** @type {Job | undefined} */
let last = undefined;

/** @param {() => void} run */
export function enqueueJob(run) {
  const job = { run, next: undefined };
  if (last === undefined) first = job;
  else last.next = job;
  last = job;
}

/** Runs jobs until there are none. If one throws, the others stay in the queue. */
export function runJobs() {
  for (let job; (job = first) !== undefined; ) {
    first = job.next;
    if (first === undefined) last = undefined;
    $call(job.run, undefined);
  }
}

/** Whether a job is waiting. */
export function hasJobs() {
  return first !== undefined;
}
