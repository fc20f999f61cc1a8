// Conway's Life on a torus, with a heat map of recent activity. Sizes are constants and the state is the module's.
const WIDTH = 160;
const HEIGHT = 120;

let cells = new Uint8Array(WIDTH * HEIGHT);
let spare = new Uint8Array(WIDTH * HEIGHT);
const heat = new Float32Array(WIDTH * HEIGHT);
let generation = 0;

function index(x, y) {
  return ((y + HEIGHT) % HEIGHT) * WIDTH + ((x + WIDTH) % WIDTH);
}

function neighbours(x, y) {
  let count = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (dx === 0 && dy === 0) continue;
      count += cells[index(x + dx, y + dy)];
    }
  }
  return count;
}

function step() {
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const i = y * WIDTH + x;
      const around = neighbours(x, y);
      spare[i] = around === 3 || (around === 2 && cells[i]) ? 1 : 0;
      heat[i] = spare[i] !== cells[i] ? 1 : heat[i] * 0.95;
    }
  }
  [cells, spare] = [spare, cells];
  generation++;
}

export function run(n) {
  let seed = 7;
  for (let i = 0; i < cells.length; i++) {
    seed = (seed * 1103515245 + 12345) & 0x7fffffff;
    cells[i] = (seed >> 16) % 3 === 0 ? 1 : 0;
  }
  heat.fill(0);
  generation = 0;
  while (generation < n) step();
  let total = 0;
  for (let i = 0; i < cells.length; i++) total += cells[i] * (i % 251) + Math.round(heat[i] * 100);
  return total;
}
