import './intrinsics.js';
import { stringToNumber } from '../../../runtime-js/builtins/numbers/parse.js';
import { numberToString } from '../../../runtime-js/builtins/numbers/print.js';
import { hash, mix, mixDouble, randomDouble, start } from './samples.js';

export function run(seed) {
  start(seed | 0);
  for (let count = 0; count < 300; count++) {
    const number = randomDouble();
    const text = numberToString(number);
    if (text !== String(number)) throw new Error('the engine prints this number differently');
    for (let index = 0; index < text.length; index++) mix(text.charCodeAt(index));
    mixDouble(stringToNumber(text));
  }
  return hash | 0;
}
