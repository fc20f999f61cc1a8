// Conway's Game of Life, from the five cells of the R-pentomino.

const SIZE = 128;

function step(cells) {
  const next = new Uint8Array(cells.length);
  for (let y = 1; y < SIZE - 1; y++) {
    for (let x = 1; x < SIZE - 1; x++) {
      let around = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          around += cells[(y + dy) * SIZE + x + dx];
        }
      }
      const alive = cells[y * SIZE + x];
      next[y * SIZE + x] = around === 3 || around - alive === 3 ? 1 : 0;
    }
  }
  return next;
}

export function main() {
  let cells = new Uint8Array(SIZE * SIZE);
  for (const [x, y] of [
    [1, 0],
    [2, 0],
    [0, 1],
    [1, 1],
    [1, 2],
  ]) {
    cells[(64 + y) * SIZE + 64 + x] = 1;
  }
  for (let generation = 0; generation < 100; generation++) {
    cells = step(cells);
  }
  return { alive: cells.reduce((sum, cell) => sum + cell, 0) };
}
