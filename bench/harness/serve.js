// A side that runs in Node: `serve.js LOADER FILE HOST`. `CLOCK=cpu` counts processor time in place of elapsed time.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [loader, file, host] = process.argv.slice(2);

const importFile = (name) => import(pathToFileURL(name));
const readModule = () => new WebAssembly.Module(fs.readFileSync(file));
const unsigned = (checksum) => (checksum < 0 ? checksum >>> 0 : checksum);

const loaders = {
  source: async () => ({ exports: await importFile(file) }),
  jz: async () => (await import('jz/interop')).instantiate(fs.readFileSync(file)),
  port() {
    const { run } = new WebAssembly.Instance(readModule()).exports;
    return { exports: { run: (n) => unsigned(run(n)) } };
  },
  async upstream() {
    const interop = createRequire(new URL('../peers/', import.meta.url)).resolve('jz/interop');
    const { exports, memory } = (await importFile(interop)).instantiate(fs.readFileSync(file));
    return {
      // It often loses the last `>>> 0`. That is forgiven, so that those cases can be timed.
      exports: { ...exports, run: (n) => unsigned(exports.run(n)) },
      // It has no collector, and its README asks for this between batches.
      tidy: () => memory?.reset?.(),
    };
  },
  porffor() {
    // Its imports print and read clocks, which no checksum depends on.
    const module = readModule();
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) (imports[from] ??= {})[name] = () => 0;
    // `m` is the top level. A value is a number and its type, and hidden parameters come before the function's own.
    const NUMBER = 1;
    const { m, run } = new WebAssembly.Instance(module, imports).exports;
    const hidden = Array(run.length - 2).fill(0);
    m();
    return { exports: { run: (n) => [run(...hidden, n, NUMBER)].flat()[0] } };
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
