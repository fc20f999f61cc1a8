// Boxes fall on the ground.
import { Box, Edge, World } from 'planck';
import { mixRounded } from './_util.js';

export function run(n) {
  let h = 0;
  for (let i = 0; i < n; i++) {
    const world = new World({ gravity: { x: 0, y: -10 } });
    world.createBody().createFixture(new Edge({ x: -40, y: 0 }, { x: 40, y: 0 }));
    const place = (j) => ({ x: (j % 6) * 2, y: 0.6 + Math.floor(j / 6) * 1.1 });
    const boxes = Array.from({ length: 30 }, (_, j) => world.createDynamicBody(place(j)));
    for (const box of boxes) box.createFixture(new Box(0.5, 0.5), 1);
    for (let step = 0; step < 30; step++) world.step(1 / 60);
    for (const box of boxes) h = mixRounded(h, box.getPosition().y, 10);
  }
  return h >>> 0;
}
