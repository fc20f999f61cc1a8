// Daubechies wavelet transform of a signal, soft thresholding, and the inverse transform.
const PASSES = 30;
const LOW = new Float64Array([0.4829629131445341, 0.8365163037378079, 0.2241438680420134, -0.1294095225512604]);
const HIGH = new Float64Array([LOW[3], -LOW[2], LOW[1], -LOW[0]]);

function forward(data, scratch, length) {
  const half = length / 2;
  for (let i = 0; i < half; i++) {
    let smooth = 0, detail = 0;
    for (let k = 0; k < 4; k++) {
      const sample = data[(2 * i + k) % length];
      smooth += LOW[k] * sample;
      detail += HIGH[k] * sample;
    }
    scratch[i] = smooth;
    scratch[half + i] = detail;
  }
  data.set(scratch.subarray(0, length));
}

function inverse(data, scratch, length) {
  const half = length / 2;
  scratch.fill(0, 0, length);
  for (let i = 0; i < half; i++) {
    for (let k = 0; k < 4; k++) scratch[(2 * i + k) % length] += LOW[k] * data[i] + HIGH[k] * data[half + i];
  }
  for (let i = 0; i < length; i++) data[i] = scratch[i];
}

export function run(n) {
  const size = 2 ** Math.ceil(Math.log2(n));
  const signal = new Float32Array(size), scratch = new Float32Array(size);
  let seed = 5, total = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    for (let i = 0; i < size; i++) {
      seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
      signal[i] = Math.abs((i % 200) - 100) / 50 + seed / 2 ** 34;
    }
    for (let length = size; length >= 8; length /= 2) forward(signal, scratch, length);
    for (let i = 8; i < size; i++) signal[i] = Math.sign(signal[i]) * Math.max(Math.abs(signal[i]) - 0.1, 0);
    for (let length = 8; length <= size; length *= 2) inverse(signal, scratch, length);
    for (let i = 0; i < size; i += 16) total += signal[i];
  }
  return Math.round(total * 100);
}
