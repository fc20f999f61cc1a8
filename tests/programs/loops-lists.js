// Loops over plain arrays, digits and remainders, with inputs that break each guess about them.
const show = (value) => (Object.is(value, -0) ? '-0' : String(value));

function scaleDigits(digits, factor) {
  let carry = 0;
  for (let i = 0; i < digits.length; i++) {
    const sum = digits[i] * factor + carry;
    digits[i] = sum % 10;
    carry = Math.floor(sum / 10);
  }
  return `${digits.map(show)}+${show(carry)}`;
}

function wrap(start, step, period) {
  const phases = [];
  for (let i = 0, phase = start; i < 4; i++) phases.push(show((phase = (phase + step) % period)));
  return phases.join();
}

function addRow(rows, to, from, length) {
  try {
    for (let k = 0; k < length; k++) rows[to][k] += rows[from][k + 1] * 2;
  } catch (error) {
    return error.name;
  }
  return rows[to].join();
}

function sieve(limit, first) {
  const marks = new Uint8Array(40);
  for (let i = first; i < first + 5; i++) for (let j = i * i; j <= limit; j += i) marks[j]++;
  return marks.join('');
}

function larger(a, b) {
  const results = [];
  for (let i = 0; i < a.length; i++) results.push(show(Math.max(a[i], b[i])), show(Math.min(a[i], 0)), show(Math.max(0, b[i])));
  return results.join();
}

export function main() {
  const row = () => Array.from({ length: 13 }, (_, k) => k / 2), shared = row(), holey = row();
  delete holey[6];
  return [
    ...[7, 1e15, 0.5, -3, -0, NaN].map((factor) => scaleDigits([9, 0, 4, 7], factor)),
    ...[[0, 0.375, 1], [-0, -0, 3], [-5, 2, 4], [1e9, 9e8, 1000000007], [2 ** 52, 0.5, 3], [1, 7, 0], [1, 2.5, Infinity]]
      .map(([start, step, period]) => wrap(start, step, period)),
    addRow([row(), row()], 0, 1, 12),
    addRow([shared, shared], 0, 1, 12),
    addRow([row(), holey], 0, 1, 14),
    addRow([row()], 0, 1, 0),
    addRow([row()], 0, 1, 5),
    ...[[39, 2], [36.5, 3], [39, 70000], [NaN, 2]].map(([limit, first]) => sieve(limit, first)),
    larger([0, -0, -0, NaN, 1, -2], [-0, 0, -0, 1, NaN, -3]),
  ].join('\n');
}
