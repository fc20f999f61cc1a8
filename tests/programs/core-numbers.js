// The primitives that the back end expands, on both sides of where their fast cases end.

const EDGES = [
  0, 0.5, 1, 1.5, 2.5, 3, 254.5, 255.5, 2 ** 31, 2 ** 32 + 5, 2 ** 51 - 0.5, 2 ** 51, 2 ** 52 + 1, 2 ** 53 + 2,
  2 ** 63, 2 ** 83 + 2 ** 31, 1e300, 0.1, 0.49999999999999994, 5e-324, 1.5e-310, Infinity, NaN,
];

export function main() {
  const values = new Float64Array([...EDGES, ...EDGES.map((x) => -x)]);
  const result = new Float64Array(1);
  const words = new Int32Array(result.buffer);
  const clamped = new Uint8ClampedArray(1);
  const lines = [];
  for (let i = 0; i < values.length; i++) {
    const x = values[i];
    let hash = 0;
    for (let j = 0; j < values.length; j++) {
      const rest = x % values[j];
      result[0] = rest === rest ? rest : 7;
      hash = (Math.imul(hash, 31) + words[0] + Math.imul(words[1], 17)) | 0;
    }
    clamped[0] = x;
    lines.push([x | 0, clamped[0], 1 / Math.round(x), !x, EDGES[x], hash].join());
  }
  // These bits are those of a boxed reference.
  words.set([2048, 0xfff7fffe]);
  const boxed = [{}, result[0], -result[0]];
  lines.push(boxed.map((value) => typeof value).join());
  return lines.join('\n');
}
