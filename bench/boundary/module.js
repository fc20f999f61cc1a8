// What `run.js` calls. Each export does almost nothing, so that the crossing is what is timed.

export const add = (a, b) => a + b;

/** @param {Float32Array} block */
export function gain(block) {
  for (let index = 0; index < block.length; index++) block[index] *= 0.5;
}

/** @param {string} name */
export const greet = (name) => `hi ${name}`;

export const point = (x) => ({ x: x * 2, y: 1 });

export const norm = (vector) => vector.x * vector.x + vector.y * vector.y;
