// The same loops on arrays from the host and on arrays made inside.

export function mix(out, left, right, rounds) {
  for (let round = 0; round < rounds; round++) {
    for (let index = 0; index < out.length; index++) out[index] = left[index] * 0.25 + right[index] * 0.75;
  }
}

export function brighten(out, left, right, rounds) {
  for (let round = 0; round < rounds; round++) {
    for (let index = 0; index < out.length; index++) out[index] = (left[index] + right[index] + 1) >> 1;
  }
}

let mixed, low, high, brightened, dark, light;

export function prepare(length) {
  mixed = new Float32Array(length * 1);
  low = new Float32Array(length * 1);
  high = new Float32Array(length * 1);
  brightened = new Uint8Array(length * 1);
  dark = new Uint8Array(length * 1);
  light = new Uint8Array(length * 1);
}

export const mixInside = (rounds) => mix(mixed, low, high, rounds);

export const brightenInside = (rounds) => brighten(brightened, dark, light, rounds);
