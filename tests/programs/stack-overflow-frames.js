// Recursion under a `try` throws before the engine's stack ends, whatever a frame holds and however it is called.

function wide(x) {
  const v0 = Math.sqrt(x + 0), v1 = Math.sqrt(x + 1), v2 = Math.sqrt(x + 2), v3 = Math.sqrt(x + 3);
  const v4 = Math.sqrt(x + 4), v5 = Math.sqrt(x + 5), v6 = Math.sqrt(x + 6), v7 = Math.sqrt(x + 7);
  const v8 = Math.sqrt(x + 8), v9 = Math.sqrt(x + 9), v10 = Math.sqrt(x + 10), v11 = Math.sqrt(x + 11);
  const v12 = Math.sqrt(x + 12), v13 = Math.sqrt(x + 13), v14 = Math.sqrt(x + 14), v15 = Math.sqrt(x + 15);
  const v16 = Math.sqrt(x + 16), v17 = Math.sqrt(x + 17), v18 = Math.sqrt(x + 18), v19 = Math.sqrt(x + 19);
  const v20 = Math.sqrt(x + 20), v21 = Math.sqrt(x + 21), v22 = Math.sqrt(x + 22), v23 = Math.sqrt(x + 23);
  const rest = wide(x + 1);
  return rest
    + rest * v0 + rest * v1 + rest * v2 + rest * v3 + rest * v4 + rest * v5
    + rest * v6 + rest * v7 + rest * v8 + rest * v9 + rest * v10 + rest * v11
    + rest * v12 + rest * v13 + rest * v14 + rest * v15 + rest * v16 + rest * v17
    + rest * v18 + rest * v19 + rest * v20 + rest * v21 + rest * v22 + rest * v23;
}

const steps = [(a, b, c, d) => steps[1](b, c, d, a) + 1, (a, b, c, d) => steps[0]({ a }, b, c, d) + 1];
const viaBuiltins = (list) => list.map(() => viaBuiltins(list));
const viaGetter = { get depth() { return this.depth + 1; } };
const count = (n) => (n === 0 ? 0 : count(n - 1) + 1);

function attempt(body) {
  try {
    return body();
  } catch (error) {
    return error.name;
  }
}

export function main() {
  const bodies = [
    () => wide(0), () => steps[0](1, 2, 3, 4), () => viaBuiltins([1]), () => viaGetter.depth, () => count(5000),
  ];
  let results = '';
  // Engines recompile what is hot, with other frames.
  for (let round = 0; round < 40; round++) results = bodies.map(attempt).join();
  return results;
}
