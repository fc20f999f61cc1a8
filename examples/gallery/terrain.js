// Islands made of noise from the npm package simplex-noise, which jz compiles as it was published.

import { createNoise2D } from 'simplex-noise';

const ZONES = [
  { below: -0.3, colour: [14, 48, 96] },
  { below: -0.1, colour: [22, 82, 138] },
  { below: 0, colour: [58, 146, 178] },
  { below: 0.04, colour: [226, 210, 160] },
  { below: 0.25, colour: [104, 158, 84] },
  { below: 0.48, colour: [56, 112, 68] },
  { below: 0.66, colour: [128, 118, 106] },
  { below: Infinity, colour: [242, 244, 248] },
];

let seed = 2024;
const noise = createNoise2D(() => (seed = (seed * 16807) % 2147483647) / 2147483647);

/**
 * @param {number} x
 * @param {number} y
 * @param {number} octaves
 */
function elevation(x, y, octaves) {
  let [height, amplitude, frequency] = [0, 0.6, 1];
  for (let octave = 0; octave < octaves; octave++) {
    height += amplitude * noise(x * frequency, y * frequency);
    amplitude *= 0.47;
    frequency *= 2;
  }
  return height;
}

/**
 * @param {Uint8ClampedArray} pixels RGBA.
 * @param {number} size
 * @param {number} east How far the view has moved, in pixels.
 * @param {number} octaves
 * @param {number} sea Its level.
 */
export function render(pixels, size, east, octaves, sea) {
  const step = 2.4 / size;
  for (let y = 0; y < size; y++) {
    let west = elevation((east - 1) * step, y * step, octaves) - sea;
    for (let x = 0; x < size; x++) {
      const height = elevation((east + x) * step, y * step, octaves) - sea;
      const light = height > 0 ? 1 + (0.05 * (height - west)) / step : 1 + 0.3 * height;
      const { colour } = ZONES.find((zone) => height < zone.below) ?? ZONES[0];
      const at = 4 * (y * size + x);
      for (let channel = 0; channel < 3; channel++) pixels[at + channel] = colour[channel] * light;
      pixels[at + 3] = 255;
      west = height;
    }
  }
}
