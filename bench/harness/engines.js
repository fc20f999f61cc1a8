// What is timed beside Node: how each engine compiles a case, and how the result is run.
//
// - `compile(job, output)` gives the command. Paths are relative to the root, so a cache can move with its tree.
// - `after` names an engine whose output is `job.earlier`. With no `compile`, that output is run as it is.
// - `inputs(job)` lists the files that decide the output. Only engines that have it are cached.
// - `serve(job, output)` gives the command of a side: see `side.js`.
// - A `rival` may fail. A failure of any other engine is a fault of this project.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { buildExample, inRoot, install, installRustTarget } from './files.js';

const WASM_TARGET = 'wasm32-unknown-unknown';
const WASM_FEATURES = [
  'simd', 'tail-call', 'bulk-memory', 'sign-ext', 'nontrapping-float-to-int', 'multivalue', 'reference-types',
  'exception-handling',
];

const inNode = (loader) => (job, file) => [process.execPath, 'bench/harness/serve.js', loader, file, job.host ?? ''];

export const node = { label: 'Node', serve: (job) => inNode('source')(job, job.source) };

const peerTool = (name, ...rest) => [process.execPath, `bench/peers/node_modules/.bin/${name}`, ...rest];
const setUpPeers = () => install('bench/peers');
const PEER_LOCK = 'bench/peers/package-lock.json';
const PACKAGE_FILES = ['bench/packages/package-lock.json', 'bench/packages/_util.js'];

const rival = {
  rival: true,
  setUp: setUpPeers,
  inputs: ({ source }) => [PEER_LOCK, source, ...(source.startsWith('bench/packages') ? PACKAGE_FILES : [])],
};

function assemblyScript(...flags) {
  const port = (name) => `bench/ports/assemblyscript/${name}.ts`;
  const release = ['--noAssert', '--uncheckedBehavior', 'always', '--use', 'abort='];
  return {
    setUp: setUpPeers,
    applies: ({ name }) => fs.existsSync(inRoot(port(name))),
    inputs: ({ name }) => [PEER_LOCK, port(name), port('support')],
    compile: ({ name }, output) => peerTool('asc', port(name), '-o', output, ...release, ...flags),
    serve: inNode('port'),
  };
}

function rust(...flags) {
  const port = (name) => `bench/ports/rust/${name}.rs`;
  const release = ['-Copt-level=3', '-Ccodegen-units=1', '-Cpanic=abort', '-Cstrip=symbols'];
  return {
    applies: ({ name }) => fs.existsSync(inRoot(port(name))),
    inputs: ({ name }) => [port(name), port('main'), port('support')],
    toolchain: () => [execFileSync('rustc', ['-V'], { encoding: 'utf8' }), os.cpus()[0].model],
    env: ({ name }) => ({ KERNEL: `${name}.rs` }),
    compile: (_job, output) => ['rustc', port('main'), '--edition=2024', '-o', output, ...release, ...flags],
  };
}

const setUpPortSide = () => buildExample('port_side');

/** Runs the module that `port` gives to V8 on the wasmtime that `jz run` has. */
const onWasmtime = (port) => ({
  after: port,
  applies: port.applies,
  reports: ['speed'],
  elapsedOnly: true,
  setUp: setUpPortSide,
  serve: (_job, file) => [inRoot('target/release/examples/port_side'), file],
});

/** Writes a library that answers as a side. Its sizes come from standard input, so none is known at compile time. */
function wasiSide({ source, host }, output) {
  const file = `${output}.js`;
  const specifier = (target) => JSON.stringify(`../../../${target}`);
  const call = host
    ? `import * as kernel from ${specifier(source)};
       import { drive } from ${specifier(host)};
       const run = (n) => drive(kernel, n);`
    : `import { run } from ${specifier(source)};`;
  const serve = `import { readSync } from 'node:fs';
    export function serve() {
      const line = new Uint8Array(32);
      for (let length; (length = readSync(0, line)) > 0; ) {
        let n = 0;
        for (let i = 0; i < length - 1; i++) n = (n * 10 + line[i] - 48) | 0;
        const start = performance.now();
        const checksum = run(n);
        console.log(checksum + ' ' + (performance.now() - start));
      }
    }`;
  fs.writeFileSync(inRoot(file), `${call}\n${serve}`);
  return file;
}

/** The engines, given the compiler's path and extra options for it. */
export function enginesOf(jz, options) {
  const small = {
    id: 'small',
    label: 'jz -Os',
    compile: ({ source }, output) => [jz, source, '-o', output, ...options, '-Os'],
    serve: inNode('jz'),
  };
  const as = { id: 'as', label: 'AssemblyScript', ...assemblyScript('-O3') };
  const rustWasm = {
    id: 'rust',
    label: 'Rust (wasm)',
    ...rust('--target', WASM_TARGET, '--crate-type=cdylib', '-Clto', '-Ctarget-feature=+simd128'),
    setUp: () => installRustTarget(WASM_TARGET),
    serve: inNode('port'),
  };
  return [
    { id: 'jz', label: 'jz', compile: ({ source }, output) => [jz, source, '-o', output, ...options], serve: inNode('jz') },
    small,
    {
      id: 'wasm-opt',
      label: 'jz -Os + wasm-opt -Oz',
      after: small,
      reports: ['bytes'],
      setUp: setUpPeers,
      inputs: ({ earlier }) => [PEER_LOCK, earlier],
      compile: ({ earlier }, output) =>
        peerTool('wasm-opt', earlier, '-Oz', '-o', output, ...WASM_FEATURES.map((feature) => `--enable-${feature}`)),
      serve: inNode('jz'),
    },
    as,
    { id: 'as-small', label: 'AssemblyScript -Oz', ...assemblyScript('-Oz') },
    rustWasm,
    {
      id: 'native',
      label: 'Rust (native)',
      ...rust('-Ctarget-cpu=native'),
      extension: 'exe',
      reports: ['speed', 'compileMs'],
      elapsedOnly: true,
      serve: (_job, file) => [inRoot(file)],
    },
    {
      id: 'upstream',
      label: 'jz 0.8.1 (upstream)',
      ...rival,
      compile: ({ source }, output) => peerTool('jz', source, '--resolve', '-o', output),
      serve: inNode('upstream'),
    },
    {
      id: 'porffor',
      label: 'Porffor',
      ...rival,
      // Its modules have no documented way to take an array from the host.
      applies: ({ host }) => !host,
      compile: ({ source }, output) => peerTool('porf', 'wasm', '--module', source, output),
      serve: inNode('porffor'),
    },
    {
      id: 'wasmtime',
      label: 'jz on wasmtime',
      reports: ['speed'],
      elapsedOnly: true,
      compile: (job, output) => [jz, wasiSide(job, output), '--host', 'wasi', '-o', output, ...options],
      serve: (_job, file) => [jz, 'run', '--invoke', 'serve', file],
    },
    { id: 'as-wasmtime', label: 'AssemblyScript on wasmtime', ...onWasmtime(as) },
    { id: 'rust-wasmtime', label: 'Rust on wasmtime', ...onWasmtime(rustWasm) },
  ];
}
