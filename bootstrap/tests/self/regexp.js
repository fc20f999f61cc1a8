import { hashText } from './hash.js';

export function run(index) {
  const [source, flags, subject] = INPUTS[index | 0];
  let regexp;
  try {
    regexp = new RegExp(source, flags);
  } catch (error) {
    return hashText(error.name);
  }
  const match = regexp.exec(subject);
  const groups = match?.map((group) => group ?? '(none)');
  return hashText(`${match?.index} ${groups} ${regexp.lastIndex} ${subject.replace(regexp, '<$&|$1>')}`);
}
