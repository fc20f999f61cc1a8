// The examples: what each page says, its controls, and the call that makes one frame.

/** @typedef {Record<string, number>} Values The controls' values, by name. */
/** @typedef {{ name: string, label: string, min: number, max: number, step: number, value: number }} Slider */
/** @typedef {{ name: string, label: string, choices: string[], value: number }} Menu */

/**
 * @typedef {object} Frame
 * @property {Uint8ClampedArray<ArrayBuffer>} [pixels] A square of RGBA.
 * @property {Float32Array} [samples] The left channel, then the right.
 * @property {{ path: number[][], obstacles: number[][] }} [scene]
 */

/** @typedef {{ time: number, values: Values, picture?: Uint8ClampedArray<ArrayBuffer> }} Input */

/**
 * @typedef {object} Example
 * @property {string} name Of its file in `examples/gallery`, and of its page.
 * @property {string} title
 * @property {string} summary
 * @property {string} [dependency] The npm package that it imports.
 * @property {(Slider | Menu)[]} controls
 * @property {(exports: any, input: Input) => Frame} frame
 */

export const PICTURE_SIZE = 480;
export const SAMPLE_RATE = 48000;
/** The samples that an AudioWorklet asks for at once. */
export const BLOCK = 128;
export const BLOCKS_PER_FRAME = 75;

/** @type {[string, number, number, number][]} */
const ORBITALS = [
  ['2p', 2, 1, 1],
  ['3d, m = 0', 3, 2, 0],
  ['3d, m = 2', 3, 2, 2],
  ['4d, m = 1', 4, 2, 1],
  ['4f, m = 2', 4, 3, 2],
  ['5f, m = 1', 5, 3, 1],
  ['5g, m = 3', 5, 4, 3],
  ['6h, m = 2', 6, 5, 2],
];

/**
 * @param {number} size
 * @param {(pixels: Uint8ClampedArray, size: number) => Frame['scene'] | void} paint
 * @returns {Frame}
 */
function square(size, paint) {
  const pixels = new Uint8ClampedArray(4 * size * size);
  return { pixels, scene: paint(pixels, size) ?? undefined };
}

/** @type {Example[]} */
export const EXAMPLES = [
  {
    name: 'chladni',
    title: 'Chladni figures',
    summary: 'Sand on a vibrating plate, from the sum of 256 standing waves.',
    controls: [
      { name: 'frequency', label: 'Frequency', min: 3, max: 12, step: 0.1, value: 6.2 },
      { name: 'sand', label: 'Sand', min: 0.02, max: 0.2, step: 0.01, value: 0.07 },
    ],
    frame: ({ render }, { time, values }) =>
      square(640, (pixels, size) => render(pixels, size, values.frequency + Math.sin(time / 6), values.sand)),
  },
  {
    name: 'robot-arm',
    title: 'Robot arm',
    summary: 'Tests 25,600 poses against moving obstacles and plans the whole motion again, in every frame.',
    controls: [{ name: 'obstacles', label: 'Obstacles', min: 1, max: 12, step: 1, value: 8 }],
    frame: ({ plan }, { time, values }) => square(160, (pixels, size) => plan(pixels, size, time, values.obstacles)),
  },
  {
    name: 'orbitals',
    title: 'Hydrogen orbitals',
    summary: 'Rays march through the wave function of an electron.',
    controls: [{ name: 'orbital', label: 'Orbital', choices: ORBITALS.map(([label]) => label), value: 5 }],
    frame({ render }, { time, values }) {
      const [, n, l, m] = ORBITALS[values.orbital];
      return square(200, (pixels, size) => render(pixels, size, n, l, m, 0.4 + time / 2));
    },
  },
  {
    name: 'image-filter',
    title: 'Image filter',
    summary: 'A Gaussian blur, flat colours and inked edges make a cartoon of any picture.',
    controls: [
      { name: 'radius', label: 'Blur', min: 1, max: 10, step: 1, value: 4 },
      { name: 'levels', label: 'Colours', min: 2, max: 12, step: 1, value: 6 },
    ],
    frame: ({ cartoon }, { values, picture = [] }) =>
      square(PICTURE_SIZE, (pixels, size) => {
        pixels.set(picture);
        cartoon(pixels, size, size, values.radius, values.levels);
      }),
  },
  {
    name: 'synth',
    title: 'Synthesizer',
    summary: '112 oscillators, 16 filters and a reverb, written as classes and played in an AudioWorklet.',
    controls: [
      { name: 'brightness', label: 'Brightness', min: 0, max: 1, step: 0.01, value: 0.6 },
      { name: 'resonance', label: 'Resonance', min: 0, max: 0.9, step: 0.01, value: 0.35 },
    ],
    frame({ render }, { time, values }) {
      const length = BLOCK * BLOCKS_PER_FRAME;
      const samples = new Float32Array(2 * length);
      for (let at = 0; at < length; at += BLOCK) {
        const [left, right] = [at, length + at].map((start) => samples.subarray(start, start + BLOCK));
        render(left, right, Math.round(time * SAMPLE_RATE) + at, values.brightness, values.resonance);
      }
      return { samples };
    },
  },
  {
    name: 'terrain',
    title: 'An npm package',
    summary: 'Endless islands from simplex-noise, compiled as it was published.',
    dependency: 'simplex-noise',
    controls: [
      { name: 'octaves', label: 'Detail', min: 1, max: 8, step: 1, value: 6 },
      { name: 'sea', label: 'Sea level', min: -0.4, max: 0.4, step: 0.01, value: 0 },
    ],
    frame: ({ render }, { time, values }) =>
      square(360, (pixels, size) => render(pixels, size, Math.round(30 * time), values.octaves, values.sea)),
  },
];

/** @param {Example} example */
export const defaultsOf = ({ controls }) => Object.fromEntries(controls.map(({ name, value }) => [name, value]));

/** @param {string | undefined} name */
export const exampleNamed = (name) => EXAMPLES.filter((example) => example.name === name)[0];
