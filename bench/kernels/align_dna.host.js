export function drive({ localScore, editDistance }, n) {
  let seed = 11;
  const random = (below) => (seed = (seed * 16807) % 2147483647) % below;
  let total = 0;
  for (let pair = 0; pair < 16; pair++) {
    const a = Uint8Array.from({ length: n + pair }, () => random(4));
    const b = a.map((base) => (random(5) ? base : random(4))).filter(() => random(20));
    total = (total * 31 + localScore(a, b) * 7 + editDistance(a, b)) >>> 0;
  }
  return total;
}
