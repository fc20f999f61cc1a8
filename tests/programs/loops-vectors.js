// Loops that have a vector form, at every length of tail, on edge values and on views that overlap.
const EDGES = [0, -0, NaN, 0.5, -0.5, 1.5, 2.5, 254.5, 255.5, -1, 1e10, -1e300, Infinity, 2 ** 31, 2 ** 53 + 2, 1e-320];
let seed = 1;
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0);

function filled(array, wild) {
  const isFloat = array instanceof Float32Array || array instanceof Float64Array;
  for (let i = 0; i < array.length; i++) {
    const r = random();
    array[i] = wild && (r & 0x300) === 0 ? EDGES[(r >>> 12) & 15] : isFloat ? r / 1e7 : r >> (r & 24);
    if (array instanceof Uint8ClampedArray && r & 0x1000) array[i] = r >>> 24;
  }
  return array;
}

const bits = new Float64Array(1);
const halves = new Int32Array(bits.buffer);
function mix(digest, x) {
  bits[0] = x;
  return x === x ? Math.imul(Math.imul(digest, 31) + halves[0], 31) + halves[1] : digest + 7;
}

// Each case is the types of its two arrays, the elements that an iteration takes, and the loop. That makes its own
// views, so that their types are known.
const CASES = {
  axpy: [Float64Array, Float64Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = 1.1 * x[i] + y[i];
  }],
  floats: [Float32Array, Float32Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Float32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = Math.max(0, Math.min(x[i] * 0.1, 3)) + Math.round(y[i]) / Math.sqrt(x[i]);
  }],
  backwards: [Float64Array, Float64Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    for (let i = n - 1; i >= 0; i--) y[i] = Math.min(x[i], y[i]) * Math.abs(x[i]) + Math.floor(x[i]) / 3;
  }],
  stencil: [Float32Array, Float32Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Float32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = (x[Math.max(i - 1, 0)] + x[i] + x[Math.min(i + 1, n - 1)]) / 3;
  }],
  pastTheEnd: [Float64Array, Float64Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = x[i + 1] - x[i];
  }],
  conditional: [Float64Array, Float64Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) {
      if (x[i] > 0) y[i] = x[i] / 3;
      else if (i > 0) y[i] += x[i - 1] / 7;
    }
  }],
  ramp: [Float32Array, Float32Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Float32Array(to.buffer, to.byteOffset, to.length);
    let gain = 0.1;
    for (let i = 0; i < n; i++, gain += 0.01) y[i] += x[i] * gain;
    return gain;
  }],
  quantize: [Float32Array, Int16Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Int16Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = x[i] * 300;
  }],
  clamp: [Float64Array, Uint8ClampedArray, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Uint8ClampedArray(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = x[i];
  }],
  bytes: [Uint8Array, Uint8Array, 1, (from, to, n) => {
    const x = new Uint8Array(from.buffer, from.byteOffset, from.length);
    const y = new Uint8Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = ((x[i] + y[i] + 1) >> 1) ^ (x[i] > 127 ? y[i] : Math.min(x[i], y[i]));
  }],
  scale: [Uint8Array, Uint8ClampedArray, 1, (from, to, n) => {
    const x = new Uint8Array(from.buffer, from.byteOffset, from.length);
    const y = new Uint8ClampedArray(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = (((x[i] * y[i]) / 255) | 0) * 3 - 100;
  }],
  shorts: [Int16Array, Int8Array, 1, (from, to, n) => {
    const x = new Int16Array(from.buffer, from.byteOffset, from.length);
    const y = new Int8Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = Math.max(-128, Math.min(127, (x[i] >> 3) - y[i])) + (x[i] >>> 14) + i;
  }],
  words: [Uint32Array, Int32Array, 1, (from, to, n) => {
    const x = new Uint32Array(from.buffer, from.byteOffset, from.length);
    const y = new Int32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) y[i] = ((x[i] << 7) | (x[i] >>> 25)) + Math.imul(y[i], 3) + (x[i] < 2 ** 31 ? 1 : x[i] / 2);
  }],
  pixels: [Uint8ClampedArray, Uint8ClampedArray, 4, (from, to, n) => {
    const x = new Uint8ClampedArray(from.buffer, from.byteOffset, from.length);
    const y = new Uint8ClampedArray(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n * 4; i += 4) {
      if (x[i + 3] < 64) continue;
      const grey = 0.3 * x[i] + 0.59 * x[i + 1] + 0.11 * x[i + 2];
      y[i] = grey;
      y[i + 1] = grey / 2;
      y[i + 2] = 255 - grey;
    }
  }],
  stereo: [Int16Array, Int16Array, 2, (from, to, n) => {
    const x = new Int16Array(from.buffer, from.byteOffset, from.length);
    const y = new Int16Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) {
      const left = x[2 * i];
      const right = x[2 * i + 1];
      y[2 * i] = (left + right) >> 1;
      y[2 * i + 1] = left - right;
    }
  }],
  dot: [Int8Array, Int16Array, 1, (from, to, n) => {
    const x = new Int8Array(from.buffer, from.byteOffset, from.length);
    const y = new Int16Array(to.buffer, to.byteOffset, to.length);
    let sum = 5;
    for (let i = 0; i < n; i++) sum += (x[i] - 3) * y[i];
    return sum;
  }],
  totals: [Int32Array, Uint8Array, 1, (from, to, n) => {
    const x = new Int32Array(from.buffer, from.byteOffset, from.length);
    const y = new Uint8Array(to.buffer, to.byteOffset, to.length);
    let [sum, most, parity, count] = [0, -5, 0, 0];
    for (let i = 0; i < n; i++) {
      sum -= x[i];
      most = Math.max(most, x[i]);
      parity ^= x[i];
      if (y[i] > 100) count++;
    }
    return sum + most / 3 + parity / 7 + count / 11;
  }],
  filter: [Float32Array, Float32Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Float32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) {
      let sum = 0;
      for (let k = 0, taps = Math.min(n >> 3, i + 1); k < taps; k++) sum += x[k] * x[i - k];
      y[i] = sum;
    }
  }],
  product: [Float64Array, Float64Array, 3, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    const rows = n > 5 ? 3 : 2;
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let k = 0; k < rows; k++) sum += x[k] * x[k * n + j];
      y[j] = sum;
    }
  }],
  pairs: [Float64Array, Float64Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Float64Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) {
      let pull = 0;
      for (let j = 0; j < n; j++) {
        if (j === i) continue;
        const distance = x[j] - x[i];
        if (distance < 100) pull += distance / Math.sqrt(distance * distance + 1);
      }
      y[i] = pull;
    }
  }],
  escape: [Float64Array, Int32Array, 1, (from, to, n) => {
    const x = new Float64Array(from.buffer, from.byteOffset, from.length);
    const y = new Int32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 0; i < n; i++) {
      const c = x[i] / 150;
      let [a, b, steps] = [0, 0, 0];
      for (; steps < 30 && a * a + b * b < 4; steps++) [a, b] = [a * a - b * b + c, 2 * a * b + i / 40];
      y[i] = steps * 100 + a;
    }
  }],
  passing: [Int32Array, Int32Array, 1, (from, to, n) => {
    const x = new Int32Array(from.buffer, from.byteOffset, from.length);
    const y = new Int32Array(to.buffer, to.byteOffset, to.length);
    for (let k = 0; k < n; k += 7) {
      for (let j = 0; j < n; j++) {
        const through = (y[k] >> 1) + (x[j] >> 2);
        if (through < y[j]) y[j] = through;
      }
    }
  }],
  smooth: [Float32Array, Float32Array, 1, (from, to, n) => {
    const x = new Float32Array(from.buffer, from.byteOffset, from.length);
    const y = new Float32Array(to.buffer, to.byteOffset, to.length);
    for (let i = 1; i < n - 1; i++) y[i] = (x[i] + y[i - 1] + y[i + 1]) / 4;
  }],
};

export function main() {
  const lines = [];
  for (const [name, [X, Y, step, loop]] of Object.entries(CASES)) {
    let digest = 0;
    for (let n = 0; n < 41; n++) {
      // Apart; then `y` that many elements after `x` in one buffer.
      for (const distance of [undefined, 0, 1, -1, 3, 4, -5, 16]) {
        const buffer = new ArrayBuffer(2048);
        const x = new X(buffer, 64, n * step);
        const y = distance === undefined ? new Y(n * step) : new Y(buffer, 64 + distance * Y.BYTES_PER_ELEMENT, n * step);
        filled(y, n & 1);
        filled(x, n & 1);
        // Views of different types would show the bits of a NaN, which are not specified.
        if (X !== Y && distance !== undefined && n & 1) continue;
        digest = mix(digest, loop(x, y, n) ?? 0) | 0;
        for (let i = 0; i < y.length; i++) digest = mix(mix(digest, x[i]) | 0, y[i]) | 0;
      }
    }
    lines.push(`${name} ${digest}`);
  }
  return lines.join('\n');
}
