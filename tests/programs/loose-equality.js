// `==` between values of one type that may also be undefined or null.
const table = (values) => values.map((a) => values.map((b) => +(a == b)).join('')).join(' ');
export function main() {
  const object = {};
  const flags = [true, false, null, undefined], numbers = [0, -0, NaN, 1, null, undefined];
  const strings = ['', 'a' + flags.length, 'a4', null, undefined], objects = [object, {}, object, null, undefined];
  return [
    flags.map((a) => flags.map((b) => +(a == b)).join('')).join(' '),
    numbers.map((a) => numbers.map((b) => +(a == b)).join('')).join(' '),
    strings.map((a) => strings.map((b) => +(a == b)).join('')).join(' '),
    objects.map((a) => objects.map((b) => +(a == b)).join('')).join(' '),
    table([...flags, ...numbers, ...strings]),
  ].join('\n');
}
