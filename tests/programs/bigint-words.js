// Operations that the optimizer performs on machine words, on both sides of each limit of that.
const EDGES = [0n, 1n, 2n, 63n, 64n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 63n - 1n, 2n ** 63n];
EDGES.push(2n ** 64n - 1n, 2n ** 64n, 2n ** 64n + 1n, 3n ** 50n);
const VALUES = [...EDGES, ...EDGES.map((x) => -x)];
const NUMBERS = [0, -0, 1, -1, 2 ** 53, -(2 ** 63), 2 ** 63, 2 ** 64, 1e30];

const OPERATIONS = {
  sum: (x, y) => x + y,
  difference: (x, y) => x - y,
  product: (x, y) => x * y,
  bits: (x, y) => (x & y) + ((x | y) ^ ~y) - -x,
  quotient: (x, y) => (y === 0n ? 0n : x / y),
  remainder: (x, y) => (y === 0n ? 0n : x % y),
  left: (x, y) => x << (y % 70n),
  right: (x, y) => x >> (y % 70n),
  masked: (x, y) => ((x * y + x) << 3n) & y,
  unsigned: (x, y) => BigInt.asUintN(64, x * y - x) >> 7n,
  signed: (x, y) => BigInt.asIntN(64, x * y) / 3n + BigInt.asIntN(1, x) + BigInt.asUintN(33, y),
  order: (x, y) => `${x + 1n < y} ${x - 1n >= y} ${x + 1n === y} ${-x !== y}`,
  number: (x, y) => Number(x + y),
  carried(x, y) {
    let total;
    for (let round = 0; round < 4; round++) total = round === 0 ? x : (total ^ y) + x;
    return total;
  },
  optional(x, y) {
    let found;
    for (let round = 0n; round < 3n; round++) if (x + round === y) found = x * round;
    return found;
  },
  caught(x, y) {
    let result = x + 1n;
    try {
      result = (result * 2n) / y;
    } catch (error) {
      return `${error.name} ${result}`;
    }
    return result;
  },
  stored(x, y) {
    const words = new BigInt64Array([x * 3n, y]);
    return words[0] + new BigUint64Array(words.buffer)[1];
  },
};

function hashOf(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

function divideAll(divisor) {
  let steps = 0;
  try {
    VALUES.forEach((x) => {
      const unused = x / divisor;
      steps++;
      return unused * 0n;
    });
  } catch (error) {
    return `${error.name} after ${steps}`;
  }
  return steps;
}

export function main() {
  const lines = Object.entries(OPERATIONS).map(([name, operation]) => {
    let text = '';
    for (const x of VALUES) for (const y of VALUES) text += `${operation(x, y)},`;
    return `${name} ${hashOf(text)}`;
  });
  lines.push(NUMBERS.map((x) => BigInt(x) * 2n - 1n).join(), divideAll(0n), divideAll(5n));
  return lines.join('\n');
}
