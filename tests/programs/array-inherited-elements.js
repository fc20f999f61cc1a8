// A hole shows what the prototypes have, so moving one must copy that, and a push must call an inherited setter.
const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

export function main() {
  Object.prototype[1] = 'inherited';
  const shifted = [0, , 2];
  shifted.shift();
  const sliced = [0, , 2].slice(1);
  const own = [Object.hasOwn(shifted, 0), shifted[0], Object.hasOwn(sliced, 0), [0, ,].pop()].join();
  delete Object.prototype[1];

  let seen;
  Object.defineProperty(Array.prototype, 2, { set: (value) => (seen = value), configurable: true });
  const pushed = [0, 1];
  const length = pushed.push('caught');
  const isOwn = Object.hasOwn(pushed, 2);
  delete Array.prototype[2];
  print(own, seen, length, isOwn);
  return lines.join('\n');
}
