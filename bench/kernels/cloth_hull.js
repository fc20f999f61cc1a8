// A cloth of points and springs under Verlet integration, with the area of its convex hull at each frame.
class Point {
  constructor(x, y, isPinned) {
    Object.assign(this, { position: [x, y], previous: [x, y], isPinned });
  }
  advance(force) {
    if (this.isPinned) return;
    const next = this.position.map((value, axis) => value + (value - this.previous[axis]) * 0.99 + force[axis]);
    this.previous = this.position;
    this.position = next;
  }
}

function relax({ a, b, rest }) {
  const [ax, ay] = a.position, [bx, by] = b.position;
  const dx = bx - ax, dy = by - ay, distance = Math.sqrt(dx * dx + dy * dy);
  const share = (distance - rest) / distance / 2;
  if (!a.isPinned) a.position = [ax + dx * share, ay + dy * share];
  if (!b.isPinned) b.position = [bx - dx * share, by - dy * share];
}

const cross = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);

function halfHull(points) {
  const hull = [];
  for (const point of points) {
    while (hull.length >= 2 && cross(hull[hull.length - 2], hull[hull.length - 1], point) <= 0) hull.pop();
    hull.push(point);
  }
  return hull.slice(0, -1);
}

function hullArea(points) {
  const sorted = [...points].sort((p, q) => p[0] - q[0] || p[1] - q[1]);
  const hull = halfHull(sorted).concat(halfHull(sorted.reverse()));
  return hull.reduce((area, p, i) => area + cross([0, 0], p, hull[(i + 1) % hull.length]), 0) / 2;
}

export function run(n) {
  const side = 20, points = [], springs = [];
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const point = new Point(x, y, y === 0 && x % 4 === 0);
      if (x > 0) springs.push({ a: points[points.length - 1], b: point, rest: 1 });
      if (y > 0) springs.push({ a: points[points.length - side], b: point, rest: 1 });
      points.push(point);
    }
  }
  let total = 0;
  for (let frame = 0; frame < n; frame++) {
    for (const point of points) point.advance([((frame % 60) - 30) / 5000, 0.01]);
    for (let round = 0; round < 6; round++) springs.forEach(relax);
    total += hullArea(points.map((point) => point.position));
  }
  return Math.round(total);
}
