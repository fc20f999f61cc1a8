import './intrinsics.js';
import { parseJson } from '../../../runtime-js/builtins/json/parse.js';
import { SyntaxErrorPrototype } from '../../../runtime-js/builtins/objects/errors.js';
import { hashText } from './hash.js';

function rewrite(parse, index) {
  try {
    return JSON.stringify(parse(INPUTS[index | 0]), null, index % 3);
  } catch (error) {
    if (error instanceof SyntaxError || Object.getPrototypeOf(error) === SyntaxErrorPrototype) return 'refused';
    throw error;
  }
}

export function run(index) {
  const text = rewrite((input) => parseJson(input, false), index);
  if (text !== rewrite(JSON.parse, index)) throw new Error('the engine parses this text differently');
  return hashText(text);
}
