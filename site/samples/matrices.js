// The playground calls main() in both engines and times it.

const N = 200;

function multiply(a, b) {
  const product = new Float64Array(N * N);
  for (let i = 0; i < N; i++) {
    for (let k = 0; k < N; k++) {
      for (let j = 0; j < N; j++) {
        product[i * N + j] += a[i * N + k] * b[k * N + j];
      }
    }
  }
  return product;
}

export function main() {
  const a = new Float64Array(N * N).map((_, i) => (i % 7) / 7);
  const b = new Float64Array(N * N).map((_, i) => (i % 11) / 11);
  return multiply(a, b).reduce((sum, x) => sum + x, 0);
}
