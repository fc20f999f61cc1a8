// Sand on a square plate that is shaken at its centre. It gathers where the plate stands still.

const MODES = 16;
const DAMPING = 0.4;
const PLATE = [16, 20, 32];
const SAND = [250, 226, 176];

/**
 * How strongly each standing wave answers a frequency. Only even waves move at the centre, so only they are driven.
 * @param {number} frequency
 */
function resonances(frequency) {
  const weights = new Float64Array(MODES * MODES);
  let energy = 0;
  for (let m = 0; m < MODES; m++) {
    for (let n = 0; n < MODES; n++) {
      const detuning = frequency * frequency - (m * m + n * n);
      const weight = detuning / (detuning * detuning + DAMPING * DAMPING * frequency * frequency);
      weights[m * MODES + n] = weight;
      energy += weight * weight;
    }
  }
  return weights.map((weight) => weight / Math.sqrt(energy));
}

/**
 * A number from 0 to 1 that is fixed for each grain.
 * @param {number} index
 */
function grain(index) {
  let hash = Math.imul(index ^ (index >>> 15), 0x2c1b3c6d);
  hash = Math.imul(hash ^ (hash >>> 12), 0x297a2d39);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}

/**
 * @param {Uint8ClampedArray} pixels RGBA.
 * @param {number} size
 * @param {number} frequency
 * @param {number} sand How wide the lines are.
 */
export function render(pixels, size, frequency, sand) {
  const weights = resonances(frequency);
  const waves = new Float64Array(MODES * size);
  for (let m = 0; m < MODES; m++) {
    for (let x = 0; x < size; x++) waves[m * size + x] = Math.cos(2 * Math.PI * m * ((x + 0.5) / size - 0.5));
  }

  const row = new Float64Array(size);
  for (let y = 0; y < size; y++) {
    row.fill(0);
    for (let m = 0; m < MODES; m++) {
      let amplitude = 0;
      for (let n = 0; n < MODES; n++) amplitude += weights[m * MODES + n] * waves[n * size + y];
      for (let x = 0; x < size; x++) row[x] += amplitude * waves[m * size + x];
    }
    for (let x = 0; x < size; x++) {
      const index = y * size + x;
      const motion = row[x] / sand;
      const density = 1 / (1 + motion * motion * motion * motion);
      const cover = grain(index) < density ? 0.55 + 0.45 * density : 0.12 * density;
      for (let channel = 0; channel < 3; channel++) {
        pixels[4 * index + channel] = PLATE[channel] + (SAND[channel] - PLATE[channel]) * cover;
      }
      pixels[4 * index + 3] = 255;
    }
  }
}
