// Operands from one digit to past where multiplication, division and conversion switch algorithms.
const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

let state = 1;
const below = (n) => (state = (state * 48271) % 2147483647) % n;

function operand(digits) {
  let x = 0n;
  for (let index = below(digits) + 1; index > 0; index--)
    x = (x << 32n) | BigInt([0, 0xffffffff, below(2 ** 31) * 2][below(3)]);
  return below(2) ? -x : x;
}

export function main() {
  for (const [digits, rounds] of [
    [2, 100],
    [6, 60],
    [300, 3],
  ]) {
    let hash = 0n;
    for (let round = 0; round < rounds; round++) {
      const [a, b, shift] = [operand(digits), operand(digits) | 1n, below(130)];
      const results = [
        a + b,
        a - b,
        a * b,
        (a * a) / b,
        (a * a) % b,
        a & b,
        a | b,
        a ^ b,
        ~a,
        a << BigInt(shift),
        a >> BigInt(shift),
      ];
      results.push(BigInt.asIntN(shift, a), BigInt.asUintN(shift, a), BigInt(`${a}`), BigInt(Number(a % 2n ** 1000n)));
      for (const result of results) hash = (hash * 1000003n + result) % (2n ** 61n - 1n);
    }
    print(digits, hash);
  }
  print(
    (3n ** 100n).toString(36),
    (-(2n ** 70n)).toString(8),
    BigInt(' 0b101 '),
    2n ** 53n + 1n > 2 ** 53,
    Number(2n ** 64n + 2049n),
  );
  return lines.join('\n');
}
