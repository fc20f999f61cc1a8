// A pile of boxes falls on the ground.
import Matter from 'matter-js';
import { mix } from './_util.js';

const { Bodies, Composite, Engine } = Matter;

export function run(n) {
  const engine = Engine.create();
  const boxes = Array.from({ length: 80 }, (_, i) => Bodies.rectangle(50 + (i % 10) * 60, 500 - Math.floor(i / 10) * 45, 40, 40, { inertia: Infinity }));
  Composite.add(engine.world, [...boxes, Bodies.rectangle(400, 600, 2000, 60, { isStatic: true })]);
  for (let i = 0; i < n; i++) Engine.update(engine, 1000 / 60);
  return boxes.reduce((h, box) => mix(h, Math.round(box.position.y * 100)), 0) >>> 0;
}
