import { round, xorshift } from './support';

const PASSES = 8;

type Tensor = StaticArray<i8>;

let state: u32 = 0;

function next(): i32 {
  return (state = xorshift(state));
}

function conv2d(
  input: Tensor, output: Tensor, weights: Tensor, bias: StaticArray<i32>, side: i32, zeroPoint: i32, scale: f64,
): void {
  const channels = bias.length;
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      for (let oc = 0; oc < channels; oc++) {
        let acc = bias[oc];
        for (let ky = 0; ky < 3; ky++) {
          const iy = y + ky - 1;
          if (iy < 0 || iy >= side) continue;
          for (let kx = 0; kx < 3; kx++) {
            const ix = x + kx - 1;
            if (ix < 0 || ix >= side) continue;
            const inBase = (iy * side + ix) * channels;
            const wBase = ((oc * 3 + ky) * 3 + kx) * channels;
            for (let ic = 0; ic < channels; ic++) {
              acc += (i32(input[inBase + ic]) - zeroPoint) * i32(weights[wBase + ic]);
            }
          }
        }
        const at = (y * side + x) * channels + oc;
        output[at] = i8(max(-128, min(127, i32(round(f64(acc) * scale)) + (i32(input[at]) >> 1))));
      }
    }
  }
}

export function run(n: i32): u32 {
  state = 0x9e3779b9;
  const channels = 8 * ((n + 11) / 12), length = n * n * channels;
  let input = new StaticArray<i8>(length), output = new StaticArray<i8>(length);
  const weights = new StaticArray<i8>(channels * 9 * channels), bias = new StaticArray<i32>(channels);
  for (let i = 0; i < length; i++) input[i] = i8(next() >> 24);
  for (let i = 0; i < weights.length; i++) weights[i] = i8(next() >> 24);
  for (let i = 0; i < channels; i++) bias[i] = next() >> 20;
  const scale = 1 / (250 * sqrt(f64(channels)));
  for (let layer = 0; layer < PASSES; layer++) {
    conv2d(input, output, weights, bias, n, (layer % 5) - 2, scale);
    const t = input; input = output; output = t;
  }
  let hash: u32 = 0x811c9dc5;
  for (let i = 0; i < length; i++) hash = (hash ^ u8(input[i])) * 16777619;
  return hash;
}
