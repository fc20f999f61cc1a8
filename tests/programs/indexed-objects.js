// Ordinary objects with whole numbers for keys: near and far ones, holes, other attributes, and their order.
const NAMES = { 1: 'one', 2: 'two', 5: 'five', 1e6: 'million', '-1': 'minus', 0.5: 'half' };

class Digits {
  constructor(count) {
    this.count = count;
    for (let i = 0; i < count; i++) this[i] = i * i;
  }
}

function show(object, end) {
  const seen = [];
  for (let i = -1; i < end; i += i < 8 ? 0.5 : 97) seen.push(`${object[i]}${i in object ? '' : '?'}`);
  return `${seen} ${JSON.stringify(object).slice(-150)} ${Object.keys(object).length}`;
}

function fibonacci(n, memo) {
  return n < 2 ? n : (memo[n] ??= (fibonacci(n - 1, memo) + fibonacci(n - 2, memo)) % 1000);
}

export function main() {
  const lines = [show(NAMES, 9)];
  for (let i = 0; i < 40; i += 3) NAMES[i] = i;
  lines.push(show(NAMES, 9), Object.keys(NAMES));

  const digits = new Digits(70);
  for (let i = 0; i < 70; i += 2) delete digits[i];
  for (let i = 0; i < 20; i++) digits['name' + i] = i;
  digits[-0] = 'zero';
  lines.push(show(digits, 200), show({ ...digits }, 9), show(Object.assign({}, digits), 9));

  const [descending, scattered, memo] = [{}, {}, {}];
  for (let i = 900; i >= 0; i--) descending[i] = i;
  for (let i = 0; i < 300; i++) scattered[(i * 7919) % 1009] = scattered[2 ** 32 - 2 - i] = i;
  for (let i = 0; i < 1009; i += 2) scattered[i] = (scattered[i] ?? 0) + 1;
  lines.push(show(descending, 1000), show(scattered, 1100), fibonacci(500, memo), show(memo, 600));

  const odd = new Digits(6);
  Object.defineProperty(odd, 2, { enumerable: false });
  Object.defineProperty(odd, 3, { get: () => 'got', enumerable: true });
  for (let i = 0; i < 60; i++) Reflect.set(odd, i, -i);
  const heir = Object.create(odd);
  heir[1] = 'own';
  const listed = [];
  for (const key in heir) listed.push(key);
  Object.freeze(odd);
  lines.push(show(odd, 9), show(heir, 9), listed, Reflect.set(odd, 1, 0), Reflect.set(odd, 61, 0), odd[1]);
  return lines.join('\n');
}
