// A one-pole low-pass filter that works in place on a block of samples.

export const block = new Float32Array(128);

let state = 0;

/**
 * Filters the block, and returns its peak.
 * @param {number} smoothing From 0 to 1.
 */
export function filter(smoothing) {
  if (!(smoothing >= 0 && smoothing <= 1)) throw new RangeError('the smoothing is from 0 to 1');
  let peak = 0;
  for (let index = 0; index < block.length; index++) {
    state += (block[index] - state) * (1 - smoothing);
    block[index] = state;
    peak = Math.max(peak, Math.abs(state));
  }
  return peak;
}
