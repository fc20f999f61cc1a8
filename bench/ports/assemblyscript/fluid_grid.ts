import { Floats, lcg, round } from './support';

const STEPS = 16;

function advect(size: i32, dst: Floats, src: Floats, u: Floats, v: Floats, dt: f64): void {
  const stride = size + 2, edge = f64(size) + 0.5;
  for (let j = 1; j <= size; j++) {
    for (let i = 1; i <= size; i++) {
      const at = j * stride + i;
      let x = f64(i) - dt * f64(u[at]), y = f64(j) - dt * f64(v[at]);
      if (x < 0.5) x = 0.5; else if (x > edge) x = edge;
      if (y < 0.5) y = 0.5; else if (y > edge) y = edge;
      const s = x - floor(x), t = y - floor(y);
      const p = i32(y) * stride + i32(x);
      dst[at] = f32((1 - t) * ((1 - s) * f64(src[p]) + s * f64(src[p + 1])) +
        t * ((1 - s) * f64(src[p + stride]) + s * f64(src[p + stride + 1])));
    }
  }
}

function project(size: i32, u: Floats, v: Floats, pressure: Floats, div: Floats): void {
  const stride = size + 2;
  pressure.fill(0);
  for (let j = 1; j <= size; j++) {
    for (let at = j * stride + 1, end = at + size; at < end; at++) {
      div[at] = f32(-0.5 * (f64(u[at + 1]) - f64(u[at - 1]) + f64(v[at + stride]) - f64(v[at - stride])));
    }
  }
  for (let iter = 0; iter < 12; iter++) {
    for (let j = 1; j <= size; j++) {
      for (let at = j * stride + 1, end = at + size; at < end; at++) {
        pressure[at] = f32((f64(div[at]) + f64(pressure[at - 1]) + f64(pressure[at + 1]) +
          f64(pressure[at - stride]) + f64(pressure[at + stride])) * 0.25);
      }
    }
  }
  for (let j = 1; j <= size; j++) {
    for (let at = j * stride + 1, end = at + size; at < end; at++) {
      u[at] = f32(f64(u[at]) - 0.5 * (f64(pressure[at + 1]) - f64(pressure[at - 1])));
      v[at] = f32(f64(v[at]) - 0.5 * (f64(pressure[at + stride]) - f64(pressure[at - stride])));
    }
  }
}

export function run(n: i32): u32 {
  const cells = (n + 2) * (n + 2);
  let u = new StaticArray<f32>(cells), uNext = new StaticArray<f32>(cells);
  let v = new StaticArray<f32>(cells), vNext = new StaticArray<f32>(cells);
  let dye = new StaticArray<f32>(cells), dyeNext = new StaticArray<f32>(cells);
  const pressure = new StaticArray<f32>(cells), div = new StaticArray<f32>(cells);
  let seed: u32 = 555;
  for (let i = 0; i < cells; i++) {
    seed = lcg(seed);
    u[i] = f32(seed >> 24) / 32 - 4;
    v[i] = f32((seed >> 16) & 255) / 32 - 4;
    dye[i] = f32((seed >> 8) & 255) / 255;
  }
  for (let step = 0; step < STEPS; step++) {
    project(n, u, v, pressure, div);
    advect(n, uNext, u, u, v, 0.3);
    advect(n, vNext, v, u, v, 0.3);
    advect(n, dyeNext, dye, u, v, 0.3);
    let t = u; u = uNext; uNext = t;
    t = v; v = vNext; vNext = t;
    t = dye; dye = dyeNext; dyeNext = t;
  }
  let hash = 0;
  for (let i = 0; i < cells; i++) hash = hash * 31 + i32(round((f64(dye[i]) + 2 * f64(u[i]) + 3 * f64(v[i])) * 4096));
  return hash;
}
