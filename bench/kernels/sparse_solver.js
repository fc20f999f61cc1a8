// Conjugate gradients on a sparse matrix in compressed rows, then a dense Cholesky factorization.
function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function multiply({ starts, columns, values }, x, out) {
  for (let row = 0; row < out.length; row++) {
    let sum = 0;
    for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    out[row] = sum;
  }
}

function laplacian(side) {
  const starts = new Uint32Array(side * side + 1), columns = [], values = [];
  for (let i = 0; i < side * side; i++) {
    for (const j of [i - side, i - 1, i, i + 1, i + side]) {
      if (j < 0 || j >= side * side) continue;
      columns.push(j);
      values.push(j === i ? 4.01 : -1);
    }
    starts[i + 1] = columns.length;
  }
  return { starts, columns: new Uint32Array(columns), values: new Float64Array(values) };
}

function cholesky(a, size) {
  for (let j = 0; j < size; j++) {
    for (let i = j; i < size; i++) {
      let sum = a[i * size + j];
      for (let k = 0; k < j; k++) sum -= a[i * size + k] * a[j * size + k];
      a[i * size + j] = i === j ? Math.sqrt(sum) : sum / a[j * size + j];
    }
  }
}

export function run(n) {
  const matrix = laplacian(n), size = n * n;
  const x = new Float64Array(size), q = new Float64Array(size);
  const r = x.map((_, i) => (i % 7) - 3), p = r.slice();
  let error = dot(r, r);
  for (let iteration = 0; iteration < 150; iteration++) {
    multiply(matrix, p, q);
    const alpha = error / dot(p, q);
    for (let i = 0; i < size; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
    }
    const next = dot(r, r);
    for (let i = 0; i < size; i++) p[i] = r[i] + (next / error) * p[i];
    error = next;
  }
  const side = n * 3, dense = new Float64Array(side * side);
  for (let i = 0; i < side; i++) for (let j = 0; j < side; j++) dense[i * side + j] = 1 / (1 + Math.abs(i - j)) + (i === j ? 2 : 0);
  cholesky(dense, side);
  return Math.round((dot(x, x) + dense[side * side - 1]) * 1000);
}
