// Values that live across suspensions, and the order in which jobs run.
const log = [];

function* swaps(a, b) {
  for (let i = 0; i < 3; i++) {
    try {
      [a, b] = [b, Math.max(a, b) + (yield a)];
    } catch (error) {
      a = error + (yield 'caught');
    }
  }
  return [a, b];
}

function* delegates() {
  try {
    log.push(JSON.stringify(yield* swaps(1, 2)));
    yield* [7, 8];
  } finally {
    yield 'cleaning';
  }
}

async function* ticks(name) {
  try {
    yield `${name}1`;
    yield* [Promise.resolve(`${name}2`), `${name}3`];
  } finally {
    log.push(`${await name} closed`);
  }
}

async function consume(name, last) {
  for await (const value of ticks(name)) {
    log.push(value);
    if (value === last) break;
  }
}

export async function main() {
  const generator = delegates();
  const steps = [generator.next(), generator.next(10), generator.throw(20), generator.next(30), generator.next(40)];
  steps.push(generator.return('early'), generator.next(), generator.next());
  log.push(JSON.stringify(steps));

  let clock = Promise.resolve();
  for (let tick = 1; tick <= 9; tick++) clock = clock.then(() => log.push(tick));
  const failing = (async (value = null.missing) => value)();
  const outcomes = await Promise.allSettled([consume('a', 'a1'), consume('b'), failing]);
  return [...log, outcomes.map((outcome) => outcome.status)].join(' ');
}
