import './digits.js';
import { bigAdd, bigNot, bigSubtract } from '../../../runtime-js/builtins/bigint/add.js';
import { bigAnd, bigOr, bigShiftLeft, bigShiftRight, bigXor } from '../../../runtime-js/builtins/bigint/bits.js';
import { bigDivide, bigRemainder } from '../../../runtime-js/builtins/bigint/divide.js';
import { bigMultiply } from '../../../runtime-js/builtins/bigint/multiply.js';
import { bigToString, stringToBigInt } from '../../../runtime-js/builtins/bigint/text.js';
import { hashText } from './hash.js';

const parse = (text) => (text[0] === '-' ? -1n : 1n) * BigInt(text.slice(1));

export function run(index) {
  const [a, b] = INPUTS[index | 0].map(parse);
  const count = BigInt(index % 130);
  const radix = 2 + (index % 35);
  const results = [a + b, a - b, a * b, a & b, a | b, a ^ b, ~a, a << count, a >> count];
  if (b !== 0n) results.push(a / b, a % b);

  const [x, y, distance] = [a, b, count].map((value) => stringToBigInt(value.toString()));
  const own = [bigAdd(x, y), bigSubtract(x, y), bigMultiply(x, y), bigAnd(x, y), bigOr(x, y), bigXor(x, y), bigNot(x)];
  own.push(bigShiftLeft(x, distance), bigShiftRight(x, distance));
  if (b !== 0n) own.push(bigDivide(x, y), bigRemainder(x, y));
  // Printing in another radix divides, which is too slow here for every result.
  const differs = (result, at) => bigToString(own[at], 16) !== result.toString(16);
  if (results.some(differs) || bigToString(x, radix) !== a.toString(radix)) throw new Error('the engine differs');

  results.push(a ** (count & 3n), BigInt.asIntN(index % 130, a), BigInt(a.toString()));
  return hashText(`${results.map((result) => result.toString(radix))} ${a < b} ${Number(a)}`);
}
