// Finds a way through a grid.
import PF from 'pathfinding';
import { prng, mixValue } from './_util.js';

export function run(n) {
  const next = prng(345);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const row = (_, y) => Array.from({ length: 60 }, (_, x) => (x * y && x < 58 && !next(4) ? 1 : 0));
    const grid = new PF.Grid(Array.from({ length: 60 }, row));
    h = mixValue(h, new PF.AStarFinder({ allowDiagonal: true }).findPath(0, 0, 59, 59, grid));
  }
  return h >>> 0;
}
