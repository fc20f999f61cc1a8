import './intrinsics.js';
import { SyntaxErrorPrototype } from '../../../runtime-js/builtins/objects/errors.js';
import { compile } from '../../../runtime-js/builtins/regexp/compiler.js';
import { registers, search } from '../../../runtime-js/builtins/regexp/matcher.js';
import { hashText } from './hash.js';

const describe = (index, groups) => `${index} ${groups?.map((group) => group ?? '(none)')}`;

function ownMatch(source, flags, subject) {
  const program = compile(source, flags);
  if (!search(program, subject, 0, program.sticky)) return describe();
  const group = (_, at) => (registers[at * 2] < 0 ? undefined : subject.slice(registers[at * 2], registers[at * 2 + 1]));
  return describe(registers[0], Array.from({ length: program.groupCount + 1 }, group));
}

function enginesMatch(source, flags, subject) {
  const match = new RegExp(source, flags).exec(subject);
  return describe(match?.index, match);
}

function attempt(find, [source, flags, subject]) {
  try {
    return find(source, flags, subject);
  } catch (error) {
    if (error instanceof SyntaxError || Object.getPrototypeOf(error) === SyntaxErrorPrototype) return undefined;
    throw error;
  }
}

export function run(index) {
  const input = INPUTS[index | 0];
  const found = attempt(ownMatch, input);
  if (found !== attempt(enginesMatch, input)) throw new Error('the engine matches this differently');
  if (found === undefined) return 0;
  const [source, flags, subject] = input;
  const regexp = new RegExp(source, flags);
  regexp.test(subject);
  return hashText(`${found} ${regexp.lastIndex} ${subject.replace(regexp, '<$&|$1>')}`);
}
