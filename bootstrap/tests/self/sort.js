import './intrinsics.js';
import { mergeSort } from '../../../runtime-js/builtins/arrays/merge-sort.js';
import { hashText } from './hash.js';

export function run(index) {
  const keys = INPUTS[index | 0];
  const compare = (a, b) => keys[a] - keys[b];
  const order = keys.map((_, place) => place);
  const expected = order.slice().sort(compare).join();
  mergeSort(order, compare);
  if (order.join() !== expected) throw new Error('the engine sorts this differently');
  return hashText(expected);
}
