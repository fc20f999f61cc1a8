// An example's page. It first compares the engines on the same frames, and then runs the chosen one live.

import { chosen, element } from '../dom.js';
import { ENGINES, showTimes, showVerdict } from '../race.js';
import { Requests } from '../requests.js';
import { BLOCK, BLOCKS_PER_FRAME, SAMPLE_RATE, exampleNamed } from './catalog.js';
import { difference } from './difference.js';
import { draw } from './draw.js';
import { readPicture, sunflowers } from './picture.js';
import { startSound } from './sound.js';

/** @typedef {import('../race.js').Engine} Engine */

const COMPARED_FRAMES = 16;
/** The first frames run before the engines have optimized, and drop out of this window. */
const TIMED_FRAMES = 9;

const { name, controls } = exampleNamed(element('example').dataset.name);
const isSound = name === 'synth';
const worker = new Requests(new Worker('frame-worker.js', { type: 'module' }));
const stage = element('stage', HTMLCanvasElement);
const prefersStill = matchMedia('(prefers-reduced-motion: reduce)').matches;

/** @type {Record<Engine, number[]>} */
let samples = { js: [], wasm: [] };
let picture = name === 'image-filter' ? sunflowers() : undefined;
let time = 0;
let isPlaying = false;
let wantsComparison = true;
let wantsFrame = false;
/** @type {ReturnType<typeof startSound> | undefined} */
let sound;

const engine = () => /** @type {Engine} */ (chosen('engine'));
const values = () =>
  Object.fromEntries(controls.map(({ name }) => [name, Number(element(name, HTMLInputElement).value)]));
const settings = () => ({ engine: engine(), values: values() });
const input = () => ({ time, values: values(), picture });
const onError = (/** @type {Error} */ error) => showVerdict(error.message, 'bad');

/** @type {(engine: Engine, ms: number) => void} */
function onTime(engine, ms) {
  samples[engine] = [...samples[engine], ms].slice(-TIMED_FRAMES);
  showTimes(samples);
}

/** @type {(engine: Engine, input: import('./catalog.js').Input) => Promise<import('./catalog.js').Frame>} */
async function makeFrame(engine, input) {
  const { frame, ms } = await worker.call('frame', name, engine, input);
  onTime(engine, ms);
  return frame;
}

async function compare() {
  showVerdict('Comparing the two…');
  samples = { js: [], wasm: [] };
  let [total, different] = [0, 0];
  for (let count = 0; count < COMPARED_FRAMES; count++) {
    const shared = input();
    const [js, wasm] = await Promise.all(ENGINES.map((engine) => makeFrame(engine, shared)));
    if (!prefersStill || count === COMPARED_FRAMES - 1) draw(stage, wasm, shared);
    const found = difference(js, wasm);
    total += found.total;
    different += found.different;
    time += isSound ? (BLOCK * BLOCKS_PER_FRAME) / SAMPLE_RATE : 0.05;
  }
  const outcome = `${different.toLocaleString('en')} of ${total.toLocaleString('en')} values differ`;
  if (different > 0) showVerdict(`In ${COMPARED_FRAMES} frames, ${outcome}.`, 'bad');
  else showVerdict(`The same ${isSound ? 'samples' : 'pixels'} in all ${COMPARED_FRAMES} frames.`, 'good');
}

async function loop() {
  for (let last = performance.now(); ;) {
    const now = await new Promise(requestAnimationFrame);
    // A hidden tab gets no frames, and should not jump when it is back.
    const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.2);
    last = now;
    if (wantsComparison) {
      wantsComparison = false;
      await compare();
    } else if (isSound) {
      const playing = isPlaying && (await sound);
      if (playing) draw(stage, { samples: playing.latestSamples() }, input());
    } else if (isPlaying || wantsFrame) {
      wantsFrame = false;
      if (isPlaying) time += seconds;
      const current = input();
      draw(stage, await makeFrame(engine(), current), current);
    }
  }
}

/** @param {boolean} playing */
function setPlaying(playing) {
  isPlaying = playing;
  element('play').textContent = playing ? 'Pause' : 'Play';
  if (!isSound) return;
  if (playing) sound ??= startSound(settings(), { onTime, onError });
  sound?.then(({ context }) => (playing ? context.resume() : context.suspend())).catch(onError);
}

function onSettings() {
  wantsFrame = true;
  void sound?.then(({ update }) => update(settings()));
}

for (const { name } of controls) {
  const field = element(name, HTMLInputElement);
  field.oninput = () => {
    document.getElementById(`${name}-value`)?.replaceChildren(field.value);
    onSettings();
  };
  // The other engine's time was for other work.
  field.onchange = () => (wantsComparison ||= !isSound);
}
element('engine').onchange = onSettings;
element('play').onclick = () => setPlaying(!isPlaying);
element('compare').onclick = () => (wantsComparison = true);
document.getElementById('file')?.addEventListener('change', async () => {
  const file = element('file', HTMLInputElement).files?.[0];
  if (!file) return;
  try {
    picture = await readPicture(file);
    wantsComparison = true;
  } catch {
    showVerdict(`${file.name} is not a picture that this browser can read.`, 'bad');
  }
});

setPlaying(!isSound && !prefersStill);
loop().catch(onError);
