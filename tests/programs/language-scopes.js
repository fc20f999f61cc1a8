// Bindings that lowering keeps in registers, environments and globals, and the checks that it leaves out.
const attempt = (run) => {
  try {
    return run();
  } catch (error) {
    return error.name;
  }
};

function calledTooEarly() {
  const first = attempt(outer);
  const value = 1;
  function inner() {
    return value;
  }
  function outer() {
    return inner();
  }
  return [first, outer()];
}

function hoistedVar(skip) {
  const read = () => late;
  const before = read();
  var late = 2;
  if (!skip) var maybe = 3;
  return [before, read(), (() => maybe)()];
}

function skippedByCase(which) {
  switch (which) {
    case 0:
      let declared = 4;
    case 1:
      return attempt(() => declared);
  }
}

function chainOfEnvironments(a) {
  const readers = [];
  for (let i = 0; i < 2; i++) {
    const unused = () => i;
    for (const b of [10, 20]) readers.push((c) => () => a + b + c + (c ? 0 : unused()));
  }
  a *= 2;
  return readers.map((reader, index) => reader(index % 2)());
}

function parameters(a, read = () => a, b = attempt(() => c), c = 5) {
  var a = a + 1;
  return [a, read(), b, c];
}

function manyWrites(n) {
  let x = 0, y = 1, z = 2;
  outer: for (let i = 0; i < n; i++) {
    try {
      if (i === 1) continue;
      [x, y] = [y, x + y];
      for (;;) {
        if (++z > 5) break outer;
        if (z % 2) throw x;
        continue outer;
      }
    } catch (thrown) {
      y += thrown;
    } finally {
      x += 100;
    }
  }
  return [x, y, z];
}

export function main() {
  return JSON.stringify([
    calledTooEarly(),
    hoistedVar(true),
    hoistedVar(false),
    [skippedByCase(0), skippedByCase(1)],
    chainOfEnvironments(100),
    parameters(1),
    manyWrites(9),
    attempt(() => {
      for (const item of item);
    }),
  ]);
}
