// Pseudo-random doubles in, and a hash of the results out.

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
let state = 0;
export let hash = 0;

export function start(seed) {
  state = seed | 0;
  hash = 0;
}

export function randomWord() {
  state = (state + 0x9e3779b9) | 0;
  const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  return Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) ^ (mixed >>> 7);
}

/** Any double, or one of moderate size, or a short decimal. */
export function randomDouble() {
  const sort = randomWord() & 3;
  if (sort === 0) return (randomWord() >> 12) / 1000;
  words[0] = randomWord();
  words[1] = sort === 1 ? randomWord() : (randomWord() & 0x80ffffff) + 0x3f800000;
  return double[0];
}

export function mix(word) {
  hash = (Math.imul(hash ^ word, 0x01000193) + (hash >>> 15)) | 0;
}

export function mixDouble(value) {
  double[0] = Number.isNaN(value) ? 0.123 : value;
  mix(words[0]);
  mix(words[1]);
}
