// The page's side of the synthesizer's AudioWorklet.

import { SAMPLE_RATE } from './catalog.js';

/** @typedef {import('../race.js').Engine} Engine */
/** @typedef {{ engine: Engine, values: import('./catalog.js').Values }} Settings */

/**
 * Browsers allow sound only after a click or a key, so call this from one.
 * @param {Settings} settings
 * @param {{ onTime: (engine: Engine, ms: number) => void, onError: (error: Error) => void }} listeners
 */
export async function startSound(settings, { onTime, onError }) {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: 'playback' });
  if (!context.audioWorklet) throw new Error('An AudioWorklet needs a page from HTTPS or localhost.');
  const module = await WebAssembly.compile(await (await fetch('examples/synth.wasm')).arrayBuffer());
  await context.audioWorklet.addModule('synth-worklet.js');
  const options = { numberOfInputs: 0, outputChannelCount: [2], processorOptions: { module, settings } };
  const synth = new AudioWorkletNode(context, 'synth', options);
  synth.port.onmessage = ({ data }) => onTime(data.engine, data.ms);
  synth.onprocessorerror = ({ message }) => onError(new Error(message));
  const analyser = new AnalyserNode(context, { fftSize: 16384 });
  synth.connect(analyser).connect(context.destination);

  const samples = new Float32Array(analyser.fftSize);
  return {
    context,
    update: (/** @type {Settings} */ next) => synth.port.postMessage(next),
    latestSamples: () => (analyser.getFloatTimeDomainData(samples), samples),
  };
}
