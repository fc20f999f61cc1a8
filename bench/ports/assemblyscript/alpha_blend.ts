import { Bytes, clampByte } from './support';

const FRAMES = 440;

let seed: u32 = 0;

function next(): i32 {
  seed = seed * 22695477 + 1;
  return seed >> 16;
}

function drawSprite(canvas: Bytes, width: i32, sprite: Bytes, size: i32, left: i32, top: i32, opacity: f64): void {
  const x0 = max(0, left), x1 = min(width, left + size);
  for (let y = max(0, top), y1 = min(width, top + size); y < y1; y++) {
    let s = ((y - top) * size + (x0 - left)) * 4;
    let d = (y * width + x0) * 4;
    for (let x = x0; x < x1; x++, s += 4, d += 4) {
      const srcAlpha = (f64(sprite[s + 3]) / 255) * opacity;
      if (srcAlpha == 0) continue;
      const dstAlpha = (f64(canvas[d + 3]) / 255) * (1 - srcAlpha);
      const alpha = srcAlpha + dstAlpha;
      canvas[d] = clampByte((f64(sprite[s]) * srcAlpha + f64(canvas[d]) * dstAlpha) / alpha);
      canvas[d + 1] = clampByte((f64(sprite[s + 1]) * srcAlpha + f64(canvas[d + 1]) * dstAlpha) / alpha);
      canvas[d + 2] = clampByte((f64(sprite[s + 2]) * srcAlpha + f64(canvas[d + 2]) * dstAlpha) / alpha);
      canvas[d + 3] = clampByte(alpha * 255);
    }
  }
}

export function run(n: i32): u32 {
  seed = 99;
  const size = i32(f64(n) * 0.6);
  const canvas = new StaticArray<u8>(n * n * 4), sprite = new StaticArray<u8>(size * size * 4);
  for (let i = 0; i < sprite.length; i++) sprite[i] = u8(next());
  for (let frame = 0; frame < FRAMES; frame++) {
    const left = (next() % n) - (size >> 1);
    const top = (next() % n) - (size >> 1);
    drawSprite(canvas, n, sprite, size, left, top, 0.03 + f64(frame % 8) / 80);
  }
  let hash: u32 = 5381;
  for (let i = 0; i < canvas.length; i++) hash = hash * 33 + canvas[i];
  return hash;
}
