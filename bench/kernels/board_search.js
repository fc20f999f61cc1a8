// Plays four-in-a-row against itself by alpha-beta search, and counts the ways to place queens.
const ROWS = 6, COLUMNS = 7;
const LINES = [[0, 1], [1, 0], [1, 1], [1, -1]];

class Game {
  board = Array.from({ length: ROWS }, () => Array(COLUMNS).fill(null));
  heights = Array(COLUMNS).fill(0);
  player = 'red';

  get moves() {
    return [3, 2, 4, 1, 5, 0, 6].filter((column) => this.heights[column] < ROWS);
  }
  play(column) {
    this.board[this.heights[column]++][column] = this.player;
    this.player = this.player === 'red' ? 'yellow' : 'red';
  }
  undo(column) {
    this.board[--this.heights[column]][column] = null;
    this.player = this.player === 'red' ? 'yellow' : 'red';
  }
  longest(column) {
    const row = this.heights[column] - 1, owner = this.board[row][column];
    let best = 0;
    for (const [dr, dc] of LINES) {
      let length = 1;
      for (const sign of [1, -1]) {
        for (let k = 1; this.board[row + sign * k * dr]?.[column + sign * k * dc] === owner; k++) length++;
      }
      best = Math.max(best, length);
    }
    return best;
  }
}

function search(game, depth, alpha, beta) {
  let best = { score: -Infinity, column: -1 };
  for (const column of game.moves) {
    game.play(column);
    const length = game.longest(column);
    const score = length >= 4 ? 100 + depth : depth === 0 ? length : length - search(game, depth - 1, -beta, -alpha).score;
    game.undo(column);
    if (score > best.score) best = { score, column };
    alpha = Math.max(alpha, score);
    if (alpha >= beta) break;
  }
  return best;
}

function queens(size, placed = []) {
  if (placed.length === size) return 1;
  let ways = 0;
  for (let column = 0; column < size; column++) {
    const isSafe = placed.every((other, row) => other !== column && Math.abs(other - column) !== placed.length - row);
    if (isSafe) ways += queens(size, [...placed, column]);
  }
  return ways;
}

export function run(n) {
  const game = new Game();
  let hash = queens(9);
  for (let turn = 0; turn < n; turn++) {
    const { column, score } = search(game, 6, -Infinity, Infinity);
    game.play(column);
    hash = (hash * 31 + column + score) | 0;
  }
  return hash;
}
