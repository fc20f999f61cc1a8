// Gravity, with a new vector for every step of the arithmetic.

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Vector(this.x + other.x, this.y + other.y);
  }
  times(factor) {
    return new Vector(this.x * factor, this.y * factor);
  }
  get length() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}

function pull(body, bodies) {
  let force = new Vector(0, 0);
  for (const other of bodies) {
    const toward = other.position.plus(body.position.times(-1));
    const distance = toward.length + 0.1;
    force = force.plus(toward.times(1 / (distance * distance * distance)));
  }
  return force;
}

export function main() {
  const bodies = Array.from({ length: 64 }, (_, i) => ({
    position: new Vector(i % 8, i >> 3),
    velocity: new Vector(0, (i % 3) - 1),
  }));
  for (let step = 0; step < 200; step++) {
    for (const body of bodies) {
      body.velocity = body.velocity.plus(pull(body, bodies).times(0.01));
    }
    for (const body of bodies) {
      body.position = body.position.plus(body.velocity.times(0.01));
    }
  }
  return bodies[0].position.length;
}
