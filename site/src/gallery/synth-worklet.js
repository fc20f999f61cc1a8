// Plays the synthesizer on the audio thread, with either engine, and reports how long that takes.

import * as js from '../../../examples/gallery/synth.js';
import { instantiate } from '../../../runtime-js/interop/index.js';
import { BLOCKS_PER_FRAME } from './catalog.js';

/** TypeScript's library for pages lacks the worklet's globals. */
const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

/** The only clock here ticks in milliseconds, which is longer than a block takes. The error averages out over many. */
const FRAMES_PER_REPORT = 3;

class Synth extends AudioWorkletProcessor {
  position = 0;
  blocks = 0;
  elapsed = 0;

  /** @param {{ processorOptions: { module: WebAssembly.Module, settings: import('./sound.js').Settings } }} options */
  constructor({ processorOptions: { module, settings } }) {
    super();
    this.engines = { js, wasm: instantiate(module).exports };
    this.settings = settings;
    this.port.onmessage = (/** @type {MessageEvent} */ { data }) => {
      if (data.engine !== this.settings.engine) this.blocks = this.elapsed = 0;
      this.settings = data;
    };
  }

  /** @type {(inputs: unknown, outputs: Float32Array[][]) => boolean} */
  process(_inputs, [[left, right]]) {
    const { engine, values } = this.settings;
    const start = Date.now();
    this.engines[engine].render(left, right, this.position, values.brightness, values.resonance);
    this.elapsed += Date.now() - start;
    this.position += left.length;
    if (++this.blocks === FRAMES_PER_REPORT * BLOCKS_PER_FRAME) {
      this.port.postMessage({ engine, ms: this.elapsed / FRAMES_PER_REPORT });
      this.blocks = this.elapsed = 0;
    }
    return true;
  }
}

registerProcessor('synth', Synth);
