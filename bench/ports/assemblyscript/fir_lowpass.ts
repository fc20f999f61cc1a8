import { Floats, lcg, round } from './support';

const PASSES = 12;

function designLowpass(length: i32, cutoff: f64): Floats {
  const taps = new StaticArray<f32>(length);
  const last = f64(length - 1);
  for (let i = 0; i < length; i++) {
    const x = f64(i) - last / 2;
    const sinc = x == 0 ? 2 * cutoff : Math.sin(2 * Math.PI * cutoff * x) / (Math.PI * x);
    const hamming = 0.54 - 0.46 * Math.cos((2 * Math.PI * f64(i)) / last);
    taps[i] = f32(round(sinc * hamming * 32768) / 32768);
  }
  return taps;
}

function filter(input: Floats, output: Floats, taps: Floats): void {
  for (let i = 0, n = input.length; i < n; i++) {
    const count = min(taps.length, i + 1);
    let acc = 0.0;
    for (let k = 0; k < count; k++) acc += f64(taps[k]) * f64(input[i - k]);
    output[i] = f32(acc);
  }
}

export function run(n: i32): u32 {
  let seed: u32 = 20231;
  const dry = new StaticArray<f32>(n), signal = new StaticArray<f32>(n), wet = new StaticArray<f32>(n);
  for (let i = 0; i < n; i++) {
    seed = lcg(seed);
    dry[i] = f32(f64(seed) / 2147483648.0 - 1);
    signal[i] = dry[i];
  }
  const taps = designLowpass(95, 0.17);
  for (let pass = 0; pass < PASSES; pass++) {
    filter(signal, wet, taps);
    for (let i = 0; i < n; i++) signal[i] = f32(0.25 * f64(dry[i]) + 0.9 * f64(wet[i]));
  }
  let hash = 0;
  for (let i = 0; i < n; i++) hash = hash * 31 + i32(round(f64(signal[i]) * 32767));
  return hash;
}
