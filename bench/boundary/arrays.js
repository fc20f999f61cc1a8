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

let floats, bytes;

export function prepare(length) {
  floats = { out: new Float32Array(length * 1), left: new Float32Array(length * 1), right: new Float32Array(length * 1) };
  bytes = { out: new Uint8Array(length * 1), left: new Uint8Array(length * 1), right: new Uint8Array(length * 1) };
}

export const mixInside = (rounds) => mix(floats.out, floats.left, floats.right, rounds);

export const brightenInside = (rounds) => brighten(bytes.out, bytes.left, bytes.right, rounds);
