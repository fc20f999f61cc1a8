// Arrays are stepped by index only while that cannot be told from the protocol.
const log = [];

function* counter(name) {
  try {
    for (let i = 0; ; i++) yield i;
  } finally {
    log.push(`closed ${name}`);
  }
}

function firstAbove(iterable, limit) {
  for (const value of iterable) if (value > limit) return value;
}

export function main() {
  const growing = [1, 2];
  for (const value of growing) if (value < 3) growing.push(value + 2);
  log.push(growing.join());

  const short = [];
  const [a = short.push(7, 8), b, ...rest] = short;
  log.push(JSON.stringify([a, b, rest, [...[1, , 2], , ...'a😀', ...new Uint8Array(1)]]));

  const patched = [1, 2, 3];
  patched[Symbol.iterator] = () => counter('patched');
  log.push([[4, 5], new Float32Array([6]), patched, new Set([9])].map((each) => firstAbove(each, 4)).join());

  const [, second] = counter('pattern');
  log.push(second);
  try {
    for (const [inner] of [counter('inner'), null]) log.push(inner);
  } catch (error) {
    log.push(error.name);
  }

  const object = Object.create({ inherited: 1, hidden: 1 }, { hidden: { value: 2 } });
  Object.assign(object, { b: 1, 2: 1, gone: 1, 1: 1 });
  for (const key in object) {
    delete object.gone;
    log.push(`${typeof key} ${key}`);
  }
  return log.join('\n');
}
