import { hashText } from './hash.js';

const parse = (text) => (text[0] === '-' ? -1n : 1n) * BigInt(text.slice(1));

export function run(index) {
  const [a, b] = INPUTS[index | 0].map(parse);
  const count = BigInt(index % 130);
  const results = [a + b, a - b, a * b, a & b, a | b, a ^ b, ~a, a << count, a >> count, a ** (count & 3n)];
  if (b !== 0n) results.push(a / b, a % b);
  results.push(BigInt.asIntN(index % 130, a), BigInt(a.toString()));
  return hashText(`${results.map((result) => result.toString(2 + (index % 35)))} ${a < b} ${Number(a)}`);
}
