// A driver's `run` takes an index into `INPUTS`, and gives a hash of its results.

export function hashText(text) {
  let hash = text.length;
  for (let index = 0; index < text.length; index++) {
    hash = (Math.imul(hash ^ text.charCodeAt(index), 0x01000193) + (hash >>> 15)) | 0;
  }
  return hash;
}

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);

export function hashDouble(value, hash = 0) {
  double[0] = Number.isNaN(value) ? 0.123 : value;
  return (Math.imul(Math.imul(hash ^ words[0], 0x01000193) ^ words[1], 0x01000193) + (hash >>> 15)) | 0;
}
