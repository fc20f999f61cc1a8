// The order of the event loop, and `process`. It runs as CommonJS and as an ES module.

const log = (text) => process.stdout.write(`${text}\n`);

process.on('exit', (code) => log(`exit ${code}`));
process.once('beforeExit', () => setTimeout(() => log('revived'), 1));
process.on('unhandledRejection', (reason) => log(`unhandled ${reason}`));
process.once('uncaughtException', (error) => log(`uncaught ${error.message}`));

const started = performance.now();
setTimeout(() => {
  log(`timer, late enough: ${performance.now() - started >= 19}`);
  setImmediate(log, 'immediate');
  clearImmediate(setImmediate(log, 'cleared immediate'));
  process.nextTick(log, 'tick in timer');
  Promise.resolve().then(() => log('job in timer'));
  setImmediate(() => {
    let count = 0;
    const interval = setInterval(() => {
      log(`interval ${++count}`);
      if (count < 2) return;
      clearInterval(interval);
      throw new Error('in a timer');
    }, 1);
  });
}, 20);
clearTimeout(setTimeout(() => log('cleared timer'), 1));
Promise.reject('first');
Promise.reject('second');
Promise.resolve().then(() => log('job'));
process.nextTick(() => log('tick'));
queueMicrotask(() => log('microtask'));

log(process.argv.slice(2).join('|'));
log(`${process.env.GREETING} ${process.env.ABSENT} ${process.stdout.isTTY}`);
log(`${Math.random() !== Math.random()} ${Date.now() > 1.7e12} ${crypto.randomUUID().length}`);
log('é€😀'.repeat(4000).length + 'é€😀'.repeat(4000));
process.stdout.write(new Uint8Array([104, 105, 10]), () => log('written'));
process.stderr.write('to stderr\n');
process.exitCode = 3;
