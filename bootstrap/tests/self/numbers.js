import './intrinsics.js';
import { stringToNumber } from '../../../runtime-js/builtins/numbers/parse.js';
import { numberToString } from '../../../runtime-js/builtins/numbers/print.js';
import { hashDouble, hashText } from './hash.js';

export function run(index) {
  const number = INPUTS[index | 0];
  const text = numberToString(number);
  if (text !== String(number)) throw new Error('the engine prints this number differently');
  if (!Object.is(stringToNumber(text), Number(text))) throw new Error('the engine parses this text differently');
  return hashDouble(stringToNumber(text), hashText(text));
}
