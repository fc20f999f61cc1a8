// Plans how an arm with two joints gets past moving obstacles. Each pair of joint angles is a cell of a map that
// wraps around at its edges. The cells where the arm would collide are walls, and Dijkstra's search finds the way.

const UPPER_ARM = 0.5;
const FOREARM = 0.4;
const THICKNESS = 0.03;
/** Poses nearer than this to an obstacle cost more, so the arm keeps its distance where it can. */
const COMFORT = 0.08;

class Point {
  /**
   * @param {number} x
   * @param {number} y
   */
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  /**
   * @param {number} angle
   * @param {number} length
   */
  toward(angle, length) {
    return new Point(this.x + length * Math.cos(angle), this.y + length * Math.sin(angle));
  }

  /** @param {Point} other */
  minus(other) {
    return new Point(this.x - other.x, this.y - other.y);
  }

  /** @param {number} factor */
  times(factor) {
    return new Point(this.x * factor, this.y * factor);
  }

  /** @param {Point} other */
  dot(other) {
    return this.x * other.x + this.y * other.y;
  }
}

/** A binary heap that gives the cheapest cell first. */
class Frontier {
  /** @type {{ cell: number, cost: number }[]} */
  entries = [];

  /**
   * @param {number} cell
   * @param {number} cost
   */
  add(cell, cost) {
    const { entries } = this;
    let at = entries.length;
    while (at > 0 && entries[(at - 1) >> 1].cost > cost) {
      entries[at] = entries[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    entries[at] = { cell, cost };
  }

  take() {
    const { entries } = this;
    const first = entries[0];
    const last = entries.pop();
    if (!last || entries.length === 0) return first;
    let at = 0;
    for (let child = 1; child < entries.length; child = 2 * at + 1) {
      if (child + 1 < entries.length && entries[child + 1].cost < entries[child].cost) child++;
      if (entries[child].cost >= last.cost) break;
      entries[at] = entries[child];
      at = child;
    }
    entries[at] = last;
    return first;
  }
}

const BASE = new Point(0, 0);

/**
 * @param {number} cell
 * @param {number} size
 */
function poseOf(cell, size) {
  const shoulder = (2 * Math.PI * (cell % size)) / size;
  const bend = (2 * Math.PI * Math.floor(cell / size)) / size - Math.PI;
  const elbow = BASE.toward(shoulder, UPPER_ARM);
  return { elbow, hand: elbow.toward(shoulder + bend, FOREARM) };
}

/**
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
function distanceToSegment(point, from, to) {
  const segment = to.minus(from);
  const offset = point.minus(from);
  const along = Math.max(0, Math.min(1, offset.dot(segment) / segment.dot(segment)));
  const gap = offset.minus(segment.times(along));
  return Math.sqrt(gap.dot(gap));
}

/**
 * The cost of reaching the goal from each cell, and the next cell on the way. Costs are whole numbers.
 * @param {Uint8Array} tolls The cost of entering each cell, or 0 for a wall.
 * @param {number} size
 * @param {number} goal
 */
function search(tolls, size, goal) {
  const costs = new Float64Array(size * size).fill(Infinity);
  const next = new Int32Array(size * size).fill(-1);
  const frontier = new Frontier();
  costs[goal] = 0;
  frontier.add(goal, 0);
  while (frontier.entries.length > 0) {
    const { cell, cost } = frontier.take();
    if (cost > costs[cell]) continue;
    const column = cell % size;
    const row = Math.floor(cell / size);
    for (let down = -1; down <= 1; down++) {
      for (let right = -1; right <= 1; right++) {
        const neighbour = ((row + down + size) % size) * size + ((column + right + size) % size);
        const total = cost + tolls[neighbour] * (down && right ? 7 : 5);
        if (tolls[neighbour] === 0 || total >= costs[neighbour]) continue;
        costs[neighbour] = total;
        next[neighbour] = cell;
        frontier.add(neighbour, total);
      }
    }
  }
  return { costs, next };
}

/**
 * Plans a motion from pointing right to pointing left, and paints the map.
 * @param {Uint8ClampedArray} pixels RGBA.
 * @param {number} size The steps in a full turn of a joint. It is even.
 * @param {number} time
 * @param {number} count Of obstacles.
 */
export function plan(pixels, size, time, count) {
  const obstacles = Array.from({ length: count }, (_, index) => {
    const angle = Math.PI * (index % 2) + 0.5 + (2.15 * ((index >> 1) + 0.5)) / Math.ceil(count / 2);
    const centre = BASE.toward(
      angle + 0.2 * Math.sin(0.5 * time + index),
      0.76 + 0.08 * Math.sin(0.7 * time + 2 * index),
    );
    return { centre, radius: 0.05 + 0.015 * (index % 3) };
  });

  const tolls = new Uint8Array(size * size);
  for (let cell = 0; cell < tolls.length; cell++) {
    const { elbow, hand } = poseOf(cell, size);
    let clearance = COMFORT;
    for (const { centre, radius } of obstacles) {
      const distance = Math.min(distanceToSegment(centre, BASE, elbow), distanceToSegment(centre, elbow, hand));
      clearance = Math.min(clearance, distance - radius - THICKNESS);
    }
    tolls[cell] = clearance > 0 ? 4 + Math.round(20 * (1 - clearance / COMFORT)) : 0;
  }

  const start = (size / 2) * size;
  const { costs, next } = search(tolls, size, start + size / 2);
  for (let cell = 0; cell < tolls.length; cell++) {
    const nearness = 1 / (1 + costs[cell] / (6 * size));
    pixels[4 * cell] = tolls[cell] ? 16 + 30 * nearness : 244;
    pixels[4 * cell + 1] = tolls[cell] ? 20 + 170 * nearness : 114;
    pixels[4 * cell + 2] = tolls[cell] ? 40 + 190 * nearness : 98;
    pixels[4 * cell + 3] = 255;
  }

  const path = [];
  for (let cell = start; cell >= 0; cell = next[cell]) {
    const { elbow, hand } = poseOf(cell, size);
    path.push([elbow.x, elbow.y, hand.x, hand.y]);
    pixels.fill(255, 4 * cell, 4 * cell + 3);
  }
  return { path, obstacles: obstacles.map(({ centre, radius }) => [centre.x, centre.y, radius]) };
}
