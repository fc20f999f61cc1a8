import { lcg, round } from './support';

const STEPS = 12;

type Matrix = StaticArray<f64>;

function matmul(a: Matrix, b: Matrix, out: Matrix, size: i32): void {
  for (let i = 0; i < size; i++) {
    const row = i * size;
    for (let j = 0; j < size; j++) {
      let sum = 0.0;
      for (let k = 0; k < size; k++) sum += a[row + k] * b[k * size + j];
      out[row + j] = sum;
    }
  }
}

function transitionMatrix(size: i32): Matrix {
  const m = new StaticArray<f64>(size * size);
  let seed: u32 = 1;
  for (let i = 0; i < size; i++) {
    let total = 0.0;
    for (let j = 0; j < size; j++) {
      seed = lcg(seed);
      const weight = f64(seed) / 4294967296.0 + f64(i == j ? size * 4 : 0);
      m[i * size + j] = weight;
      total += weight;
    }
    for (let j = 0; j < size; j++) m[i * size + j] /= total;
  }
  return m;
}

export function run(n: i32): u32 {
  const transition = transitionMatrix(n);
  let power = transition.slice<Matrix>(), next = new StaticArray<f64>(n * n);
  for (let step = 0; step < STEPS; step++) {
    matmul(power, transition, next, n);
    const t = power; power = next; next = t;
  }
  let hash = 0;
  for (let i = 0; i < n * n; i++) hash = hash * 31 + i32(round(power[i] * 1e7));
  return hash;
}
