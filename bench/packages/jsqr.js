// Reads a QR code from a grainy picture.
import jsQR from 'jsqr';
import { prng, mixString } from './_util.js';

// "The quick brown fox, 1234", with a bit for each dark module.
const ROWS = [
  0x1fd747f, 0x105b041, 0x175fc5d, 0x174295d, 0x175795d, 0x104a141, 0x1fd557f, 0x0007c00, 0x13fa397,
  0x1721f1c, 0x1dee2e1, 0x03be2d7, 0x1ce156a, 0x16a0f10, 0x1e77a5f, 0x143a61d, 0x1371ff5, 0x001f715,
  0x1fdbd55, 0x1054b1b, 0x175c3f0, 0x17532cf, 0x1746d33, 0x10450ef, 0x1fd25a9,
];
const SIDE = 132;

function photograph(next) {
  const data = new Uint8ClampedArray(SIDE * SIDE * 4);
  for (let y = 0, p = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++, p += 4) {
      const row = (y >> 2) - 4, column = (x >> 2) - 4;
      const isDark = row >= 0 && row < 25 && column >= 0 && column < 25 && (ROWS[row] >> (24 - column)) & 1;
      data[p] = data[p + 1] = data[p + 2] = (isDark ? 30 : 200) + next(20);
      data[p + 3] = 255;
    }
  }
  return data;
}

export function run(n) {
  const next = prng(341);
  let h = 0;
  for (let i = 0; i < n; i++) h = mixString(h, jsQR(photograph(next), SIDE, SIDE).data);
  return h >>> 0;
}
