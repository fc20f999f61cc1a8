export function drive({ residual }, n) {
  const xs = Array.from({ length: n }, (_, i) => (2 * i + 1) / n - 1);
  const ys = xs.map((x, i) => 1 / (1 + 25 * x * x) + ((i * 37) % 11) / 100);
  let total = 0;
  for (let degree = 2; degree <= 40; degree++) total += residual(xs, ys, degree);
  return Math.round(total * 1e6);
}
