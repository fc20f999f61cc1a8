// Plays random legal games.
import { Chess } from 'chess.js';
import { prng, mixString } from './_util.js';

export function run(n) {
  const next = prng(224);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const game = new Chess();
    for (let ply = 0; ply < 30 && !game.isGameOver(); ply++) {
      const moves = game.moves();
      game.move(moves[next(moves.length)]);
    }
    h = mixString(h, game.fen());
  }
  return h >>> 0;
}
