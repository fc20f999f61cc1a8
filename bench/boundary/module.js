// What `run.js` compiles, each export by itself. These do almost nothing, so that the crossing is what is timed.

export const add = (a, b) => a + b;

export const scale = (x, by) => x * by;

export function energy(block) {
  let sum = 0;
  for (let index = 0; index < block.length; index++) sum += block[index] * block[index];
  return sum;
}

export function gain(block) {
  for (let index = 0; index < block.length; index++) block[index] *= -1;
}

export const greet = (name) => `hi ${name}`;

export const point = (x) => ({ x: x * 2, y: 1 });

export const norm = (vector) => vector.x * vector.x + vector.y * vector.y;

export function repeat(count, callback) {
  for (let index = 0; index < count; index++) callback(index);
}
