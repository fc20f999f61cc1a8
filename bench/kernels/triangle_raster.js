// Transforms a mesh by 4 by 4 matrices and rasterizes it with a depth buffer.
const WIDTH = 256, HEIGHT = 192;
const color = new Uint32Array(WIDTH * HEIGHT), depth = new Float32Array(WIDTH * HEIGHT);

function multiply(a, b) {
  const out = new Float32Array(16);
  for (let row = 0; row < 4; row++) {
    for (let column = 0; column < 4; column++) {
      for (let k = 0; k < 4; k++) out[row * 4 + column] += a[row * 4 + k] * b[k * 4 + column];
    }
  }
  return out;
}

function project(m, points, out) {
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i], y = points[i + 1], z = points[i + 2];
    const w = m[12] * x + m[13] * y + m[14] * z + m[15] + 4;
    out[i] = ((m[0] * x + m[1] * y + m[2] * z + m[3]) / w) * 200 + WIDTH / 2;
    out[i + 1] = ((m[4] * x + m[5] * y + m[6] * z + m[7]) / w) * 200 + HEIGHT / 2;
    out[i + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
  }
}

const edge = (ax, ay, bx, by, x, y) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);

function triangle(v, a, b, c, shade) {
  const area = edge(v[a], v[a + 1], v[b], v[b + 1], v[c], v[c + 1]);
  if (area <= 0) return;
  const left = Math.max(0, Math.floor(Math.min(v[a], v[b], v[c]))), right = Math.min(WIDTH - 1, Math.ceil(Math.max(v[a], v[b], v[c])));
  const top = Math.max(0, Math.floor(Math.min(v[a + 1], v[b + 1], v[c + 1])));
  const bottom = Math.min(HEIGHT - 1, Math.ceil(Math.max(v[a + 1], v[b + 1], v[c + 1])));
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const u = edge(v[b], v[b + 1], v[c], v[c + 1], x, y) / area, w = edge(v[c], v[c + 1], v[a], v[a + 1], x, y) / area;
      if (u < 0 || w < 0 || u + w > 1) continue;
      const z = u * v[a + 2] + w * v[b + 2] + (1 - u - w) * v[c + 2];
      if (z >= depth[y * WIDTH + x]) continue;
      depth[y * WIDTH + x] = z;
      color[y * WIDTH + x] = 0xff000000 | ((u * 255) << 16) | ((w * 255) << 8) | shade;
    }
  }
}

export function run(n) {
  let seed = 3, hash = 0;
  const random = () => ((seed = (seed * 1103515245 + 12345) % 2147483648) / 2147483648) * 2 - 1;
  const points = new Float32Array(300 * 9), screen = new Float32Array(points.length);
  for (let i = 0; i < points.length; i++) points[i] = i % 9 < 3 ? random() * 1.5 : points[i - 3] + random() * 0.6;
  const turn = new Float32Array([0.96, 0, 0.28, 0, 0, 1, 0, 0, -0.28, 0, 0.96, 0, 0, 0, 0, 1]);
  let view = turn;
  for (let frame = 0; frame < n; frame++) {
    view = multiply(view, turn);
    project(view, points, screen);
    color.fill(0);
    depth.fill(Infinity);
    for (let t = 0; t < screen.length; t += 9) triangle(screen, t, t + 3, t + 6, t & 255);
    for (let i = 0; i < color.length; i += 7) hash = (hash * 33) ^ color[i];
  }
  return hash >>> 0;
}
