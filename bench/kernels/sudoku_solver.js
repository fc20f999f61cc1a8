// Solves sudokus by backtracking on a board of nested arrays, always at the cell with the fewest candidates.
const PUZZLES = [
  '53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79',
  '..9748...7.........2.1.9.....7...24..64.1.59..98...3.....8.3.2.........6...2759..',
  '1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..',
];

function parse(text, shift) {
  const board = [];
  for (let r = 0; r < 9; r++) {
    board.push([...text.slice(r * 9, r * 9 + 9)].map((ch) => (ch === '.' ? 0 : ((Number(ch) + shift) % 9) + 1)));
  }
  return board;
}

function isAllowed(board, row, col, digit) {
  const boxRow = Math.floor(row / 3) * 3;
  const boxCol = col - (col % 3);
  for (let i = 0; i < 9; i++) {
    if (board[row][i] === digit || board[i][col] === digit) return false;
    if (board[boxRow + Math.floor(i / 3)][boxCol + (i % 3)] === digit) return false;
  }
  return true;
}

function candidates(board, row, col) {
  const digits = [];
  for (let digit = 1; digit <= 9; digit++) if (isAllowed(board, row, col, digit)) digits.push(digit);
  return digits;
}

function solve(board, stats) {
  let best = null;
  for (let row = 0; row < 9; row++) {
    for (let col = 0; col < 9; col++) {
      if (board[row][col] !== 0) continue;
      const digits = candidates(board, row, col);
      if (best === null || digits.length < best.digits.length) best = { row, col, digits };
    }
  }
  if (best === null) return true;
  for (const digit of best.digits) {
    stats.guesses++;
    board[best.row][best.col] = digit;
    if (solve(board, stats)) return true;
  }
  board[best.row][best.col] = 0;
  return false;
}

export function run(n) {
  const stats = { guesses: 0 };
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const board = parse(PUZZLES[i % PUZZLES.length], i);
    if (solve(board, stats)) sum += board[0].reduce((number, digit) => number * 10 + digit, 0);
  }
  return sum + stats.guesses;
}
