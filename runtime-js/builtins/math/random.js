// Math.random, from Doty-Humphrey's small fast counting generator, sfc32.

import { randomSeed } from '../host/services.js';

/** The compiler sets it if the options give a seed. @type {number | undefined} */
export let fixedRandomSeed = undefined;

let isSeeded = false;
let a = 0;
let b = 0;
let c = 0;
let counter = 0;

function nextWord() {
  'use inline';
  const word = (a + b + counter) | 0;
  counter = (counter + 1) | 0;
  a = b ^ (b >>> 9);
  b = (c + (c << 3)) | 0;
  c = (((c << 21) | (c >>> 11)) + word) | 0;
  return word;
}

function seed() {
  'use cold';
  const entropy = fixedRandomSeed ?? randomSeed();
  isSeeded = true;
  b = $lowWord(entropy);
  c = $highWord(entropy);
  counter = 1;
  for (let round = 0; round < 16; round++) nextWord();
}

export function random() {
  'use shared';
  if (!isSeeded) seed();
  return ((nextWord() >>> 5) * 67108864 + (nextWord() >>> 6)) / 9007199254740992;
}
