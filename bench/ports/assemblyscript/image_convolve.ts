import { Bytes, Floats, clampByte, xorshift } from './support';

const PASSES = 12;
const BINOMIAL: Floats = [1, 4, 6, 4, 1];
const SHARPEN: Floats = [0, -0.8, 0, -0.8, 4.2, -0.8, 0, -0.8, 0];

function convolve(src: Bytes, dst: Bytes, width: i32, height: i32, weights: Floats, side: i32): void {
  const half = side >> 1;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let r = 0.0, g = 0.0, b = 0.0;
      for (let ky = 0; ky < side; ky++) {
        const sy = min(height - 1, max(0, y + ky - half));
        for (let kx = 0; kx < side; kx++) {
          const sx = min(width - 1, max(0, x + kx - half));
          const offset = (sy * width + sx) * 4;
          const weight = f64(weights[ky * side + kx]);
          r += f64(src[offset]) * weight;
          g += f64(src[offset + 1]) * weight;
          b += f64(src[offset + 2]) * weight;
        }
      }
      const out = (y * width + x) * 4;
      dst[out] = clampByte(r);
      dst[out + 1] = clampByte(g);
      dst[out + 2] = clampByte(b);
      dst[out + 3] = src[out + 3];
    }
  }
}

export function run(n: i32): u32 {
  const height = (n * 3) / 4, length = n * height * 4;
  const image = new StaticArray<u8>(length), scratch = new StaticArray<u8>(length);
  let state: u32 = 2463534242;
  for (let i = 0; i < length; i++) image[i] = u8(state = xorshift(state));
  const blur = new StaticArray<f32>(25);
  for (let i = 0; i < 25; i++) blur[i] = (BINOMIAL[i % 5] * BINOMIAL[i / 5]) / 256;
  for (let pass = 0; pass < PASSES; pass++) {
    convolve(image, scratch, n, height, blur, 5);
    convolve(scratch, image, n, height, SHARPEN, 3);
  }
  let hash: u32 = 0x811c9dc5;
  for (let i = 0; i < length; i++) hash = (hash ^ image[i]) * 0x01000193;
  return hash;
}
