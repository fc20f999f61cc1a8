const CASES = [
  [/(z)((a+)?(b+)?(c))*/, 'zaacbbbcac'],
  [/(a*)*b|(a*)+/, 'aac'],
  [/(?=(a+))a*b\1/, 'baaabac'],
  [/(.*?)a(?!(a+)b\2c)\2(.*)/, 'baaabaac'],
  [/(?<=(\d+)(\d+))$/, '1053'],
  [/(?<year>\d{4})-(?<month>\d\d)|(?<month>\d\d)\/(?<year>\d{4})/d, 'on 02/2024'],
  [/^(?:ab|a){2,3}?c/m, 'x\nabaabc'],
  [/\w+@\w+/, 'no mail here, but me@there'],
  [/(?i:straße)!(ſ)\1/iu, 'STRAẞE!sS'],
  [/.+?\u{1f600}|\p{Script=Greek}+/u, 'αβγ'],
  [/[\p{L}--[a-z]]+|[\q{abc|ab}x]/v, 'abcÉ'],
  [/.*\ude00/u, '😀😀'],
];

export function main() {
  const out = CASES.map(([pattern, text]) => {
    const match = pattern.exec(text);
    return JSON.stringify(match && [match, match.index, match.groups, match.indices]);
  });
  out.push('a1b22c'.split(/(\d)+/), 'ab'.split(/(?:)/), 'aXbx'.match(/x/gi), 'abc'.search(/c/));
  out.push('John Smith'.replace(/(?<first>\w+) (\w+)/, '$2, $<first>$3'), RegExp.$2);
  out.push('😀a'.replace(/(?:)/gu, '-'), 'a-b'.replace(/(\w)(x)?/g, (all, letter, none, at) => `${letter}${none}${at}`));
  out.push([...'a1b2'.matchAll(/\w(\d)/g)].map((match) => match[1] + match.index));

  const sticky = /a/y;
  out.push([sticky.test('aab'), sticky.test('aab'), sticky.lastIndex, sticky.test('aab'), sticky.lastIndex]);
  // Each round leaves a choice on the backtracking stack.
  out.push(/^(?:(a)|ab)*c$/.test(`${'ab'.repeat(50000)}c`));
  return out.join('\n');
}
