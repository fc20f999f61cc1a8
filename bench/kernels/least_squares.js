// Fits a polynomial to the host's points through the normal equations, with matrices as arrays of rows.
const zeros = (rows, columns) => Array.from({ length: rows }, () => new Array(columns).fill(0));
const transpose = (m) => m[0].map((_, j) => m.map((row) => row[j]));

function multiply(a, b) {
  const product = zeros(a.length, b[0].length);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b[0].length; j++) {
      let sum = 0;
      for (let k = 0; k < b.length; k++) sum += a[i][k] * b[k][j];
      product[i][j] = sum;
    }
  }
  return product;
}

function solve(matrix, rhs) {
  const size = matrix.length;
  const m = matrix.map((row, i) => [...row, rhs[i]]);
  for (let column = 0; column < size; column++) {
    let pivot = column;
    for (let row = column + 1; row < size; row++) {
      if (Math.abs(m[row][column]) > Math.abs(m[pivot][column])) pivot = row;
    }
    [m[column], m[pivot]] = [m[pivot], m[column]];
    for (let row = 0; row < size; row++) {
      if (row === column) continue;
      const factor = m[row][column] / m[column][column];
      for (let k = column; k <= size; k++) m[row][k] -= factor * m[column][k];
    }
  }
  return m.map((row, i) => row[size] / row[i]);
}

function chebyshev(x, degree) {
  const terms = [1, x];
  for (let k = 2; k <= degree; k++) terms.push(2 * x * terms[k - 1] - terms[k - 2]);
  return terms;
}

/**
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number} degree
 */
export function residual(xs, ys, degree) {
  const design = xs.map((x) => chebyshev(x, degree));
  const transposed = transpose(design);
  const moments = transposed.map((row) => row.reduce((sum, value, i) => sum + value * ys[i], 0));
  const weights = solve(multiply(transposed, design), moments);
  const errors = design.map((row, i) => row.reduce((sum, value, k) => sum + value * weights[k], 0) - ys[i]);
  return Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0) / errors.length);
}
