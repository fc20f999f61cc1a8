/**
 * All that a pattern does to a subject.
 * @param {string} input The flags, the pattern and the subject, with tabs between them.
 */
export function probe(input) {
  // No UTF-8 holds half of a pair.
  const [flags, pattern = '', ...rest] = input.replaceAll('\x01', '\ud83d').replaceAll('\x02', '\ude00').split('\t');
  const subject = rest.join('\t');
  let regexp;
  try {
    regexp = new RegExp(pattern, flags);
  } catch (error) {
    return error.name;
  }
  const results = [regexp.source, regexp.flags];
  for (let round = 0; round < 2; round++) {
    const match = regexp.exec(subject);
    results.push(match, match?.index, match?.groups, match?.indices, match?.indices?.groups, regexp.lastIndex);
  }
  regexp.lastIndex = 0;
  results.push(subject.replace(regexp, "<$&|$1|$<a>|$'>"), subject.split(regexp, 9));
  return JSON.stringify(results);
}
