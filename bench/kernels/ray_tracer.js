// A recursive ray tracer over spheres and a plane, with shadows and reflections.
const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
const sub = (a, b) => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
const scale = (a, k) => ({ x: a.x * k, y: a.y * k, z: a.z * k });
const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
const unit = (a) => scale(a, 1 / Math.sqrt(dot(a, a)));
const vec = (x, y, z) => ({ x, y, z });

class Shape {
  constructor(material) {
    this.material = material;
  }
  colorAt() {
    return this.material.color;
  }
}

class Sphere extends Shape {
  constructor(center, radius, material) {
    super(material);
    this.center = center;
    this.radius = radius;
  }
  intersect(ray) {
    const offset = sub(this.center, ray.origin);
    const along = dot(offset, ray.direction);
    const inside = this.radius * this.radius - (dot(offset, offset) - along * along);
    if (along < 0 || inside < 0) return null;
    return { shape: this, distance: along - Math.sqrt(inside) };
  }
  normalAt(point) {
    return unit(sub(point, this.center));
  }
}

class Floor extends Shape {
  intersect(ray) {
    if (ray.direction.y >= 0) return null;
    return { shape: this, distance: -ray.origin.y / ray.direction.y };
  }
  normalAt() {
    return vec(0, 1, 0);
  }
  colorAt(point) {
    return (Math.floor(point.x) + Math.floor(point.z)) % 2 === 0 ? this.material.color : [0.1, 0.1, 0.1];
  }
}

const scene = {
  shapes: [new Floor({ color: [0.9, 0.9, 0.8], mirror: 0.2 })],
  lights: [{ position: vec(-4, 6, -3), power: 0.7 }, { position: vec(5, 4, 0), power: 0.4 }],
};
for (let i = 0; i < 9; i++) {
  const material = { color: [0.2 + i / 12, 0.9 - i / 11, (i % 3) / 2], mirror: i % 2 ? 0.5 : 0 };
  scene.shapes.push(new Sphere(vec((i % 3) * 2 - 2, 0.7, 3 + Math.floor(i / 3) * 2), 0.7, material));
}

function nearestHit(ray) {
  let nearest = null;
  for (const shape of scene.shapes) {
    const hit = shape.intersect(ray);
    if (hit && hit.distance > 1e-6 && (!nearest || hit.distance < nearest.distance)) nearest = hit;
  }
  return nearest;
}

function trace(ray, depth = 0) {
  const hit = nearestHit(ray);
  if (!hit) return [0.4, 0.6, 0.9];
  const point = add(ray.origin, scale(ray.direction, hit.distance));
  const normal = hit.shape.normalAt(point);
  let brightness = 0.1;
  scene.lights.forEach((light) => {
    const direction = unit(sub(light.position, point));
    if (!nearestHit({ origin: point, direction })) brightness += Math.max(0, dot(normal, direction)) * light.power;
  });
  const color = hit.shape.colorAt(point).map((channel) => channel * brightness);
  const { mirror } = hit.shape.material;
  if (mirror === 0 || depth >= 3) return color;
  const direction = sub(ray.direction, scale(normal, 2 * dot(ray.direction, normal)));
  const reflected = trace({ origin: point, direction }, depth + 1);
  return color.map((channel, i) => channel * (1 - mirror) + reflected[i] * mirror);
}

export function run(n) {
  let hash = 0;
  for (let row = 0; row < n; row++) {
    for (let column = 0; column < n; column++) {
      const direction = unit(vec(column / n - 0.5, 0.2 - row / n, 1));
      const [r, g, b] = trace({ origin: vec(0, 2, -2), direction }).map((c) => Math.min(255, Math.floor(c * 256)));
      hash = (hash * 31 + r * 65536 + g * 256 + b) % 2147483647;
    }
  }
  return hash;
}
