// A side that runs in Node: `serve.js LOADER FILE HOST`. `CLOCK=cpu` counts processor time in place of elapsed time.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [loader, file, host] = process.argv.slice(2);

const importFile = (name) => import(pathToFileURL(name));
const bareExports = () => new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(file))).exports;

const loaders = {
  source: async () => ({ exports: await importFile(file) }),
  jz: async () => (await import('jz/interop')).instantiate(fs.readFileSync(file)),
  port() {
    const { run } = bareExports();
    return { exports: { run: (n) => run(n) >>> 0 } };
  },
  async upstream() {
    const interop = createRequire(new URL('../peers/', import.meta.url)).resolve('jz/interop');
    const { exports, memory } = (await importFile(interop)).instantiate(fs.readFileSync(file));
    // It has no collector, and its README asks for this between batches.
    return { exports, tidy: () => memory?.reset?.() };
  },
  porffor() {
    // `m` is the module's top level. A value is a pair of a number and its type.
    const NUMBER = 1;
    const { m, run } = bareExports();
    m();
    return { exports: { run: (n) => [run(n, NUMBER)].flat()[0] } };
  },
};

function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function serve() {
  const now = process.env.CLOCK === 'cpu' ? processorTime : () => performance.now();
  const { exports, tidy } = await loaders[loader]();
  const run = host ? (await importFile(host)).drive.bind(undefined, exports) : exports.run;
  for await (const line of createInterface({ input: process.stdin })) {
    const n = Number(line);
    const start = now();
    const checksum = run(n);
    const milliseconds = now() - start;
    tidy?.();
    console.log(`${checksum} ${milliseconds}`);
  }
}

serve().catch((error) => {
  console.error(error instanceof WebAssembly.Exception ? 'Error: an uncaught exception' : String(error));
  process.exit(1);
});
