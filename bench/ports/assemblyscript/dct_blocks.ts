import { Bytes, Floats, clampByte, lcg, round } from './support';

const PASSES = 24;

const BASIS = new StaticArray<f32>(64), BASIS_T = new StaticArray<f32>(64);
for (let u = 0; u < 8; u++) {
  for (let x = 0; x < 8; x++) {
    const scale = u == 0 ? Math.SQRT1_2 / 2 : 0.5;
    const c = f32(round(scale * Math.cos((f64((2 * x + 1) * u) * Math.PI) / 16) * 8192) / 8192);
    BASIS[u * 8 + x] = c;
    BASIS_T[x * 8 + u] = c;
  }
}

function transformRows(src: Floats, dst: Floats, basis: Floats): void {
  for (let row = 0; row < 8; row++) {
    for (let u = 0; u < 8; u++) {
      let sum = 0.0;
      for (let x = 0; x < 8; x++) sum += f64(src[row * 8 + x]) * f64(basis[u * 8 + x]);
      dst[u * 8 + row] = f32(sum);
    }
  }
}

function recompress(plane: Bytes, width: i32, shift: i32, quant: Bytes): i32 {
  const block = new StaticArray<f32>(64), tmp = new StaticArray<f32>(64);
  let nonZero = 0;
  for (let by = shift; by + 8 <= width; by += 8) {
    for (let bx = shift; bx + 8 <= width; bx += 8) {
      for (let i = 0; i < 64; i++) block[i] = f32(plane[(by + (i >> 3)) * width + bx + (i & 7)]) - 128;
      transformRows(block, tmp, BASIS);
      transformRows(tmp, block, BASIS);
      for (let i = 0; i < 64; i++) {
        const step = f64(quant[i]), level = round(f64(block[i]) / step);
        nonZero += i32(level != 0);
        block[i] = f32(level * step);
      }
      transformRows(block, tmp, BASIS_T);
      transformRows(tmp, block, BASIS_T);
      for (let i = 0; i < 64; i++) plane[(by + (i >> 3)) * width + bx + (i & 7)] = clampByte(f64(block[i]) + 128);
    }
  }
  return nonZero;
}

export function run(n: i32): u32 {
  const plane = new StaticArray<u8>(n * n), quant = new StaticArray<u8>(64);
  let seed: u32 = 31337;
  for (let i = 0; i < n * n; i++) {
    seed = lcg(seed);
    plane[i] = clampByte(f64((i % n) * 128) / f64(n) + f64(seed >> 25));
  }
  for (let i = 0; i < 64; i++) quant[i] = u8(4 + 3 * ((i >> 3) + (i & 7)));
  let hash: u32 = 0;
  for (let pass = 0; pass < PASSES; pass++) hash += recompress(plane, n, pass % 8, quant);
  for (let i = 0; i < n * n; i++) hash = hash * 31 + plane[i];
  return hash;
}
