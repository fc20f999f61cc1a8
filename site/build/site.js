// Writes the site as static files. Every link is relative, so they can be served from any path.

import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { compile } from '../../runtime-js/interop/compiler/index.js';
import { EXAMPLES } from '../src/gallery/catalog.js';
import { benchmarksPage } from './benchmarks.js';
import { examplePage, galleryPage } from './gallery.js';
import { playgroundPage, sandboxPage } from './playground.js';
import { buildTool } from './tool.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = (/** @type {string} */ file) => fs.readFileSync(path.join(root, file), 'utf8');

/** The playground's menu, by the names of the files in `site/samples`. */
const SAMPLES = {
  matrices: 'Matrix product',
  planets: 'Planets, with classes',
  life: 'Game of Life',
  text: 'Edit distance',
};

/** @type {import('esbuild').BuildOptions} */
const BUNDLING = {
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  nodePaths: [path.join(root, 'site/node_modules')],
};

/** @param {string} directory It is emptied first. */
export async function buildSite(directory) {
  fs.rmSync(directory, { recursive: true, force: true });
  /** @type {(name: string, contents: string | Uint8Array) => void} */
  const write = (name, contents) => fs.writeFileSync(path.join(directory, name), contents);

  await esbuild.build({
    ...BUNDLING,
    minify: true,
    outdir: directory,
    entryPoints: {
      style: 'site/src/style.css',
      playground: 'site/src/playground/page.js',
      'compile-worker': 'site/src/playground/compile-worker.js',
      gallery: 'site/src/gallery/thumbnails.js',
      example: 'site/src/gallery/page.js',
      'frame-worker': 'site/src/gallery/frame-worker.js',
      'synth-worklet': 'site/src/gallery/synth-worklet.js',
    },
  });
  fs.copyFileSync(path.join(root, 'dist/jz.wasm'), path.join(directory, 'jz.wasm'));

  const entryPoints = EXAMPLES.map(({ name }) => `examples/gallery/${name}.js`);
  await esbuild.build({ ...BUNDLING, entryPoints, outdir: path.join(directory, 'examples') });
  for (const example of EXAMPLES) {
    const { name, dependency } = example;
    const source = read(`examples/gallery/${name}.js`);
    const modules = dependency ? { [dependency]: packageSource(dependency) } : {};
    const wasm = compile(source, { file: `${name}.js`, modules });
    write(`examples/${name}.wasm`, wasm);
    write(`${name}.html`, examplePage(example, source, wasm.length));
  }
  write('gallery.html', galleryPage(buildTool(root, path.join(directory, 'examples/wordcount.wasm'))));

  const samples = Object.entries(SAMPLES).map(([name, title]) => ({ title, source: read(`site/samples/${name}.js`) }));
  write('index.html', playgroundPage(samples));
  const runner = await esbuild.build({
    ...BUNDLING,
    entryPoints: ['site/src/playground/run-worker.js'],
    format: 'iife',
    minify: true,
    write: false,
  });
  write('sandbox.html', sandboxPage(runner.outputFiles[0].text));

  const hasResults = fs.existsSync(path.join(root, 'bench/results.json'));
  write('benchmarks.html', benchmarksPage(hasResults ? JSON.parse(read('bench/results.json')) : undefined));
}

/**
 * The published ES module of a package that is a single file.
 * @param {string} name
 */
function packageSource(name) {
  const folder = `site/node_modules/${name}`;
  return read(`${folder}/${JSON.parse(read(`${folder}/package.json`)).module}`);
}
