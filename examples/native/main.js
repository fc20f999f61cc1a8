// What main.c does, in JavaScript.

import { block, filter } from './lowpass.js';

for (let index = 0; index < block.length; index++) block[index] = index % 16 < 8 ? 1 : -1;
console.log(`peak ${filter(0.9).toFixed(15)}`);
try {
  filter(2);
} catch (error) {
  console.log(`${error}`);
}
