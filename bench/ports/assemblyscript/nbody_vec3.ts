// Every object lives on the heap in AssemblyScript, so the vectors are updated in place and temporaries are scalars.

import { round } from './support';

const STEPS = 40;

let seed: u64 = 0;

function random(): f64 {
  seed = (seed * 16807) % 2147483647;
  return f64(seed) / 2147483647;
}

class Body {
  x: f64 = (random() - 0.5) * 10;
  y: f64 = (random() - 0.5) * 10;
  z: f64 = (random() - 0.5) * 10;
  vx: f64 = random() - 0.5;
  vy: f64 = random() - 0.5;
  vz: f64 = random() - 0.5;
  mass: f64 = 0.1 + random();
}

function step(bodies: StaticArray<Body>, dt: f64): void {
  const count = bodies.length;
  for (let i = 0; i < count; i++) {
    const body = bodies[i];
    const x = body.x, y = body.y, z = body.z;
    let ax = 0.0, ay = 0.0, az = 0.0;
    for (let j = 0; j < count; j++) {
      if (j == i) continue;
      const other = bodies[j];
      const dx = other.x - x, dy = other.y - y, dz = other.z - z;
      const squared = dx * dx + dy * dy + dz * dz + 0.05;
      const pull = other.mass / (squared * sqrt(squared));
      ax += dx * pull; ay += dy * pull; az += dz * pull;
    }
    body.vx += ax * dt; body.vy += ay * dt; body.vz += az * dt;
  }
  for (let i = 0; i < count; i++) {
    const body = bodies[i];
    body.x += body.vx * dt; body.y += body.vy * dt; body.z += body.vz * dt;
  }
}

function mix(hash: i32, x: f64, y: f64, z: f64): i32 {
  return ((hash * 31 + i32(round(x * 1e4))) * 31 + i32(round(y * 1e4))) * 31 + i32(round(z * 1e4));
}

export function run(n: i32): u32 {
  seed = 42;
  const bodies = new StaticArray<Body>(n);
  for (let i = 0; i < n; i++) bodies[i] = new Body();
  for (let i = 0; i < STEPS; i++) step(bodies, 0.01);
  let hash = 0;
  for (let i = 0; i < n; i++) {
    const body = bodies[i];
    hash = mix(mix(hash, body.x, body.y, body.z), body.vx, body.vy, body.vz);
  }
  return hash;
}
