import { hashText } from './hash.js';

export function run(index) {
  try {
    return hashText(JSON.stringify(JSON.parse(INPUTS[index | 0]), null, index % 3));
  } catch (error) {
    return hashText(error.name);
  }
}
