import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import * as esbuild from 'esbuild';
import plugin from 'jz/plugin';
import { launch, runPage, withoutBrowser } from './browser.js';
import { compile, projectWith, root } from './support.js';

const JZ = '/runtime-js/interop/compiler/index.js';
const INTEROP = '/runtime-js/interop/index.js';
const KERNEL = `
  /** @param {Float32Array} block */
  export function gain(block, by) { for (let i = 0; i < block.length; i++) block[i] *= by; }
  /** @param {string} name */
  export const greet = (name) => 'héllo ' + name;
  export function check(x) { if (x < 0) throw new RangeError('négatif'); }`;

async function bundle(directory, entry, plugins = []) {
  const options = {
    absWorkingDir: directory,
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    write: false,
    plugins,
  };
  return (await esbuild.build(options)).outputFiles[0].contents;
}

describe('in Chromium', { skip: withoutBrowser, timeout: 120_000 }, () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  test("jz compiles and runs under a policy that allows wasm but not eval, with the command's bytes", async () => {
    const main = `
      import jz, { compile, instantiate } from '${JZ}';
      const thrown = (work) => { try { work(); } catch (error) { return [error.name, error.code, error.line]; } };
      const bytes = compile(${JSON.stringify(KERNEL)});
      const { exports } = instantiate(bytes);
      const block = Float32Array.of(1, 2);
      exports.gain(block, 3);
      export default {
        bytes: [...bytes],
        block: [...block],
        greeting: exports.greet('wörld'),
        template: jz\`export const f = n => \${(n) => n * 2}(n) + \${[10, 20]}[1]\`.exports.f(1),
        errors: [() => exports.check(-1), () => compile('\\nlet let'), () => new Function('')].map(thrown),
      };`;
    const headers = { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" };
    assert.deepEqual(await runPage(browser, { directory: root, files: { '/main.js': main }, headers }), {
      bytes: [...compile(KERNEL)],
      block: [3, 6],
      greeting: 'héllo wörld',
      template: 22,
      errors: [
        ['RangeError', undefined, undefined],
        ['SyntaxError', 'syntax', 2],
        ['EvalError', undefined, undefined],
      ],
    });
  });

  test('jz works from a bundle, in a worker', async () => {
    const source = "import jz from 'jz'; postMessage(jz('export const f = x => x * 7').exports.f(6));";
    const files = {
      '/worker.js': await bundle(projectWith({ 'worker.js': source }), 'worker.js'),
      '/main.js': `export default new Promise((resolve, reject) => {
        const worker = new Worker('/worker.js', { type: 'module' });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      });`,
    };
    assert.equal(await runPage(browser, { files }), 42);
  });

  test("jz/interop and the plugin's modules run in an AudioWorklet", async () => {
    const processor = (name, prepare) => `
      registerProcessor('${name}', class extends AudioWorkletProcessor {
        constructor({ processorOptions }) {
          super();
          this.kernel = ${prepare};
          try { this.kernel.check(-1); } catch (error) { this.port.postMessage(this.kernel.greet(error.message)); }
        }
        process([[input]], [[output]]) {
          output.set(input);
          this.kernel.gain(output, 0.5);
          return true;
        }
      });`;
    const project = projectWith({
      'kernel.js': KERNEL,
      'bundled.js': `import * as kernel from './kernel.js?jz'; ${processor('bundled', 'kernel')}`,
    });
    const files = {
      '/kernel.wasm': compile(KERNEL),
      '/plain.js': `import { instantiate } from '${INTEROP}'; ${processor('plain', 'instantiate(processorOptions).exports')}`,
      '/bundled.js': await bundle(project, 'bundled.js', [plugin.esbuild()]),
      '/main.js': `
        const processorOptions = await WebAssembly.compileStreaming(fetch('/kernel.wasm'));
        const context = new OfflineAudioContext(1, 1280, 44100);
        const source = new ConstantSourceNode(context, { offset: 1 });
        const greetings = [];
        let last = source;
        for (const name of ['plain', 'bundled']) {
          await context.audioWorklet.addModule('/' + name + '.js');
          const node = (last = last.connect(new AudioWorkletNode(context, name, { processorOptions })));
          greetings.push(new Promise((resolve, reject) => {
            node.port.onmessage = ({ data }) => resolve(data);
            node.onprocessorerror = ({ message }) => reject(new Error(message));
          }));
        }
        last.connect(context.destination);
        source.start();
        const samples = (await context.startRendering()).getChannelData(0);
        export default [...new Set(samples), ...(await Promise.all(greetings))];`,
    };
    assert.deepEqual(await runPage(browser, { directory: root, files }), [0.25, 'héllo négatif', 'héllo négatif']);
  });
});
